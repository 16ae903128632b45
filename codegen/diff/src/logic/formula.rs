//! Statements such as "this expression is true", which either hold or do not.
//!
//! An expression has three outcomes: true, false and error. So "is false" is a statement of its own, and not the
//! negation of "is true". With that, `&&` and `||` are plain conjunction and disjunction, errors and all.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_server::cel::syntax::Junction;

use super::Interner;
use super::term::{Constant, TermId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct FormulaId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Formula {
    /// Of no parts, a conjunction always holds and a disjunction never does.
    Junction(Junction, BTreeSet<FormulaId>),
    /// For every or for some value of a macro's variable, whose range has a value.
    Quantified(Junction, TermId, FormulaId),
    Is(TermId, bool),
    /// It has a value, and that is one of these, or is none of them.
    Among(TermId, BTreeSet<Constant>, bool),
    Less {
        lower: TermId,
        upper: TermId,
        or_equal: bool,
    },
}

#[derive(Default)]
pub(super) struct Formulas(Interner<Formula>);

impl Formulas {
    pub fn add(&mut self, formula: Formula) -> FormulaId {
        FormulaId(self.0.intern(formula))
    }

    pub fn get(&self, id: FormulaId) -> &Formula {
        self.0.get(id.0)
    }

    pub fn constant(&mut self, holds: bool) -> FormulaId {
        self.add(Formula::Junction(if holds { Junction::And } else { Junction::Or }, BTreeSet::new()))
    }

    /// Flattened, and with `x == 1 || x == 2` merged into `x in [1, 2]`.
    pub fn join(&mut self, junction: Junction, parts: impl IntoIterator<Item = FormulaId>) -> FormulaId {
        let mut flat = BTreeSet::new();
        for part in parts {
            match self.get(part) {
                Formula::Junction(inner, parts) if *inner == junction => flat.extend(parts),
                Formula::Junction(_, parts) if parts.is_empty() => return part,
                _ => flat.extend([part]),
            }
        }
        let mut sets = BTreeMap::<TermId, BTreeSet<Constant>>::new();
        flat.retain(|part| match self.get(*part) {
            Formula::Among(term, set, is_member) if *is_member == junction.deciding_value() => {
                sets.entry(*term).or_default().extend(set.iter().cloned());
                false
            }
            _ => true,
        });
        flat.extend(sets.into_iter().map(|(term, set)| self.add(Formula::Among(term, set, junction.deciding_value()))));
        match flat.first() {
            Some(only) if flat.len() == 1 => *only,
            _ => self.add(Formula::Junction(junction, flat)),
        }
    }
}
