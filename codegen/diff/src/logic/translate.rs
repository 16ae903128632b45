//! Turns expressions into terms and formulas.

use crdsmith_model::Step;
use crdsmith_server::cel::syntax::{Access, Call, Expr, Junction, Kind, Macro, MacroKind, Select};
use crdsmith_server::cel::unescape;
use foldhash::HashMap;

use super::formula::{Formula, FormulaId, Formulas};
use super::simplify::{self, none};
use super::term::{Constant, Operation, Role, Term, TermId, Terms};

/// What `oldSelf` is in the rule at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Old {
    Plain,
    EmptyOptional,
    FullOptional,
}

#[derive(Default)]
pub(super) struct Universe {
    pub terms: Terms,
    pub formulas: Formulas,
}

/// Translates one expression.
pub(super) struct Translator<'a> {
    pub universe: &'a mut Universe,
    source: &'a str,
    old: Old,
    is_absent: &'a dyn Fn(&[Step]) -> bool,
    variables: Vec<(&'a str, TermId)>,
    /// By the id of an expression. A condition is needed both true and false, which would double at each level.
    known_terms: HashMap<usize, TermId>,
    known_formulas: HashMap<(usize, bool), FormulaId>,
}

impl<'a> Translator<'a> {
    pub fn new(universe: &'a mut Universe, source: &'a str, old: Old, is_absent: &'a dyn Fn(&[Step]) -> bool) -> Self {
        let (known_terms, known_formulas) = Default::default();
        Self { universe, source, old, is_absent, variables: Vec::new(), known_terms, known_formulas }
    }

    /// The statement that `expr` evaluates to `value`.
    pub fn formula(&mut self, expr: &'a Expr, value: bool) -> FormulaId {
        if let Some(known) = self.known_formulas.get(&(expr.id, value)) {
            return *known;
        }
        let formula = match &expr.kind {
            Kind::Logic(junction, terms) => {
                let parts: Vec<_> = terms.iter().map(|term| self.formula(term, value)).collect();
                self.universe.formulas.join(dual_unless(value, *junction), parts)
            }
            Kind::Macro(it) if it.kind == MacroKind::All => self.quantified(it, Junction::And, value),
            Kind::Macro(it) if it.kind == MacroKind::Exists => self.quantified(it, Junction::Or, value),
            Kind::Call(call) if call.target.is_none() => self.operator(expr, call, value),
            _ => self.atom(expr, value),
        };
        self.known_formulas.insert((expr.id, value), formula);
        formula
    }

    fn operator(&mut self, expr: &'a Expr, call: &'a Call, value: bool) -> FormulaId {
        match (call.name.as_str(), call.args.as_slice()) {
            ("!", [operand]) => self.formula(operand, !value),
            ("?:", [condition, then, otherwise]) => {
                let branches = [(true, then), (false, otherwise)].map(|(taken, branch)| {
                    let parts = [self.formula(condition, taken), self.formula(branch, value)];
                    self.universe.formulas.join(Junction::And, parts)
                });
                self.universe.formulas.join(Junction::Or, branches)
            }
            (_, [left, right]) => {
                self.relation(&call.name, left, right, value).unwrap_or_else(|| self.atom(expr, value))
            }
            _ => self.atom(expr, value),
        }
    }

    fn quantified(&mut self, it: &'a Macro, junction: Junction, value: bool) -> FormulaId {
        let (variable, body) = self.within(it, |this| this.formula(&it.body, value));
        self.universe.formulas.add(Formula::Quantified(dual_unless(value, junction), variable, body))
    }

    fn atom(&mut self, expr: &'a Expr, value: bool) -> FormulaId {
        let term = self.term(expr);
        match self.universe.terms.get(term) {
            Term::Constant(constant) => self.universe.formulas.constant(*constant == Constant::Bool(value)),
            // Testing for an absent field is still an error where its parent is absent too.
            Term::Field(parent, name, Access::Presence) if self.lacks(*parent, name) => {
                if value {
                    self.universe.formulas.constant(false)
                } else {
                    self.universe.has_value(*parent)
                }
            }
            _ => self.universe.formulas.add(Formula::Is(term, value)),
        }
    }

    fn lacks(&self, parent: TermId, name: &str) -> bool {
        let path = self.universe.terms.path(parent).zip(unescape(name));
        path.is_some_and(|(parent, name)| (self.is_absent)(&[parent, vec![Step::field(&name)]].concat()))
    }

    fn range(&mut self, it: &'a Macro) -> TermId {
        let range = self.term(&it.target);
        simplify::range(&mut self.universe.terms, it, range)
    }

