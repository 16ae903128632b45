//! What a constraint mentions: the places worth changing, and the values worth trying there.

use serde_json::Value;

use super::text;
use crate::cel;
use crate::model::{CelRule, Path, Schema, Step};

/// The values and patterns near which a constraint changes its mind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clues {
    /// A number also stands for a length or a size, and a string for a key.
    pub constants: Vec<Value>,
    pub patterns: Vec<String>,
}

/// A place, from the node that has the constraint, and what to try there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lead {
    pub path: Path,
    pub clues: Clues,
}

impl Clues {
    /// From the keywords that judge the node's own value.
    pub fn of_keywords(node: &Schema) -> Self {
        let bounds = [&node.minimum, &node.maximum, &node.multiple_of].into_iter().flatten().cloned().map(Value::from);
        let sizes = [
            node.min_length,
            node.max_length,
            node.min_items,
            node.max_items,
            node.min_properties,
            node.max_properties,
        ];
        let formatted = text::of_format(node.format.as_deref()).iter().copied().map(Value::from);
        let sizes = sizes.into_iter().flatten().map(Value::from);
        Self {
            constants: node.allowed.iter().cloned().chain(bounds).chain(sizes).chain(formatted).collect(),
            patterns: node.pattern.iter().cloned().collect(),
        }
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.constants.iter().filter_map(Value::as_str)
    }

    /// Each constant that can be a size, and the sizes on either side of it.
    pub fn sizes(&self, most: usize) -> impl Iterator<Item = usize> {
        let sizes = self.constants.iter().filter_map(|constant| usize::try_from(constant.as_u64()?).ok());
        sizes.filter(move |&size| size <= most).flat_map(|size| [size + 1, size, size.saturating_sub(1)])
    }
}

impl Lead {
    /// The node's own keywords.
    pub fn of_keywords(node: &Schema) -> Self {
        Self { path: Path::default(), clues: Clues::of_keywords(node) }
    }

    /// Everything that a rule reads and whatever holds it, outermost first.
    pub fn of_rule(rule: &CelRule) -> Vec<Self> {
        let facts = cel::facts(rule);
        let clues = Clues { constants: facts.constants, patterns: facts.patterns };
        let holders = facts.paths.into_iter().flat_map(|path| std::iter::successors(Some(path), Path::parent));
        let paths: std::collections::BTreeSet<Path> = holders.chain([Path::default()]).collect();
        paths.into_iter().map(|path| Self { path, clues: clues.clone() }).collect()
    }

    /// Everything that `allOf`, `anyOf`, `oneOf` and `not` speak of.
    pub fn of_junctors(node: &Schema) -> Vec<Self> {
        let mut found = std::collections::BTreeMap::<Path, Clues>::new();
        let mut pending: Vec<(Path, &Schema)> = node.branches().map(|branch| (Path::default(), branch)).collect();
        while let Some((path, branch)) = pending.pop() {
            for name in &branch.required {
                found.entry(path.join(Step::field(name))).or_default();
            }
            pending.extend(branch.branches().map(|inner| (path.clone(), inner)));
            pending.extend(branch.children().map(|(step, child)| (path.join(step), child)));
            let (Clues { constants, patterns }, all) = (Clues::of_keywords(branch), found.entry(path).or_default());
            all.constants.extend(constants);
            all.patterns.extend(patterns);
        }
        found.into_iter().map(|(path, clues)| Self { path, clues }).collect()
    }
}
