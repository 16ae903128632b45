//! `==`. Two objects are compared field by field once it is known which of their fields matter.

use std::collections::BTreeMap;

use super::circuit::{Bit, FALSE, TRUE, Wish};
use super::evaluate::needs_no_schema;
use super::problem::Problem;
use super::slot::{Side, SlotId};
use super::term::{Cases, Sort, Term, Truth};
use crate::view::Types;

/// How many fields that nothing else reads are looked at, for one in which two objects can differ.
const MOST_UNREAD: usize = 24;

/// Of two values of one node, such as `self` and `oldSelf`.
pub(super) struct Comparison {
    values: [SlotId; 2],
    side: Side,
    is_equal: Bit,
    /// Whether each field that has been looked at is the same.
    fields: BTreeMap<String, Bit>,
}

impl Problem<'_> {
    /// For scalars.
    pub fn equal_cases(&mut self, a: &Cases, b: &Cases) -> Truth {
        self.equal_on(a, b, Side::Old)
    }

    pub fn equal_on(&mut self, a: &Cases, b: &Cases, side: Side) -> Truth {
        let cases = self.each_case(&[a.clone(), b.clone()], |this, pair| this.function("==", pair, side));
        self.truth(cases)
    }

    pub fn equal(&mut self, a: &Term, b: &Term, side: Side) -> Truth {
        use Term::{Bool, Compound, List, Null, Optional, Ordered, Text, Type, Unknown};
        let both = [a.clone().certain(), b.clone().certain()];
        let (is_comparable, is_equal) = match (a, b) {
            (Bool(a), Bool(b)) => (TRUE, self.circuit.same(*a, *b)),
            (Type(a), Type(b)) => (TRUE, (a == b).into()),
            (Optional(Some(a)), Optional(Some(b))) => return self.equal(a, b, side),
            (Optional(a), Optional(b)) => (TRUE, (a == b).into()),
            (Text(_), Ordered(Sort::Int, _)) | (Ordered(Sort::Int, _), Text(_)) => (TRUE, FALSE),
            (Null, other) | (other, Null) if !matches!(other, Unknown(_)) => (TRUE, (*other == Null).into()),
            (Compound(id), List(empty)) | (List(empty), Compound(id)) if empty.is_fixed() && empty.known.is_empty() => {
                (TRUE, !self.has_more_than(*id, 0))
            }
            (List(a), List(b)) if a.is_fixed() && b.is_fixed() && a.known.len() == b.known.len() => {
                let pairs: Vec<_> =
                    a.known.iter().zip(&b.known).map(|(a, b)| self.equal_on(&a.value, &b.value, side)).collect();
                let yes = self.circuit.all(pairs.iter().map(|pair| pair.yes));
                let no = self.circuit.any(pairs.iter().map(|pair| pair.no));
                // Items that cannot be compared may count as equal.
                let is_open = self.circuit.all([!yes, !no]);
                let is_overlooked = self.unknown_if(is_open, "overlooked", &both);
                return Truth { yes: self.circuit.any([yes, is_overlooked]), no };
            }
            (&Compound(a), &Compound(b)) if std::ptr::eq(self.slot(a).old.schema, self.slot(b).old.schema) => {
                let is_equal = self.compare([a.min(b), a.max(b)], side);
                let is_comparable =
                    if needs_no_schema(&self.slot(a).old) { TRUE } else { self.unknown_bit("compares", &both) };
                return Truth { yes: is_equal, no: self.circuit.all([is_comparable, !is_equal]) };
            }
            (Text(_) | Unknown(_), Text(_)) | (Text(_), Unknown(_)) => match self.as_text(a).zip(self.as_text(b)) {
                Some(((first, a), (second, b))) => {
                    (self.circuit.all([first, second]), self.texts.equal(&mut self.circuit, &a, &b))
                }
                None => (FALSE, FALSE),
            },
            _ => match self.as_words(a, b) {
                Some((is_comparable, a, b)) => (is_comparable, self.circuit.equal(&a, &b)),
                None => (self.unknown_bit("compares", &both), self.unknown_bit("equals", &both)),
            },
        };
        // A value of another type is unequal, or an error.
        let is_unequal = if is_comparable == TRUE { FALSE } else { self.unknown_bit("is unequal", &both) };
        Truth {
            yes: self.circuit.all([is_comparable, is_equal]),
            no: self.circuit.choose(is_comparable, !is_equal, is_unequal),
        }
    }

    fn compare(&mut self, values: [SlotId; 2], side: Side) -> Bit {
        if let Some(known) = self.comparisons.iter().find(|known| known.values == values) {
            return known.is_equal;
        }
        let is_equal = self.guess();
        self.comparisons.push(Comparison { values, side, is_equal, fields: BTreeMap::new() });
        is_equal
    }

    /// Looks at the fields that have been read in either value, and at a few more.
    pub fn compare_fields(&mut self) {
        for index in 0..self.comparisons.len() {
            let Comparison { values, side, .. } = self.comparisons[index];
            let room = MOST_UNREAD.saturating_sub(self.comparisons.iter().map(|it| it.fields.len()).sum());
            let [a, b] = values.map(|value| self.slot(value));
            let unread =
                a.old.properties.iter().filter(|(_, field)| Types::of(field) != Types::ALL).map(|(name, _)| name);
            let names: Vec<_> =
                a.fields.keys().chain(b.fields.keys()).chain(unread.take(room.min(8))).cloned().collect();
            for name in names {
                if !self.comparisons[index].fields.contains_key(&name) {
                    let [(has_a, a), (has_b, b)] = values.map(|value| self.entry(value, &name, side));
                    let ways = [self.circuit.all([!has_a, !has_b]), self.equal_on(&a, &b, side).yes];
                    let is_same = self.circuit.any(ways);
                    self.comparisons[index].fields.insert(name, is_same);
                }
            }
        }
    }

    pub fn close_comparisons(&mut self) {
        for Comparison { values, is_equal, fields, .. } in std::mem::take(&mut self.comparisons) {
            let slot = self.slot(values[0]);
            let (node, is_closed) = (slot.old, slot.is_closed());
            let has_size = node.types() == Types::ARRAY || node.values().is_some();
            // The server overlooks a null and an undeclared field that only one side has.
            let is_strict = has_size || is_closed && node.properties.values().all(|field| !field.nullable);
            let is_whole = is_closed && is_strict && node.properties.keys().all(|name| fields.contains_key(name));
            let mut parts: Vec<_> = fields.into_values().collect();
            if has_size {
                let [a, b] = values.map(|value| self.size(value));
                parts.push(self.circuit.equal(&a, &b));
            }
            let is_alike = self.circuit.all(parts);
            let [a, b] = values.map(|value| self.slot(value).exists);
            self.circuit.require([!a, !b, !is_equal, is_alike, (!is_strict).into()]);
            self.circuit.require([!a, !b, is_equal, !is_alike, (!is_whole).into()]);
            let is_shown = self.circuit.same(is_equal, is_alike);
            self.circuit.wish(Wish::Concrete, is_shown);
        }
    }
}