    /// The macro's first variable, and what `inside` makes with the variables in scope.
    fn within<T>(&mut self, it: &'a Macro, inside: impl FnOnce(&mut Self) -> T) -> (TermId, T) {
        let (range, depth) = (self.range(it), self.variables.len());
        let roles = if it.variables.len() == 1 { [Role::Only; 2] } else { [Role::Key, Role::Value] };
        let variables @ [first, _] = roles.map(|role| self.universe.terms.add(Term::Variable { range, depth, role }));
        self.variables.extend(it.variables.iter().map(String::as_str).zip(variables));
        let made = inside(self);
        self.variables.truncate(depth);
        (first, made)
    }

    pub fn term(&mut self, expr: &'a Expr) -> TermId {
        if let Some(known) = self.known_terms.get(&expr.id) {
            return *known;
        }
        let term = match &expr.kind {
            Kind::Literal(literal) => Term::Constant(Constant::of(literal)),
            Kind::Name(name) => self.name(name),
            Kind::Select(select) => self.field(select),
            Kind::Call(call) => self.call(call),
            Kind::Macro(it) => self.comprehension(it),
            Kind::Logic(..) | Kind::List(_) | Kind::Map(_) | Kind::Message(_) => self.composite(expr),
        };
        let id = self.universe.terms.add(term);
        self.known_terms.insert(expr.id, id);
        id
    }

    fn composite(&mut self, expr: &'a Expr) -> Term {
        let mut parts: Vec<_> = expr.kind.children().into_iter().map(|child| self.term(child)).collect();
        let operation = match &expr.kind {
            Kind::Logic(junction, _) => {
                parts.sort();
                Operation::Logic(*junction)
            }
            Kind::List(items) => Operation::List(items.iter().map(|item| item.is_optional).collect()),
            Kind::Map(entries) => Operation::Map(entries.iter().map(|(_, value)| value.is_optional).collect()),
            _ => Operation::Opaque(self.source.get(expr.span.clone()).unwrap_or(self.source).to_owned()),
        };
        Term::Apply(operation, parts)
    }

    fn name(&self, name: &str) -> Term {
        match (self.variables.iter().rfind(|(known, _)| *known == name), name) {
            (Some((_, variable)), _) => self.universe.terms.get(*variable).clone(),
            (None, "self") => Term::This,
            (None, "oldSelf") if self.old == Old::Plain => Term::Old,
            (None, "oldSelf") => Term::OptionalOld,
            (None, _) => Term::Apply(Operation::Named(name.to_owned()), Vec::new()),
        }
    }

    fn field(&mut self, select: &'a Select) -> Term {
        let parent = self.term(&select.operand);
        let always_has_value = !matches!(self.universe.terms.get(parent), Term::Field(..));
        let is_absent = always_has_value && self.lacks(parent, &select.field);
        match select.access {
            Access::Presence if is_absent => Term::Constant(Constant::Bool(false)),
            Access::Optional if is_absent => none(),
            Access::Plain | Access::Optional if *self.universe.terms.get(parent) == none() => none(),
            access => Term::Field(parent, select.field.clone(), access),
        }
    }

    fn comprehension(&mut self, it: &'a Macro) -> Term {
        let range = self.range(it);
        if matches!(it.kind, MacroKind::OptMap | MacroKind::OptFlatMap) && *self.universe.terms.get(range) == none() {
            return none();
        }
        let parts = |this: &mut Self| it.filter.iter().chain([&it.body]).map(|part| this.term(part)).collect();
        let (variable, parts) = self.within(it, parts);
        Term::Apply(Operation::Macro(it.kind), [vec![range, variable], parts].concat())
    }

    fn call(&mut self, call: &'a Call) -> Term {
        let operands: Vec<_> = call.operands().map(|operand| self.term(operand)).collect();
        let simpler = simplify::call(&self.universe.terms, &call.name, &operands, self.old);
        simpler.unwrap_or_else(|| Term::Apply(Operation::Named(call.name.clone()), operands))
    }
}

impl Universe {
    /// The statement that reading a path is no error.
    pub fn has_value(&mut self, path: TermId) -> FormulaId {
        match self.terms.get(path).clone() {
            Term::Field(parent, name, _) => {
                let test = self.terms.add(Term::Field(parent, name, Access::Presence));
                self.formulas.add(Formula::Is(test, true))
            }
            _ => self.formulas.constant(true),
        }
    }
}

fn dual_unless(keep: bool, junction: Junction) -> Junction {
    if keep == (junction == Junction::And) { Junction::And } else { Junction::Or }
}
