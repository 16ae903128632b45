//! How the rules of one node differ. Messages, layout and order play no part.

use std::rc::Rc;

use crdsmith_model::{CelRule, Step};
use crdsmith_server::cel::syntax::{self, Expr, Junction, Kind};

use super::formula::{Formula, FormulaId};
use super::prove::Prover;
use super::term::{Operation, Term};
use super::translate::{Old, Translator, Universe};

#[derive(Debug, Default)]
pub struct Comparison {
    /// The conditions of the new rules that the old ones are not known to imply.
    pub added: Vec<Condition>,
    /// The conditions of the old rules that the new ones are not known to imply.
    pub dropped: Vec<Condition>,
}

/// One conjunct of a rule.
#[derive(Debug)]
pub struct Condition {
    /// The index of its rule.
    pub rule: usize,
    pub text: String,
    conjunct: Rc<Conjunct>,
    /// The other side of the comparison.
    given: Rc<[Rc<Conjunct>]>,
}

#[derive(Debug)]
struct Conjunct {
    rule: usize,
    source: Rc<str>,
    /// Unless the rule does not parse.
    expr: Option<Expr>,
    applies: Applies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Applies {
    Always,
    /// Its rule uses `oldSelf` somewhere, so the whole rule is skipped when there is none.
    OnlyWithOld,
    WithOptionalOld,
}

/// A condition has to follow from the rules that run in each of these.
#[derive(Clone, Copy)]
enum Write {
    WithoutOld,
    WithOld,
}

const MAX_GIVEN: usize = 256;
const WRITES: [Write; 2] = [Write::WithoutOld, Write::WithOld];

pub fn compare(old: &[CelRule], new: &[CelRule]) -> Comparison {
    let (old, new) = (conjuncts(old), conjuncts(new));
    let unproved = |given: &Rc<[Rc<Conjunct>]>, goals: &[Rc<Conjunct>]| {
        let open = goals.iter().zip(implied(given, goals, &|_| false)).filter(|(_, is_implied)| !is_implied);
        let condition = |conjunct: &Rc<Conjunct>| Condition {
            rule: conjunct.rule,
            text: conjunct.text().to_owned(),
            conjunct: conjunct.clone(),
            given: given.clone(),
        };
        open.map(|(conjunct, _)| condition(conjunct)).collect()
    };
    Comparison { added: unproved(&old, &new), dropped: unproved(&new, &old) }
}

impl Condition {
    /// Whether it follows from the other side's rules once it is known that none of the fields for which
    /// `is_absent` holds is set, in `self` or in `oldSelf`. Paths lead from the node that has the rule.
    pub fn holds_without(&self, is_absent: &dyn Fn(&[Step]) -> bool) -> bool {
        // Each condition translates all that is given anew, so only so much of it is taken.
        let given = self.given.get(..MAX_GIVEN).unwrap_or(&self.given);
        implied(given, std::slice::from_ref(&self.conjunct), is_absent) == [true]
    }
}

/// For each goal, whether it is true whenever all that is given is.
fn implied(given: &[Rc<Conjunct>], goals: &[Rc<Conjunct>], is_absent: &dyn Fn(&[Step]) -> bool) -> Vec<bool> {
    let mut answers = vec![true; goals.len()];
    let mentions_old = given.iter().chain(goals).any(|conjunct| conjunct.applies != Applies::Always);
    for write in WRITES.into_iter().take(if mentions_old { 2 } else { 1 }) {
        let mut universe = Universe::default();
        let [given, goals] = [given, goals]
            .map(|side| side.iter().map(|it| it.formula(&mut universe, write, is_absent)).collect::<Vec<_>>());
        let mut prover = Prover::new(&mut universe, given);
        for (answer, goal) in answers.iter_mut().zip(goals) {
            *answer = *answer && prover.proves(goal);
        }
    }
    answers
}

fn conjuncts(rules: &[CelRule]) -> Rc<[Rc<Conjunct>]> {
    let mut all = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let (source, parsed) = (Rc::<str>::from(rule.rule.as_str()), syntax::parse(&rule.rule).ok());
        let applies = match parsed.as_ref().is_none_or(Expr::mentions_old_self) {
            false => Applies::Always,
            true if rule.optional_old_self == Some(true) => Applies::WithOptionalOld,
            true => Applies::OnlyWithOld,
        };
        let mut pending = vec![parsed];
        while let Some(expr) = pending.pop() {
            match expr {
                Some(Expr { kind: Kind::Logic(Junction::And, terms), .. }) => {
                    pending.extend(terms.into_iter().rev().map(Some))
                }
                expr => all.push(Rc::new(Conjunct { rule: index, source: source.clone(), expr, applies })),
            }
        }
    }
    all.into()
}

impl Conjunct {
    fn text(&self) -> &str {
        self.expr.as_ref().and_then(|expr| self.source.get(expr.span.clone())).unwrap_or(&self.source)
    }

    /// The statement that it lets the write pass.
    fn formula(&self, universe: &mut Universe, write: Write, is_absent: &dyn Fn(&[Step]) -> bool) -> FormulaId {
        let Some(expr) = &self.expr else {
            let opaque = Operation::Opaque(format!("{:?} {}", self.applies, self.source));
            let term = universe.terms.add(Term::Apply(opaque, Vec::new()));
            return universe.formulas.add(Formula::Is(term, true));
        };
        let old = match (self.applies, write) {
            (Applies::OnlyWithOld, Write::WithoutOld) => return universe.formulas.constant(true),
            (Applies::Always | Applies::OnlyWithOld, _) => Old::Plain,
            (Applies::WithOptionalOld, Write::WithoutOld) => Old::EmptyOptional,
            (Applies::WithOptionalOld, Write::WithOld) => Old::FullOptional,
        };
        Translator::new(universe, &self.source, old, is_absent).formula(expr, true)
    }
}
