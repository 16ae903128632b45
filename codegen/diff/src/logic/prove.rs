//! Searches for a proof that some formulas imply another. The search is bounded by work, and may miss one.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crdsmith_server::cel::syntax::{Access, Junction};

use super::formula::{Formula, FormulaId};
use super::term::{Constant, Term, TermId};
use super::translate::Universe;

const MAX_STEPS: usize = 20_000;
/// How many distinctions of cases may be open at once.
const MAX_SPLITS: usize = 4;
const MAX_DEPTH: usize = 100;

pub(super) struct Prover<'u> {
    universe: &'u mut Universe,
    /// What is given, with conjunctions taken apart.
    facts: Vec<FormulaId>,
    /// The premises as they came, so that an unchanged rule is found at once.
    given: BTreeSet<FormulaId>,
    steps: usize,
    depth: usize,
}

impl<'u> Prover<'u> {
    pub fn new(universe: &'u mut Universe, premises: impl IntoIterator<Item = FormulaId>) -> Self {
        let given: BTreeSet<_> = premises.into_iter().collect();
        let all = universe.formulas.join(Junction::And, given.iter().copied());
        let mut prover = Self { universe, facts: Vec::new(), given, steps: 0, depth: 0 };
        prover.assume(all);
        prover
    }

    /// Simple proofs are tried first, so that they cannot be missed for lack of steps.
    pub fn proves(&mut self, goal: FormulaId) -> bool {
        self.steps = 0;
        self.given.contains(&goal) || (0..=MAX_SPLITS).any(|splits| self.prove(goal, splits))
    }

    fn assume(&mut self, fact: FormulaId) {
        match self.universe.formulas.get(fact) {
            Formula::Junction(Junction::And, parts) => self.facts.extend(parts),
            _ => self.facts.push(fact),
        }
    }

    fn prove_assuming(&mut self, assumptions: &[FormulaId], goal: FormulaId, splits: usize) -> bool {
        let before = self.facts.len();
        let is_absurd = assumptions.iter().any(|assumption| self.refutes(*assumption));
        assumptions.iter().for_each(|assumption| self.assume(*assumption));
        let is_proved = is_absurd || self.prove(goal, splits);
        self.facts.truncate(before);
        is_proved
    }

