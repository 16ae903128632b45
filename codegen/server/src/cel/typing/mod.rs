//! Checks an expression against the types of a schema, and finds what each name and call refers to.

mod advice;
mod checker;
mod literals;
mod unify;

use super::library::Overload;
use super::syntax::{Call, Expr, Mistake};
use super::types::Type;
use crate::Kubernetes;

/// What is known of each part of an expression.
pub(super) struct Typed<'s> {
    /// By the id of an expression.
    parts: Vec<Inferred<'s>>,
    pub target: Kubernetes,
}

#[derive(Clone)]
struct Inferred<'s> {
    ty: Type<'s>,
    meaning: Meaning,
}

#[derive(Clone)]
pub(super) enum Meaning {
    /// It means what its syntax says.
    Plain,
    /// `self`, `oldSelf` and then the variables of macros, outermost first.
    Variable(usize),
    /// A name, perhaps with dots, of a type.
    Type(&'static str),
    /// The overloads that fit; several if an argument is `dyn`.
    Call(Vec<&'static Overload>),
}

/// How many variables there are outside of macros.
pub(super) const GLOBALS: usize = 2;

pub(super) fn check<'s>(expr: &Expr, this: Type<'s>, old: Type<'s>, target: Kubernetes) -> Result<Typed<'s>, Mistake> {
    let typed = checker::infer(expr, this, old, target)?;
    literals::check(expr, &typed)?;
    Ok(typed)
}

impl<'s> Typed<'s> {
    pub fn type_of(&self, expr: &Expr) -> &Type<'s> {
        self.parts.get(expr.id).map_or(&Type::Dyn, |part| &part.ty)
    }

    pub fn meaning(&self, expr: &Expr) -> &Meaning {
        self.parts.get(expr.id).map_or(&Meaning::Plain, |part| &part.meaning)
    }

    pub fn overloads(&self, expr: &Expr) -> &[&'static Overload] {
        match self.meaning(expr) {
            Meaning::Call(overloads) => overloads,
            Meaning::Plain | Meaning::Variable(_) | Meaning::Type(_) => &[],
        }
    }

    /// The target of a call, unless it is only part of the function's name, as in `sets.contains(a, b)`.
    pub fn receiver<'e>(&self, expr: &Expr, call: &'e Call) -> Option<&'e Expr> {
        call.target.as_ref().filter(|_| self.overloads(expr).first().is_some_and(|overload| overload.is_method()))
    }
}
