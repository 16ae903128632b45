//! Reasoning about rules.

use serde_json::Value;

use crate::model::{CelRule, Path, Step};

/// How the rules of one node differ. Messages, layout and order play no part.
#[derive(Debug, Default)]
pub(crate) struct Comparison {
    /// The conditions of the new rules that the old ones are not known to imply.
    pub added: Vec<Condition>,
    /// The conditions of the old rules that the new ones are not known to imply.
    pub dropped: Vec<Condition>,
}

/// One conjunct of a rule.
#[derive(Debug)]
pub(crate) struct Condition {
    /// The index of its rule.
    pub rule: usize,
    pub text: String,
}

impl Condition {
    /// Whether it is true, without error, whenever none of the fields for which `is_absent` holds is set, in
    /// `self` or in `oldSelf`. Paths lead from the node that has the rule.
    pub fn holds_without(&self, _is_absent: &dyn Fn(&[Step]) -> bool) -> bool {
        false
    }
}

pub(crate) fn compare(old: &[CelRule], new: &[CelRule]) -> Comparison {
    let only_in = |rules: &[CelRule], others: &[CelRule]| {
        let same = |a: &CelRule, b: &CelRule| a.rule == b.rule && a.optional_old_self == b.optional_old_self;
        let unmatched = rules.iter().enumerate().filter(|(_, rule)| !others.iter().any(|other| same(rule, other)));
        unmatched.map(|(index, rule)| Condition { rule: index, text: rule.rule.clone() }).collect()
    };
    Comparison { added: only_in(new, old), dropped: only_in(old, new) }
}

/// What a rule mentions, for those who search for values that it refuses.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    /// Its numbers, strings and booleans, each once, in order of appearance.
    pub constants: Vec<Value>,
    /// The patterns that it matches against.
    pub patterns: Vec<String>,
    /// What it reads or tests, from the node that has the rule, with names unescaped. Without the schema, a map's
    /// key is a `Field`, and whatever a macro iterates over has `Items`.
    pub paths: Vec<Path>,
    pub uses_old_self: bool,
}

/// A rule that does not parse mentions nothing.
pub(crate) fn facts(rule: &CelRule) -> Facts {
    Facts { uses_old_self: rule.rule.contains("oldSelf"), ..Facts::default() }
}
