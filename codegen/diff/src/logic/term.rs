//! Values in a normal form, in which layout, the names of variables and the spelling of a function play no part.

use std::cmp::Ordering;

use crdsmith_model::Step;
use crdsmith_server::cel::syntax::{Access, Junction, Literal, MacroKind};
use crdsmith_server::cel::unescape;

use super::Interner;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TermId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    This,
    Old,
    /// `oldSelf` under `optionalOldSelf`.
    OptionalOld,
    /// A variable of the macro that is `depth` macros deep and goes over `range`.
    Variable {
        range: TermId,
        depth: usize,
        role: Role,
    },
    Constant(Constant),
    Field(TermId, String, Access),
    Apply(Operation, Vec<TermId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Only,
    Key,
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    /// By its bits.
    Double(u64),
    String(String),
    Bytes(Vec<u8>),
    Duration(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// A function, an operator or a name.
    Named(String),
    Logic(Junction),
    Macro(MacroKind),
    /// With the elements that are optional.
    List(Vec<bool>),
    Map(Vec<bool>),
    /// Source text that is not looked into.
    Opaque(String),
}

#[derive(Default)]
pub(super) struct Terms(Interner<Term>);

impl Constant {
    pub fn of(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(value) => Self::Bool(*value),
            Literal::Int(value) => Self::Int(*value),
            Literal::Uint(value) => Self::Uint(*value),
            Literal::Double(value) => Self::Double((value + 0.0).to_bits()),
            Literal::String(text) => Self::String(text.clone()),
            Literal::Bytes(bytes) => Self::Bytes(bytes.clone()),
        }
    }

    /// Unless it is no number, or so large that CEL's comparisons across types round it.
    pub fn number(&self) -> Option<f64> {
        let number = match *self {
            Self::Int(value) => value as f64,
            Self::Uint(value) => value as f64,
            Self::Double(bits) => f64::from_bits(bits),
            _ => return None,
        };
        (number.abs() < 9e15).then_some(number)
    }

    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) | (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }
}

impl Term {
    /// `[]` or `{}`.
    pub fn is_empty_literal(&self) -> bool {
        matches!(self, Self::Apply(Operation::List(_) | Operation::Map(_), parts) if parts.is_empty())
    }
}

impl Terms {
    pub fn add(&mut self, term: Term) -> TermId {
        TermId(self.0.intern(term))
    }

    pub fn get(&self, id: TermId) -> &Term {
        self.0.get(id.0)
    }

    pub fn find(&self, term: &Term) -> Option<TermId> {
        self.0.numbers.get(term).copied().map(TermId)
    }

    pub fn constant(&self, id: TermId) -> Option<&Constant> {
        if let Term::Constant(constant) = self.get(id) { Some(constant) } else { None }
    }

    /// The operands, if `id` is a call of `name`.
    pub fn call(&self, id: TermId, name: &str) -> Option<&[TermId]> {
        match self.get(id) {
            Term::Apply(Operation::Named(called), operands) if called == name => Some(operands),
            _ => None,
        }
    }

    /// The way from `self` or `oldSelf`, if `id` is nothing but fields and the items that macros go over.
    pub fn path(&self, id: TermId) -> Option<Vec<Step>> {
        let (from, step) = match self.get(id) {
            Term::This | Term::Old => return Some(Vec::new()),
            Term::Variable { range, role: Role::Only | Role::Value, .. } => (range, Step::Items),
            Term::Field(parent, name, Access::Plain) => (parent, Step::field(&unescape(name)?)),
            _ => return None,
        };
        let mut steps = self.path(*from)?;
        steps.push(step);
        Some(steps)
    }

    /// Whether `whole` can have a value only if `part` has one.
    pub fn needs(&self, whole: TermId, part: TermId) -> bool {
        let (mut pending, mut visits) = (vec![whole], 0..1000);
        while let Some((id, _)) = pending.pop().zip(visits.next()) {
            match self.get(id) {
                _ if id == part => return true,
                Term::Field(parent, ..) => pending.push(*parent),
                Term::Apply(Operation::Named(name), _) if name == "in" => {}
                Term::Apply(Operation::Named(name), operands) if !["?:", "or", "orValue"].contains(&name.as_str()) => {
                    pending.extend(operands);
                }
                Term::Apply(Operation::Named(_) | Operation::Macro(_), operands) => pending.extend(operands.first()),
                _ => {}
            }
        }
        false
    }

    /// Whether both are the same fields, one perhaps of `self` and the other of `oldSelf`.
    pub fn are_counterparts(&self, a: TermId, b: TermId) -> bool {
        self.path(a).is_some_and(|path| Some(path) == self.path(b))
    }
}
