//! Turns comparisons into formulas, with `a > b` as `b < a` and `x == 1` as `x in [1]`.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crdsmith_server::cel::syntax::{Access, Expr, Kind, Literal, MacroKind};

use super::formula::{Formula, FormulaId};
use super::term::{Constant, Operation, Term, TermId, Terms};
use super::translate::Translator;

impl<'a> Translator<'a> {
    /// The statement that `left operator right` evaluates to `value`, if it has a form of its own.
    pub fn relation(&mut self, operator: &str, left: &'a Expr, right: &'a Expr, value: bool) -> Option<FormulaId> {
        let (a, b) = (self.term(left), self.term(right));
        Some(match (operator, value) {
            ("<", true) | (">=", false) => self.less(a, b, false),
            ("<=", true) | (">", false) => self.less(a, b, true),
            (">", true) | ("<=", false) => self.less(b, a, false),
            (">=", true) | ("<", false) => self.less(b, a, true),
            ("==", true) | ("!=", false) => match (&left.kind, &right.kind) {
                (_, Kind::Literal(Literal::Bool(wanted))) => self.formula(left, *wanted),
                (Kind::Literal(Literal::Bool(wanted)), _) => self.formula(right, *wanted),
                _ => self.equality("==", a, b, true),
            },
            // Where `==` is an error, `!=` is true. With a constant, only `dyn` can bring that about.
            ("==" | "!=", _) if [left, right].into_iter().any(has_dyn) => return None,
            ("==" | "!=", _) => self.equality(operator, a, b, false),
            ("in", _) => {
                let set = constants(&self.universe.terms, b).filter(|set| !set.is_empty() && !has_dyn(left))?;
                self.among(a, set, value)
            }
            _ => return None,
        })
    }

    fn equality(&mut self, operator: &str, a: TermId, b: TermId, are_equal: bool) -> FormulaId {
        let terms = &mut self.universe.terms;
        match (terms.constant(a).cloned(), terms.constant(b).cloned()) {
            (_, Some(constant)) => return self.among(a, [constant].into(), are_equal),
            (Some(constant), _) => return self.among(b, [constant].into(), are_equal),
            (None, None) => {}
        }
        // A set equals a list in any order, but not the list the set, so sides cannot be swapped at will.
        let may_swap = terms.are_counterparts(a, b) || [a, b].into_iter().any(|side| is_scalar(terms, side));
        let sides = if may_swap { vec![a.min(b), a.max(b)] } else { vec![a, b] };
        let term = terms.add(Term::Apply(Operation::Named(operator.to_owned()), sides));
        self.universe.formulas.add(Formula::Is(term, are_equal == (operator == "==")))
    }

    fn among(&mut self, term: TermId, set: BTreeSet<Constant>, is_member: bool) -> FormulaId {
        let orders = |own: &Constant| set.iter().map(|member| own.order(member)).collect::<Option<Vec<_>>>();
        match self.universe.terms.constant(term).and_then(orders) {
            Some(orders) => self.universe.formulas.constant(orders.contains(&Ordering::Equal) == is_member),
            None => self.universe.formulas.add(Formula::Among(term, set, is_member)),
        }
    }

    fn less(&mut self, lower: TermId, upper: TermId, or_equal: bool) -> FormulaId {
        let terms = &mut self.universe.terms;
        let by_range = count(terms, lower).zip(count(terms, upper)).map(|(a, b)| a.end().cmp(b.start()));
        let by_value = terms.constant(lower).zip(terms.constant(upper)).and_then(|(a, b)| a.order(b));
        if by_range.or(by_value).is_some_and(|order| order.is_lt() || or_equal && order.is_eq()) {
            return self.universe.formulas.constant(true);
        }
        // A size is whole, so that `size(x) > 0` is `size(x) >= 1`.
        let nearer = |terms: &mut Terms, limit: TermId, size: TermId, by: i64| {
            let &Constant::Int(limit) = terms.constant(limit).filter(|_| !or_equal)? else { return None };
            terms.call(size, "size")?;
            Some(terms.add(Term::Constant(Constant::Int(limit.checked_add(by)?))))
        };
        self.universe.formulas.add(match (nearer(terms, lower, upper, 1), nearer(terms, upper, lower, -1)) {
            (Some(lower), _) => Formula::Less { lower, upper, or_equal: true },
            (_, Some(upper)) => Formula::Less { lower, upper, or_equal: true },
            (None, None) => Formula::Less { lower, upper, or_equal },
        })
    }
}

fn has_dyn(expr: &Expr) -> bool {
    expr.descendants().any(|part| matches!(&part.kind, Kind::Call(call) if call.name == "dyn"))
}

fn constants(terms: &Terms, list: TermId) -> Option<BTreeSet<Constant>> {
    let Term::Apply(Operation::List(_), items) = terms.get(list) else { return None };
    items.iter().map(|item| terms.constant(*item).cloned()).collect()
}

fn is_scalar(terms: &Terms, term: TermId) -> bool {
    matches!(terms.get(term), Term::Field(_, _, Access::Presence)) || terms.call(term, "size").is_some()
}

/// The values of an integer that counts which fields are set, as rules for "at most one of" do. It is never an error.
pub(super) fn count(terms: &Terms, term: TermId) -> Option<RangeInclusive<i64>> {
    match terms.get(term) {
        Term::Constant(Constant::Int(value)) => Some(*value..=*value),
        Term::Apply(Operation::Named(name), operands) => match (name.as_str(), operands.as_slice()) {
            ("+", [a, b]) => {
                let (a, b) = (count(terms, *a)?, count(terms, *b)?);
                Some(a.start().checked_add(*b.start())?..=a.end().checked_add(*b.end())?)
            }
            ("?:", [condition, a, b]) => {
                let (_, a, b) = (truth(terms, *condition)?, count(terms, *a)?, count(terms, *b)?);
                Some(*a.start().min(b.start())..=*a.end().max(b.end()))
            }
            ("size", [list]) => trues(terms, *list),
            _ => None,
        },
        _ => None,
    }
}

/// How many items `[has(self.a), has(self.b)].filter(x, x)` can have.
fn trues(terms: &Terms, filtered: TermId) -> Option<RangeInclusive<i64>> {
    let Term::Apply(Operation::Macro(MacroKind::Filter), parts) = terms.get(filtered) else { return None };
    let &[list, variable, test] = parts.as_slice() else { return None };
    let is_true = |id: &TermId| terms.constant(*id) == Some(&Constant::Bool(true));
    let keeps_trues =
        test == variable || matches!(terms.call(test, "=="), Some([x, it]) if *x == variable && is_true(it));
    let (Term::Apply(Operation::List(_), items), true) = (terms.get(list), keeps_trues) else { return None };
    Some(0..=items.iter().map(|item| truth(terms, *item)).sum::<Option<i64>>()?)
}

/// One if a test that cannot fail may be true, and zero if it is false.
fn truth(terms: &Terms, test: TermId) -> Option<i64> {
    match terms.get(test) {
        Term::Constant(Constant::Bool(value)) => Some((*value).into()),
        Term::Field(parent, _, Access::Presence) => matches!(terms.get(*parent), Term::This | Term::Old).then_some(1),
        _ => None,
    }
}
