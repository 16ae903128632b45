//! CEL as Kubernetes has it.

use serde_json::Value;

use crate::model::{CelRule, Path, Schema, Step};

/// The most that one rule, or one `messageExpression`, may be estimated to cost.
pub(crate) const RULE_COST_LIMIT: u64 = 10_000_000;
/// The most that all the rules of one schema may be estimated to cost.
pub(crate) const SCHEMA_COST_LIMIT: u64 = 100_000_000;

/// Why the server refuses a rule.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CompileError {
    pub part: Part,
    /// One line, with the column and a remedy where there is one.
    pub message: String,
}

/// The key of a rule that an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Rule,
    MessageExpression,
    FieldPath,
    /// The node that has the rule is one that CEL has no type for.
    Node,
}

/// A list, map or string whose size drives an estimate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SizedNode {
    /// From the node that has the rule.
    pub path: Path,
    /// `maxItems`, `maxProperties` or `maxLength`.
    pub keyword: &'static str,
    /// What the schema says. Without it the server assumes as much as fits in a request.
    pub bound: Option<i64>,
}

/// The worst case of one evaluation, as the server estimates it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Estimate {
    pub cost: u64,
    /// Largest first.
    pub sizes: Vec<SizedNode>,
}

/// What all the rules of one resource may still spend.
#[derive(Debug)]
pub(crate) struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(10_000_000)
    }
}

/// What a rule says of one value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// It holds, or it is a transition rule and there is no old value.
    Pass,
    /// It is false. Ratcheting may spare this, unless the rule uses `oldSelf`.
    Fail { message: String },
    /// It could not be evaluated, as when it reads an absent field. Never ratcheted.
    Error { message: String },
    /// Like `Error`, and the server runs no further rule on this resource.
    OverBudget { message: String },
    /// crdsmith cannot tell.
    Unchecked { reason: String },
}

/// A rule that the server would compile.
#[derive(Debug)]
pub(crate) struct Compiled {
    estimate: Estimate,
}

/// `is_resource_root` holds for the root of a schema and for embedded resources.
pub(crate) fn compile(_rule: &CelRule, _node: &Schema, _is_resource_root: bool) -> Result<Compiled, Vec<CompileError>> {
    Ok(Compiled { estimate: Estimate::default() })
}

impl Compiled {
    pub fn uses_old_self(&self) -> bool {
        false
    }

    pub fn estimate(&self) -> &Estimate {
        &self.estimate
    }

    pub fn message_estimate(&self) -> Option<&Estimate> {
        None
    }

    /// Where `fieldPath` puts a failure, below the node, as the server spells it: `a.b[key]`.
    pub fn field_path(&self) -> Option<&str> {
        None
    }

    /// `node` is the one that the rule was compiled for. A null `old` counts as none.
    pub fn evaluate(&self, _node: &Schema, _value: &Value, _old: Option<&Value>, _budget: &mut Budget) -> Verdict {
        Verdict::Unchecked { reason: "CEL is not evaluated yet".to_owned() }
    }
}

/// How many values of `node` fit in a request: the multiplier of a rule's cost below an unbounded list or map.
pub(crate) fn max_cardinality(_node: &Schema, _is_resource_root: bool) -> u64 {
    1
}

/// Whether CEL has a type for `node`.
pub(crate) fn has_type(node: &Schema) -> bool {
    node.ty.is_some() || node.int_or_string
}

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