    fn prove(&mut self, goal: FormulaId, splits: usize) -> bool {
        self.steps += 1 + self.facts.len() / 8;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return false;
        }
        self.depth += 1;
        let is_proved = self.facts.iter().any(|fact| self.follows(*fact, goal))
            || match self.universe.formulas.get(goal).clone() {
                Formula::Junction(Junction::And, parts) => parts.into_iter().all(|part| self.prove(part, splits)),
                Formula::Junction(Junction::Or, parts) => {
                    parts.into_iter().any(|part| self.prove(part, splits)) || self.by_cases(goal, splits)
                }
                Formula::Quantified(junction, variable, body) => {
                    self.quantified(junction, variable, body, splits) || self.by_cases(goal, splits)
                }
                Formula::Is(..) | Formula::Among(..) | Formula::Less { .. } => self.by_cases(goal, splits),
            };
        self.depth -= 1;
        is_proved
    }

    fn quantified(&mut self, junction: Junction, variable: TermId, body: FormulaId, splits: usize) -> bool {
        let [of_all, of_some] = [Junction::And, Junction::Or].map(|wanted| {
            let bodies = self.facts.iter().filter_map(|fact| match self.universe.formulas.get(*fact) {
                Formula::Quantified(junction, bound, body) if (*junction, *bound) == (wanted, variable) => Some(*body),
                _ => None,
            });
            bodies.collect::<Vec<_>>()
        });
        if junction == Junction::Or {
            return of_some.into_iter().any(|one| self.prove_assuming(&[&of_all[..], &[one]].concat(), body, splits));
        }
        let &Term::Variable { range, .. } = self.universe.terms.get(variable) else { return false };
        let is_empty = self.universe.terms.get(range).is_empty_literal();
        // A variable may be null, which a field that is set is not.
        let is_variable = matches!(self.universe.terms.get(range), Term::Variable { .. });
        let has_range = !of_all.is_empty() || !is_variable && self.can_read(range);
        is_empty || has_range && self.prove_assuming(&of_all, body, splits)
    }

    fn can_read(&mut self, path: TermId) -> bool {
        self.universe.terms.path(path).is_some() && {
            let has_value = self.universe.has_value(path);
            self.prove(has_value, 0)
        }
    }

    /// By whether a field is set, or by the alternatives of a fact.
    fn by_cases(&mut self, goal: FormulaId, splits: usize) -> bool {
        let Some(splits) = splits.checked_sub(1) else { return false };
        let mut distinctions = self.presence_tests(goal);
        distinctions.extend(self.facts.iter().filter_map(|fact| match self.universe.formulas.get(*fact) {
            Formula::Junction(Junction::Or, cases) => Some(cases.clone()),
            _ => None,
        }));
        distinctions.retain(|cases| !self.facts.iter().any(|fact| cases.contains(fact)));
        self.steps += distinctions.iter().map(BTreeSet::len).sum::<usize>();
        distinctions.into_iter().any(|cases| {
            self.steps <= MAX_STEPS && cases.into_iter().all(|case| self.prove_assuming(&[case], goal, splits))
        })
    }

    /// Both outcomes of each `has` near the top of `goal` that cannot be an error.
    fn presence_tests(&mut self, goal: FormulaId) -> Vec<BTreeSet<FormulaId>> {
        let (mut pending, mut tests, mut visits) = (vec![goal], BTreeSet::new(), 0..64);
        while let Some((formula, _)) = pending.pop().zip(visits.next()) {
            match self.universe.formulas.get(formula) {
                Formula::Junction(_, parts) => pending.extend(parts.iter().take(64)),
                Formula::Is(test, _) => tests.extend([*test]),
                Formula::Quantified(..) | Formula::Among(..) | Formula::Less { .. } => {}
            }
        }
        let outcomes = tests.into_iter().filter_map(|test| {
            let &Term::Field(parent, _, Access::Presence) = self.universe.terms.get(test) else { return None };
            self.can_read(parent)
                .then(|| [true, false].map(|it| self.universe.formulas.add(Formula::Is(test, it))).into())
        });
        outcomes.collect()
    }

    /// Whether the facts rule `formula` out.
    fn refutes(&mut self, formula: FormulaId) -> bool {
        let opposite = match self.universe.formulas.get(formula).clone() {
            Formula::Is(term, value) => Formula::Is(term, !value),
            Formula::Among(term, set, is_member) => Formula::Among(term, set, !is_member),
            Formula::Less { lower, upper, or_equal } => {
                Formula::Less { lower: upper, upper: lower, or_equal: !or_equal }
            }
            Formula::Junction(..) | Formula::Quantified(..) => return false,
        };
        let opposite = self.universe.formulas.add(opposite);
        self.prove(opposite, 0)
    }

    fn follows(&self, fact: FormulaId, goal: FormulaId) -> bool {
        use Formula::{Among, Is, Less};
        match (self.universe.formulas.get(fact), self.universe.formulas.get(goal)) {
            _ if fact == goal => true,
            (Among(a, known, true), Among(b, wanted, true)) => a == b && known.is_subset(wanted),
            (Among(a, known, false), Among(b, wanted, false)) => a == b && wanted.is_subset(known),
            (Among(a, known, true), Among(b, shunned, false)) => {
                let differ = |a: &Constant, b: &Constant| a.order(b).is_some_and(Ordering::is_ne);
                a == b
                    && known.len() * shunned.len() <= MAX_STEPS
                    && known.iter().all(|a| shunned.iter().all(|b| differ(a, b)))
            }
            (Among(term, known, true), less @ Less { .. }) => {
                known.iter().all(|it| self.holds_at(less, *term, it) == Some(true))
            }
            (less @ Less { .. }, Among(term, shunned, false)) => {
                shunned.iter().all(|it| self.holds_at(less, *term, it) == Some(false))
            }
            (&Less { lower, upper, or_equal }, &Less { lower: below, upper: above, or_equal: may_equal }) => {
                let slack = self.order(below, lower).zip(self.order(upper, above));
                slack.is_some_and(|(a, b)| a.is_le() && b.is_le() && (may_equal || !or_equal || a.is_lt() || b.is_lt()))
            }
            (fact, Is(test, true)) => self.reads(fact, *test),
            _ => false,
        }
    }

    fn order(&self, a: TermId, b: TermId) -> Option<Ordering> {
        let terms = &self.universe.terms;
        if a == b { Some(Ordering::Equal) } else { terms.constant(a)?.order(terms.constant(b)?) }
    }

    /// Whether a comparison of `term` with a constant is true where `term` is `value`.
    fn holds_at(&self, less: &Formula, term: TermId, value: &Constant) -> Option<bool> {
        let &Formula::Less { lower, upper, or_equal } = less else { return None };
        let side = |side: TermId| if side == term { Some(value) } else { self.universe.terms.constant(side) };
        let order = side(lower)?.order(side(upper)?).filter(|_| lower == term || upper == term)?;
        Some(order.is_lt() || or_equal && order.is_eq())
    }

    /// Whether `fact` can hold only if the field that `test` asks for is set.
    fn reads(&self, fact: &Formula, test: TermId) -> bool {
        let terms = &self.universe.terms;
        let Term::Field(parent, name, Access::Presence) = terms.get(test) else { return false };
        let field = terms.find(&Term::Field(*parent, name.clone(), Access::Plain));
        let Some(field) = field.filter(|field| terms.path(*field).is_some()) else { return false };
        match *fact {
            Formula::Is(term, _) | Formula::Among(term, ..) => terms.needs(term, field),
            Formula::Less { lower, upper, .. } => terms.needs(lower, field) || terms.needs(upper, field),
            Formula::Quantified(_, variable, _) => {
                matches!(terms.get(variable), Term::Variable { range, .. } if terms.needs(*range, field))
            }
            Formula::Junction(..) => false,
        }
    }
}
