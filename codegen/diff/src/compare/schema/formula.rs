//! Propositional formulas over numbered atoms, and whether one implies another.

use std::collections::BTreeSet;

/// Past this, trying every assignment takes too long.
const MOST_ATOMS: usize = 14;

/// Built only through its functions, which fold constants and sort, so that equal meanings often compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Formula {
    Constant(bool),
    Atom(usize),
    Not(Box<Formula>),
    All(Vec<Formula>),
    ExactlyOne(Vec<Formula>),
}

pub(super) enum Implication {
    Holds,
    /// Some assignment of these atoms meets the premise and not the conclusion.
    Fails(BTreeSet<usize>),
    TooLarge,
}

impl Formula {
    pub fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: BTreeSet<_> = parts.into_iter().flat_map(Self::conjuncts).collect();
        let mut parts: Vec<_> = parts.into_iter().collect();
        match parts.len() {
            _ if parts.contains(&Self::Constant(false)) => Self::Constant(false),
            0 | 1 => parts.pop().unwrap_or(Self::Constant(true)),
            _ => Self::All(parts),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::all(parts.into_iter().map(Self::negated)).negated()
    }

    pub fn exactly_one(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| *part != Self::Constant(false)).collect();
        parts.sort();
        if parts.len() > 1 { Self::ExactlyOne(parts) } else { Self::any(parts) }
    }

    pub fn implies(self, conclusion: Self) -> Implication {
        let premises = self.conjuncts();
        let conclusion =
            Self::all(conclusion.conjuncts().into_iter().filter(|part| premises.binary_search(part).is_err()));
        let mut atoms = conclusion.atoms();
        // A premise about other atoms cannot help, and would only enlarge the table.
        let mut relevant = Vec::new();
        let mut pending: Vec<_> = premises.into_iter().map(|premise| (premise.atoms(), premise)).collect();
        while let Some(index) = pending.iter().position(|(own, _)| !own.is_disjoint(&atoms)) {
            let (own, premise) = pending.swap_remove(index);
            atoms.extend(own);
            relevant.push(premise);
            if atoms.len() > MOST_ATOMS {
                break;
            }
        }
        if atoms.len() > MOST_ATOMS {
            return Implication::TooLarge;
        }
        let order: Vec<_> = atoms.iter().copied().collect();
        let refutes = |bits: u32| {
            let truth = |atom: usize| order.binary_search(&atom).is_ok_and(|bit| bits >> bit & 1 == 1);
            !conclusion.holds(&truth) && relevant.iter().all(|premise| premise.holds(&truth))
        };
        if (0..1 << order.len()).any(refutes) { Implication::Fails(atoms) } else { Implication::Holds }
    }

    fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(parts) => parts,
            Self::Constant(true) => Vec::new(),
            other => vec![other],
        }
    }

    fn atoms(&self) -> BTreeSet<usize> {
        match self {
            Self::Constant(_) => BTreeSet::new(),
            Self::Atom(atom) => BTreeSet::from([*atom]),
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::ExactlyOne(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    fn holds(&self, truth: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Atom(atom) => truth(*atom),
            Self::Not(inner) => !inner.holds(truth),
            Self::All(parts) => parts.iter().all(|part| part.holds(truth)),
            Self::ExactlyOne(parts) => parts.iter().filter(|part| part.holds(truth)).count() == 1,
        }
    }
}
