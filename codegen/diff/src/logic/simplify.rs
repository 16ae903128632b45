//! Works out what can be worked out of a term once some fields are known to be absent.

use crdsmith_server::cel::syntax::{Kind, Literal, Macro, MacroKind};
use crdsmith_server::string_format::parse_go_duration;

use super::relation::count;
use super::term::{Constant, Operation, Term, TermId, Terms};
use super::translate::Old;

/// The value of an optional field that is known to be absent.
pub(super) fn none() -> Term {
    Term::Apply(Operation::Opaque("none".to_owned()), Vec::new())
}

/// A simpler term for a call, if there is one.
pub(super) fn call(terms: &Terms, name: &str, operands: &[TermId], old: Old) -> Option<Term> {
    let operand = |index: usize| operands.get(index).map(|id| terms.get(*id));
    let first = operand(0)?;
    let is_empty = *first == none() || *first == Term::OptionalOld && old == Old::EmptyOptional;
    let is_full = *first == Term::OptionalOld && old == Old::FullOptional;
    let constant = match (name, first) {
        ("value" | "orValue", _) if is_full => return Some(Term::Old),
        ("orValue" | "or", _) if is_empty => return operand(1).cloned(),
        ("?:", Term::Constant(Constant::Bool(holds))) => return operand(if *holds { 1 } else { 2 }).cloned(),
        ("+", _) => return without_zero(terms, operands).map(|id| terms.get(id).clone()),
        ("hasValue", _) if is_empty || is_full => Constant::Bool(is_full),
        ("duration", Term::Constant(Constant::String(text))) => Constant::Duration(parse_go_duration(text)?),
        ("size", Term::Constant(Constant::String(text))) => Constant::Int(text.chars().count() as i64),
        ("size", _) if first.is_empty_literal() => Constant::Int(0),
        _ => return None,
    };
    Some(Term::Constant(constant))
}

fn without_zero(terms: &Terms, operands: &[TermId]) -> Option<TermId> {
    let &[a, b] = operands else { return None };
    let is_zero = |id| terms.constant(id) == Some(&Constant::Int(0));
    [(a, b), (b, a)]
        .into_iter()
        .find(|&(zero, rest)| is_zero(zero) && count(terms, rest).is_some())
        .map(|(_, rest)| rest)
}

/// The range of a macro. If that only looks for what is true, as in `[has(self.a), has(self.b)].exists_one(x, x)`,
/// the items that are false make no difference.
pub(super) fn range(terms: &mut Terms, it: &Macro, range: TermId) -> TermId {
    let is_variable = |kind: &Kind| matches!((kind, &it.variables[..]), (Kind::Name(name), [only]) if name == only);
    let wants_true = match &it.body.kind {
        Kind::Call(call) if call.name == "==" => {
            matches!(&call.args[..], [x, value] if is_variable(&x.kind) && matches!(value.kind, Kind::Literal(Literal::Bool(true))))
        }
        body => is_variable(body),
    };
    let skips_false = wants_true && matches!(it.kind, MacroKind::Exists | MacroKind::ExistsOne | MacroKind::Filter);
    match terms.get(range) {
        Term::Apply(Operation::List(optional), items) if skips_false && !optional.contains(&true) => {
            let items: Vec<_> =
                items.iter().copied().filter(|it| terms.constant(*it) != Some(&Constant::Bool(false))).collect();
            terms.add(Term::Apply(Operation::List(vec![false; items.len()]), items))
        }
        _ => range,
    }
}
