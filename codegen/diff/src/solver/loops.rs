//! Macros and `in`: a few items are spelt out, and of the others it is only known whether there are any.
//!
//! That loses no counterexample, since the known items may be any of the list's. A loop that is decided by some item
//! is therefore taken to be decided by a known one, as long as the list has known items left to choose.

use crdsmith_server::cel::syntax::{Expr, Macro, MacroKind};

use super::circuit::{Bit, FALSE, TRUE};
use super::conditions::spelling;
use super::evaluate::Scope;
use super::problem::Problem;
use super::slot::Chooser;
use super::term::{Cases, Item, Items, Term, Truth};
use super::text::Text;
use crate::view::Types;

pub(super) struct Loop {
    chooser: Chooser,
    /// With `inputs`, all that its result for the other items depends on.
    name: String,
    inputs: Vec<Cases>,
    matters: Bit,
}

/// Tests the known item of an index, and is told whether that one matters.
type Body<'b, P> = &'b mut dyn FnMut(&mut P, usize, Bit) -> Truth;

impl Loop {
    /// `place` is the part of a rule or a schema that it stands for.
    pub fn new<T>(place: &T, name: String, inputs: Vec<Cases>, matters: Bit) -> Self {
        Self { chooser: Chooser::Loop(std::ptr::from_ref(place).addr()), name, inputs, matters }
    }
}

