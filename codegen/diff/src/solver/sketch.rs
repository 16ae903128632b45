//! A solution, as the parts of a value that it depends on.

use std::collections::BTreeMap;

use serde_json::Value;

use super::problem::Problem;
use super::slot::{SlotId, undecodable};
use super::term::{Sort, Term};
use crate::view::Types;

/// A value that OLD is thought to accept and NEW to refuse.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// How many steps above the place of the change the value lies.
    pub up: usize,
    pub value: Sketch,
    /// The value that it replaces, where it takes an update.
    pub old: Option<Sketch>,
}

/// A value of which some parts are left open.
#[derive(Clone, Debug, PartialEq)]
pub enum Sketch {
    Any,
    Exactly(Value),
    /// A field without a sketch is absent.
    Object {
        fields: BTreeMap<String, Option<Sketch>>,
        size: Option<usize>,
    },
    List {
        items: BTreeMap<usize, Sketch>,
        size: usize,
    },
}

impl From<Value> for Hint {
    fn from(value: Value) -> Self {
        Self { up: 0, value: Sketch::Exactly(value), old: None }
    }
}

impl Problem<'_> {
    pub(super) fn sketch(&self, id: SlotId) -> Sketch {
        let (slot, circuit) = (self.slot(id), &self.circuit);
        let written = |id: SlotId| circuit.holds(self.slot(id).is_written).then(|| self.sketch(id));
        let size = slot.size.as_ref().map(|size| circuit.value(size) as usize);
        let items = slot.items.iter().flatten();
        match (slot.old.types(), size) {
            _ if circuit.holds(slot.is_null) => Sketch::Exactly(Value::Null),
            _ if slot.is_decodable.is_some_and(|bit| !circuit.holds(bit)) => {
                Sketch::Exactly(undecodable(&slot.old).into())
            }
            (Types::ARRAY, None) => Sketch::Any,
            (Types::ARRAY, Some(size)) => {
                let items = items.map(|(_, item)| *item).enumerate().chain(slot.indexed.clone());
                Sketch::List { items: items.filter_map(|(index, item)| Some((index, written(item)?))).collect(), size }
            }
            (Types::OBJECT, _) => {
                let keyed =
                    items.filter_map(|(key, item)| Some((self.texts.spelling(key.as_ref()?)?, Some(written(*item)?))));
                let named = slot.fields.iter().map(|(name, field)| (name.clone(), written(*field)));
                Sketch::Object { fields: keyed.chain(named).collect(), size }
            }
            _ => {
                let term = slot.scalar.iter().flatten().find(|(is_case, _)| circuit.holds(*is_case));
                term.and_then(|(_, term)| self.scalar_value(term)).map_or(Sketch::Any, Sketch::Exactly)
            }
        }
    }

    fn scalar_value(&self, term: &Term) -> Option<Value> {
        Some(match term {
            Term::Bool(bit) => self.circuit.holds(*bit).into(),
            Term::Text(text) => self.texts.spelling(text)?.into(),
            Term::Ordered(Sort::Int, word) => i64::try_from(self.circuit.value(word)).ok()?.into(),
            Term::Ordered(Sort::Double, word) => {
                let number = self.circuit.value(word);
                let float = f64::from_bits(number.unsigned_abs().try_into().ok()?).copysign(number as f64);
                if float.fract() == 0.0 && float.abs() < 1e15 { (float as i64).into() } else { float.into() }
            }
            _ => return None,
        })
    }
}
