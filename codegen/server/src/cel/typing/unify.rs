//! Decides whether one type can stand for another, and infers type variables on the way.

use crate::cel::types::Type;

/// Types can double in size with each macro, so inference stops at these limits.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 300;

#[derive(Default)]
pub(super) struct Unifier<'s> {
    bindings: Vec<Option<Type<'s>>>,
    /// What the attempt under way has overwritten.
    undo: Vec<(usize, Option<Type<'s>>)>,
    steps: usize,
}

impl<'s> Unifier<'s> {
    /// Once this holds, no answer means anything.
    pub fn is_exhausted(&self) -> bool {
        self.steps > MAX_STEPS
    }

    pub fn fresh(&mut self) -> Type<'s> {
        self.bindings.push(None);
        Type::Variable(self.bindings.len() - 1)
    }

    /// A signature's types, with fresh variables for its parameters.
    pub fn instantiate(&mut self, parameters: &[Type<'s>], result: &Type<'s>) -> (Vec<Type<'s>>, Type<'s>) {
        let first = self.bindings.len();
        (parameters.iter().map(|ty| self.renumber(ty, first)).collect(), self.renumber(result, first))
    }

    fn renumber(&mut self, ty: &Type<'s>, first: usize) -> Type<'s> {
        let Type::Variable(index) = ty else { return ty.map_parameters(|ty| self.renumber(ty, first)) };
        self.bindings.resize(self.bindings.len().max(first + index + 1), None);
        Type::Variable(first + index)
    }

    /// Binds variables only if every pair fits.
    pub fn fit_all(&mut self, given: &[Type<'s>], wanted: &[Type<'s>]) -> bool {
        let fits = given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.unify(a, b, 0));
        while let Some((variable, before)) = self.undo.pop() {
            if !fits && let Some(binding) = self.bindings.get_mut(variable) {
                *binding = before;
            }
        }
        fits
    }

    pub fn fit(&mut self, given: &Type<'s>, wanted: &Type<'s>) -> bool {
        self.fit_all(std::slice::from_ref(given), std::slice::from_ref(wanted))
    }

    /// With all that is known about its variables filled in.
    pub fn resolve(&mut self, ty: &Type<'s>) -> Type<'s> {
        self.substitute(ty, &Type::Variable, 0)
    }

    /// Like `resolve`, and what is still unknown becomes `dyn`.
    pub fn finish(&mut self, ty: &Type<'s>) -> Type<'s> {
        self.substitute(ty, &|_| Type::Dyn, 0)
    }

    fn substitute(&mut self, ty: &Type<'s>, unknown: &dyn Fn(usize) -> Type<'s>, depth: usize) -> Type<'s> {
        match ty {
            _ if !self.step(depth) => Type::Dyn,
            Type::Variable(variable) => match self.binding(*variable) {
                Some(bound) => self.substitute(&bound, unknown, depth + 1),
                None => unknown(*variable),
            },
            _ => ty.map_parameters(|ty| self.substitute(ty, unknown, depth + 1)),
        }
    }

    fn unify(&mut self, a: &Type<'s>, b: &Type<'s>, depth: usize) -> bool {
        if !self.step(depth) {
            return false;
        }
        if let Type::Variable(variable) = *b {
            let was_bound = self.binding(variable).is_some();
            let fits = self.assign(variable, a, depth);
            if fits || was_bound {
                return fits;
            }
        }
        match (a, b) {
            (Type::Variable(variable), _) => self.assign(*variable, b, depth),
            (Type::Dyn, _) | (_, Type::Dyn) | (Type::Meta(_), Type::Meta(_)) => true,
            (Type::Null, other) | (other, Type::Null) => may_be_null(other),
            (Type::List(a), Type::List(b)) | (Type::Optional(a), Type::Optional(b)) => self.unify(a, b, depth + 1),
            (Type::Map(a, c), Type::Map(b, d)) => self.unify(a, b, depth + 1) && self.unify(c, d, depth + 1),
            _ => a == b,
        }
    }

    /// A variable that has a type already may only become more general.
    fn assign(&mut self, variable: usize, ty: &Type<'s>, depth: usize) -> bool {
        if *ty == Type::Variable(variable) {
            return true;
        }
        let Some(bound) = self.binding(variable) else { return self.bind(variable, ty, depth) };
        let fits = *ty == bound || self.unify(ty, &bound, depth + 1);
        if fits && is_as_general(ty, &bound) {
            self.bind(variable, ty, depth);
        }
        fits
    }

    /// Fails if the type would contain itself.
    fn bind(&mut self, variable: usize, ty: &Type<'s>, depth: usize) -> bool {
        let is_finite = !self.occurs(variable, ty, depth);
        if is_finite && let Some(binding) = self.bindings.get_mut(variable) {
            self.undo.push((variable, binding.replace(ty.clone())));
        }
        is_finite
    }

    fn occurs(&mut self, variable: usize, ty: &Type<'s>, depth: usize) -> bool {
        match ty {
            _ if !self.step(depth) => true,
            Type::Variable(other) if *other == variable => true,
            Type::Variable(other) => self.binding(*other).is_some_and(|ty| self.occurs(variable, &ty, depth + 1)),
            Type::List(ty) | Type::Optional(ty) | Type::Meta(ty) => self.occurs(variable, ty, depth + 1),
            Type::Map(key, value) => self.occurs(variable, key, depth + 1) || self.occurs(variable, value, depth + 1),
            _ => false,
        }
    }

    fn binding(&self, variable: usize) -> Option<Type<'s>> {
        self.bindings.get(variable).cloned().flatten()
    }

    /// Whether work may go on.
    fn step(&mut self, depth: usize) -> bool {
        self.steps = if depth > MAX_DEPTH { MAX_STEPS + 1 } else { self.steps + 1 };
        !self.is_exhausted()
    }
}

/// What were protobuf messages compare with null; strings, numbers, lists and maps do not.
fn may_be_null(ty: &Type) -> bool {
    matches!(ty, Type::Null | Type::Object(_) | Type::Library(_) | Type::Optional(_) | Type::Duration | Type::Timestamp)
}

/// Whether `a` says no more than `b` does.
pub(super) fn is_as_general<'s>(a: &Type<'s>, b: &Type<'s>) -> bool {
    match (a, b) {
        (Type::Dyn | Type::Variable(_), _) | (Type::Meta(_), Type::Meta(_)) => true,
        (Type::List(a), Type::List(b)) | (Type::Optional(a), Type::Optional(b)) => is_as_general(a, b),
        (Type::Map(a, c), Type::Map(b, d)) => is_as_general(a, b) && is_as_general(c, d),
        _ => a == b,
    }
}