impl Problem<'_> {
    pub fn repeat<'e>(&mut self, it: &'e Macro, range: Term, scope: &Scope<'e>) -> Cases {
        let parts = || it.filter.iter().chain([&it.body]);
        let bodies: String = parts().map(|part| spelling(part, scope.source)).collect();
        let name = format!("{:?} {:?} {bodies}", it.kind, it.variables);
        let inputs = parts().flat_map(|part| scope.inputs(part)).chain([range.clone().certain()]).collect();
        let each = Loop::new(it, name, inputs, scope.matters);
        let items = match (it.kind, range) {
            (MacroKind::OptMap | MacroKind::OptFlatMap, Term::Optional(None)) => return Term::Optional(None).certain(),
            (MacroKind::OptMap | MacroKind::OptFlatMap, Term::Optional(Some(value))) => {
                let scope =
                    self.bind(it, &Item { exists: TRUE, key: None, value: value.certain() }, scope, scope.matters);
                let result = self.evaluate(&it.body, &scope);
                return if it.kind == MacroKind::OptMap { self.optional(TRUE, result) } else { result };
            }
            (_, range) => self.items_of(&range, scope),
        };
        let Some(items) = items else { return self.unknown(&each.name, &each.inputs) };
        match it.kind {
            MacroKind::All | MacroKind::Exists => {
                let is_exists = it.kind == MacroKind::Exists;
                let truth = self.for_all(&items, &each, &mut |this, index, matters| {
                    let scope = this.bind(it, &items.known[index], scope, matters);
                    this.test(&it.body, &scope).negated_if(is_exists)
                });
                self.circuit.boolean(truth.negated_if(is_exists))
            }
            MacroKind::Filter | MacroKind::Map => {
                let (has_value, kept) = self.gather(it, &items, &each, scope);
                vec![(has_value, Term::List(kept.into()))]
            }
            MacroKind::ExistsOne => {
                let (has_value, kept) = self.gather(it, &items, &each, scope);
                let several = self.unknown_if(kept.has_more, &format!("several {}", each.name), &each.inputs);
                let (one, two) =
                    self.circuit.one_and_two(kept.known.iter().map(|it| it.exists).chain([kept.has_more, several]));
                vec![(has_value, Term::Bool(self.circuit.all([one, !two])))]
            }
            _ => self.unknown(&each.name, &each.inputs),
        }
    }

    fn items_of(&mut self, range: &Term, scope: &Scope) -> Option<Items> {
        match range {
            Term::List(items) => Some(Items::clone(items)),
            &Term::Compound(id)
                if self.slot(id).old.types() == Types::ARRAY || self.slot(id).old.values().is_some() =>
            {
                Some(self.items(id, scope.side))
            }
            _ => None,
        }
    }

    fn bind<'e>(&mut self, it: &'e Macro, item: &Item, scope: &Scope<'e>, matters: Bit) -> Scope<'e> {
        let values = match (item.key.clone().map(|key| Term::Text(key).certain()), it.variables.len()) {
            (Some(key), _) => vec![key, item.value.clone()],
            (None, 1) => vec![item.value.clone()],
            // The known items need not be the first.
            (None, _) => vec![self.anything(), item.value.clone()],
        };
        let mut scope = Scope { matters, ..scope.clone() };
        scope.variables.extend(it.variables.iter().map(String::as_str).zip(values));
        scope
    }

    /// How many known items, up to `most`, the loop may take for its examples.
    fn examples(&mut self, items: &Items, each: &Loop, most: usize) -> usize {
        match items.origin {
            _ if each.matters == FALSE => 0,
            Some(id) if items.has_more != FALSE => self.choose_items(id, each.chooser, most),
            _ if items.has_more == FALSE => most,
            _ => 0,
        }
    }

    /// False if the body is false for some item, even if it is an error for others.
    pub fn for_all(&mut self, items: &Items, each: &Loop, body: Body<Self>) -> Truth {
        let picks = if self.examples(items, each, 1) > 0 { each.matters } else { FALSE };
        let mut falses = vec![self.unknown_if(items.has_more, &format!("false {}", each.name), &each.inputs)];
        let mut errors = vec![self.unknown_if(items.has_more, &format!("error {}", each.name), &each.inputs)];
        let (mut false_examples, mut error_examples) = (Vec::new(), Vec::new());
        for (index, item) in items.known.iter().enumerate() {
            let is_example = if picks == FALSE { FALSE } else { self.circuit.fresh() };
            let truth = body(self, index, is_example);
            let [is_false, is_error] =
                [self.circuit.all([item.exists, truth.no]), self.circuit.all([item.exists, !truth.yes, !truth.no])];
            falses.push(is_false);
            errors.push(is_error);
            false_examples.push(self.circuit.all([is_example, is_false]));
            error_examples.push(self.circuit.all([is_example, is_error]));
        }
        let (no, is_error) = (self.circuit.any(falses), self.circuit.any(errors));
        self.circuit.require(false_examples.into_iter().chain([!picks, !no]));
        self.circuit.require(error_examples.into_iter().chain([!picks, no, !is_error]));
        Truth { yes: self.circuit.all([!no, !is_error]), no }
    }

    /// Whether no item is an error, and the items that `filter`, `map` or `exists_one` keeps.
    fn gather<'e>(&mut self, it: &'e Macro, items: &Items, each: &Loop, scope: &Scope<'e>) -> (Bit, Items) {
        let is_map = it.kind == MacroKind::Map;
        let test = if is_map { it.filter.as_ref() } else { Some(&it.body) };
        let examples = self.examples(items, each, if test.is_some() { 2 } else { 1 });
        let picks = if examples > 0 { each.matters } else { FALSE };
        let (mut known, mut errors) = (Vec::new(), Vec::new());
        for item in &items.known {
            let scope = self.bind(it, item, scope, FALSE);
            let Truth { yes, no } = test.map_or(Truth::of(TRUE), |test| self.test(test, &scope));
            let own = || item.key.clone().map_or_else(|| item.value.clone(), |key| Term::Text(key).certain());
            let value = if is_map { self.evaluate(&it.body, &scope) } else { own() };
            let has_value = if it.kind == MacroKind::ExistsOne { TRUE } else { self.circuit.has_value(&value) };
            let is_kept = self.circuit.all([yes, has_value]);
            errors.push(self.circuit.all([item.exists, !no, !is_kept]));
            known.push(Item { exists: self.circuit.all([item.exists, yes]), key: None, value });
        }
        let other_error = self.unknown_if(items.has_more, &format!("error {}", each.name), &each.inputs);
        let known_error = self.circuit.any(errors);
        self.circuit.require([!picks, !other_error, known_error]);
        let mut has_more = items.has_more;
        if test.is_some() {
            has_more = self.unknown_if(has_more, &format!("kept {}", each.name), &each.inputs);
            let (one, two) = self.circuit.one_and_two(known.iter().map(|item| item.exists));
            self.circuit.require([!picks, known_error, !has_more, if examples > 1 { two } else { one }]);
        }
        (self.circuit.all([!known_error, !other_error]), Items { known, has_more, origin: items.origin })
    }

    /// `sought in holder`, which is `expr`.
    pub fn contains(&mut self, expr: &Expr, holder: &Term, sought: &Term, scope: &Scope) -> Cases {
        let inputs = vec![holder.clone().certain(), sought.clone().certain()];
        if let (Term::Compound(_), Term::Text(Text::Constant(_))) = (holder, sought)
            && let Some((is_found, value)) = self.child(holder, sought, scope.side)
        {
            let yes = self.circuit.has_value(&value);
            let is_broken = self.circuit.all([is_found, !yes]);
            let mut cases = self.circuit.boolean(Truth { yes, no: !is_found });
            if is_broken != FALSE {
                let whatever = self.unknown("in", &inputs);
                cases.extend(self.circuit.guarded(is_broken, whatever));
            }
            return cases;
        }
        let Some(items) = self.items_of(holder, scope) else { return self.unknown("in", &inputs) };
        let each = Loop::new(expr, "in".to_owned(), inputs, scope.matters);
        let is_absent = self.for_all(&items, &each, &mut |this, index, _| {
            let item = &items.known[index];
            let member = item.key.clone().map_or_else(|| item.value.clone(), |key| Term::Text(key).certain());
            let pair = [sought.clone().certain(), member];
            let Truth { yes, no } = this.equal_on(&pair[0], &pair[1], scope.side);
            // The server may overlook an item that cannot be compared.
            let is_error = this.circuit.all([!yes, !no]);
            let is_overlooked = this.unknown_if(is_error, "overlooked", &pair);
            Truth { yes: this.circuit.any([no, is_overlooked]), no: yes }
        });
        self.circuit.boolean(is_absent.negated_if(true))
    }
}
