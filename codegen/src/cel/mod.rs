//! CEL as kube-apiserver 1.34 has it for the validation rules of CRDs.
//!
//! A rule is parsed (`syntax`), checked against its node (`typing`), priced (`cost`) and run (`runtime`), with the
//! functions of `library`. `logic` reasons about rules without a schema or a value.

mod cost;
mod escape;
mod field_path;
mod library;
mod logic;
mod node;
mod rule;
mod runtime;
mod syntax;
mod types;
mod typing;

pub(crate) use cost::Estimate;
pub(crate) use escape::escape;
pub(crate) use logic::{Condition, compare, facts};
use node::Node;
pub(crate) use rule::{Budget, CompileError, Compiled, Part, Verdict, compile};

use crate::model::Schema;

/// The most that one rule, or one `messageExpression`, may be estimated to cost.
pub(crate) const RULE_COST_LIMIT: u64 = 10_000_000;
/// The most that all the rules of one schema may be estimated to cost.
pub(crate) const SCHEMA_COST_LIMIT: u64 = 100_000_000;

/// How many values of `node` fit in a request: the multiplier of a rule's cost below an unbounded list or map.
pub(crate) fn max_cardinality(node: &Schema, is_resource_root: bool) -> u64 {
    Node::new(node, is_resource_root).max_cardinality()
}

/// Whether CEL has a type for `node`.
pub(crate) fn has_type(node: &Schema) -> bool {
    Node::new(node, false).has_type()
}
