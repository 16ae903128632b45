//! The values of a resource that OLD stores. Each is made when something first reads it.

use std::collections::BTreeMap;

use crdsmith_model::{ListType, Schema, Type};
use crdsmith_server::cel;

use super::circuit::{Bit, FALSE, TRUE, Wish};
use super::problem::{Problem, sizes};
use super::term::{Cases, Item, Items, Sort, Term};
use super::text::Text;
use super::word::{INTEGERS, Word};
use crate::view::{Rest, Types, View};

/// How many items of a list or a map are spelt out. Three show a rule that compares one item with two others.
pub(super) const KNOWN_ITEMS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct SlotId(pub usize);

/// Whose defaults and types apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    New,
}

pub(super) struct Slot<'a> {
    pub old: View<'a>,
    pub new: Option<View<'a>>,
    /// Whether its holder has it. A default that both sides have counts as written.
    pub is_written: Bit,
    pub is_null: Bit,
    /// Whether the resource has it, and not as a null.
    pub exists: Bit,
    pub runs_rules: bool,
    /// Its holder and its name there.
    pub field_of: Option<(SlotId, String)>,
    /// Its value as JSON has it, and whether CEL can decode that.
    pub scalar: Option<Cases>,
    pub is_decodable: Option<Bit>,
    pub size: Option<Word>,
    pub fields: BTreeMap<String, SlotId>,
    pub items: Option<Vec<(Option<Text>, SlotId)>>,
    /// The items that a rule reads by their index, where they are none of `items`.
    pub indexed: BTreeMap<usize, SlotId>,
    /// Who has chosen how many of the items.
    pub choosers: BTreeMap<Chooser, usize>,
}

/// The known items of a list can be any of its items, so whoever needs an example may take some to be that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chooser {
    /// The item that the question is about comes first, wherever it is in the list.
    Question,
    Index(usize),
    /// A loop or a branch, by its address.
    Loop(usize),
}

impl<'a> Problem<'a> {
    pub fn slot(&self, id: SlotId) -> &Slot<'a> {
        &self.slots[id.0]
    }

    pub fn add_slot(
        &mut self,
        holder: Option<SlotId>,
        old: View<'a>,
        new: Option<View<'a>>,
        is_written: Bit,
    ) -> SlotId {
        let is_null = if old.nullable && old.allowed.is_empty() { self.circuit.fresh() } else { FALSE };
        self.circuit.wish(Wish::Absent, !is_null);
        let holder = holder.map(|holder| &self.slots[holder.0]);
        let exists = self.circuit.all([holder.map_or(TRUE, |holder| holder.exists), is_written, !is_null]);
        let runs_rules = holder.is_none_or(|holder| holder.runs_rules) && cel::has_type(&old);
        let (field_of, scalar, is_decodable, size, fields, items, indexed, choosers) = Default::default();
        #[rustfmt::skip]
        self.slots.push(Slot {
            old, new, is_written, is_null, exists, runs_rules, field_of, scalar, is_decodable, size, fields, items,
            indexed, choosers,
        });
        SlotId(self.slots.len() - 1)
    }

    /// `None` for a field that OLD never stores.
    pub fn field(&mut self, holder: SlotId, name: &str) -> Option<SlotId> {
        let slot = self.slot(holder);
        if let Some(&known) = slot.fields.get(name) {
            return Some(known);
        }
        let (old, new) = (slot.old.holder(name)?, slot.new.and_then(|new| new.holder(name)));
        let is_certain = match [Side::Old, Side::New].map(|side| slot.defaulted(name, side).map(|it| &it.default)) {
            [None, _] => slot.old.demands(name),
            [before, after] => before == after,
        };
        let is_written = if is_certain { TRUE } else { self.circuit.fresh() };
        self.circuit.wish(Wish::Absent, !is_written);
        let field = self.add_slot(Some(holder), old, new, is_written);
        self.slots[field.0].field_of = Some((holder, name.to_owned()));
        self.slots[holder.0].fields.insert(name.to_owned(), field);
        Some(field)
    }

    /// Whether CEL finds a field or a key, and its value if it does.
    pub fn entry(&mut self, holder: SlotId, name: &str, side: Side) -> (Bit, Cases) {
        let slot = self.slot(holder);
        let (default, is_map) = (slot.defaulted(name, side), slot.old.values().is_some());
        let field = self.field(holder, name);
        let is_written = field.map_or(FALSE, |field| self.slot(field).is_written);
        let is_hidden = field.filter(|_| !is_map).map_or(FALSE, |field| self.slot(field).is_null);
        let is_found = self.circuit.all([is_written, !is_hidden]);
        let written = field.map(|field| self.read(field, side)).unwrap_or_default();
        let mut cases = self.circuit.guarded(is_found, written);
        let Some((node, default)) =
            default.filter(|_| is_written != TRUE).and_then(|it| Some((it, it.default.as_ref()?)))
        else {
            return (is_found, cases);
        };
        let term = Term::of_scalar(default, node.ty == Some(Type::Number)).filter(|_| decoded(node).is_none());
        let value = term.map_or_else(|| self.unknown(&format!("default {default}"), &[]), Term::certain);
        cases.extend(self.circuit.guarded(!is_written, value));
        (self.circuit.any([is_found, !is_written]), self.circuit.merged(cases))
    }

    /// The value as CEL sees it.
    pub fn read(&mut self, id: SlotId, side: Side) -> Cases {
        let &Slot { old, new, is_null, .. } = self.slot(id);
        let cel_type = |view: View| (view.types(), decoded(&view), view.values().is_some());
        let itself = [Term::Compound(id).certain()];
        let value = match (old.types(), decoded(&old)) {
            _ if side == Side::New && new.map(cel_type) != Some(cel_type(old)) => self.unknown("retyped", &itself),
            (Types::ALL, _) => self.unknown("untyped", &itself),
            (Types::OBJECT | Types::ARRAY, _) => Term::Compound(id).certain(),
            (_, Some(sort)) => {
                // The format admits a few strings that the server's CEL cannot decode.
                let is_decodable = self
                    .slot(id)
                    .is_decodable
                    .unwrap_or_else(|| if undecodable(&old).is_some() { self.circuit.fresh() } else { TRUE });
                self.circuit.wish(Wish::Concrete, is_decodable);
                self.slots[id.0].is_decodable = Some(is_decodable);
                vec![(is_decodable, Term::Ordered(sort, self.unknown_word("decoded", &itself, INTEGERS)))]
            }
            (_, None) => self.scalar(id),
        };
        let mut cases = self.circuit.guarded(!is_null, value);
        cases.extend((is_null != FALSE).then_some((is_null, Term::Null)));
        cases
    }

    /// Nothing, unless the node is a boolean, a number, a string or an int-or-string.
    pub fn scalar(&mut self, id: SlotId) -> Cases {
        let &Slot { old, exists, ref scalar, .. } = self.slot(id);
        if let Some(known) = scalar {
            return known.clone();
        }
        let cases = match old.types() {
            Types::BOOLEAN => Term::Bool(self.circuit.fresh()).certain(),
            Types::INTEGER => self.integer(&old).certain(),
            Types::NUMBER => self.double().certain(),
            Types::STRING => Term::Text(self.texts.variable(&mut self.circuit, exists, Some(old.schema))).certain(),
            _ if old.int_or_string => {
                let is_text = self.circuit.fresh();
                let exists = self.circuit.all([exists, is_text]);
                let text = self.texts.variable(&mut self.circuit, exists, Some(old.schema));
                vec![(!is_text, self.integer(&Schema::default())), (is_text, Term::Text(text))]
            }
            _ => Vec::new(),
        };
        self.slots[id.0].scalar = Some(cases.clone());
        let is_valid = self.meets_enum_and_bounds(id, &old);
        self.circuit.require([!exists, is_valid]);
        cases
    }

    fn integer(&mut self, node: &Schema) -> Term {
        let bound = |bound: &Option<serde_json::Number>| bound.as_ref()?.as_i64().filter(|it| it.abs_diff(0) < 1 << 53);
        let range =
            (bound(&node.minimum).map_or(INTEGERS.0, i128::from), bound(&node.maximum).map_or(INTEGERS.1, i128::from));
        let word = self.circuit.word(if range.0 <= range.1 { range } else { INTEGERS });
        self.circuit.wish_near_zero(&word);
        Term::Ordered(Sort::Int, word)
    }

    fn double(&mut self) -> Term {
        let span = |least, most| [least, most].map(|end| Word::of_float(end).constant().unwrap_or_default()).into();
        let word = self.circuit.word(span(f64::MIN, f64::MAX));
        for (least, most) in [(0.0625, 1e9), (-1e9, -0.0625)] {
            let usual = [self.circuit.within(&word, span(least, most)), self.circuit.equal(&word, &Word::of(0))];
            let is_usual = self.circuit.any(usual);
            self.circuit.wish(Wish::Small, is_usual);
        }
        // The bits of the fraction, least first, and then those that make it large.
        (0..52).chain((52..62).rev()).for_each(|index| self.circuit.wish(Wish::Small, !word.bit(index)));
        Term::Ordered(Sort::Double, word)
    }

    /// The number of items or fields.
    pub fn size(&mut self, id: SlotId) -> Word {
        let Slot { old, size, .. } = &mut self.slots[id.0];
        let new = || {
            let size = self.circuit.word(match old.types() {
                Types::ARRAY => sizes(old.min_items, old.max_items),
                _ => sizes(old.min_properties, old.max_properties),
            });
            self.circuit.wish_near_zero(&size);
            size
        };
        size.get_or_insert_with(new).clone()
    }

    pub fn has_more_than(&mut self, id: SlotId, count: usize) -> Bit {
        let size = self.size(id);
        self.circuit.less(&Word::of(count as i128), &size)
    }

    /// The known items of a list or a map, with their keys. No two are the same item.
    pub fn item_slots(&mut self, id: SlotId) -> Vec<(Option<Text>, SlotId)> {
        if let Some(known) = &self.slot(id).items {
            return known.clone();
        }
        let is_list = self.slot(id).old.types() == Types::ARRAY;
        let mut items: Vec<(Option<Text>, SlotId)> = Vec::new();
        for index in 0..KNOWN_ITEMS {
            let Some(item) = self.add_item(id, index) else { break };
            let exists = self.circuit.all([self.slot(id).exists, self.slot(item).is_written]);
            let key = (!is_list).then(|| self.texts.variable(&mut self.circuit, exists, None));
            for (other_key, other) in &items {
                let is_repeat = match key.as_ref().zip(other_key.as_ref()) {
                    Some((a, b)) => self.texts.equal(&mut self.circuit, a, b),
                    None => self.is_duplicate(id, item, *other),
                };
                self.circuit.require([!exists, !is_repeat]);
            }
            items.push((key, item));
        }
        let has_more = self.has_more_than(id, KNOWN_ITEMS);
        self.circuit.wish(Wish::Concrete, !has_more);
        self.doubts.push(has_more);
        self.slots[id.0].items = Some(items.clone());
        items
    }

    /// `None` if there can be no such item.
    pub fn add_item(&mut self, id: SlotId, index: usize) -> Option<SlotId> {
        let element =
            |view: View<'a>| if view.types() == Types::ARRAY { Some(view.item()) } else { view.rest().view() };
        let (old, new) = (element(self.slot(id).old)?, self.slot(id).new.and_then(element));
        let is_written = self.has_more_than(id, index);
        (is_written != FALSE).then(|| self.add_slot(Some(id), old, new, is_written))
    }

    /// Whether the first two items may be one to NEW. `None` if there are never two.
    pub fn may_repeat(&mut self, list: SlotId) -> Option<Bit> {
        self.choose_items(list, Chooser::Question, 2);
        let [(_, a), (_, b), ..] = self.item_slots(list)[..] else { return None };
        let keys = self.slot(list).new.map(|new| &new.schema.list_map_keys[..]).unwrap_or_default();
        let mut parts = vec![self.slot(b).is_written];
        if keys.is_empty() {
            let [a, b] = [a, b].map(|item| self.read(item, Side::New));
            parts.push(!self.equal_on(&a, &b, Side::New).no);
        }
        for key in keys {
            let [a, b] = [a, b].map(|item| self.entry(item, key, Side::New).1);
            parts.push(!self.equal_on(&a, &b, Side::New).no);
        }
        Some(self.circuit.all(parts))
    }

    /// Whether two items are surely one to OLD.
    fn is_duplicate(&mut self, list: SlotId, a: SlotId, b: SlotId) -> Bit {
        let node = self.slot(list).old;
        let keys: Option<Vec<_>> = match node.list_type {
            Some(ListType::Set) => Some(vec![(a, b)]),
            Some(ListType::Map) => {
                node.list_map_keys.iter().map(|key| self.field(a, key).zip(self.field(b, key))).collect()
            }
            Some(ListType::Atomic) | None => None,
        };
        let is_same = |(a, b)| {
            let [first, second] = [a, b].map(|key| self.scalar(key));
            let is_equal = self.equal_cases(&first, &second).yes;
            let is_exact = self.slot(a).old.types() != Types::NUMBER;
            self.circuit.all([self.slot(a).exists, self.slot(b).exists, is_equal, is_exact.into()])
        };
        let same: Vec<_> = keys.into_iter().flatten().map(is_same).collect();
        if same.is_empty() { FALSE } else { self.circuit.all(same) }
    }

    pub fn items(&mut self, id: SlotId, side: Side) -> Items {
        let slots = self.item_slots(id);
        let item = |(key, item)| Item { exists: self.slot(item).is_written, key, value: self.read(item, side) };
        let known: Vec<_> = slots.into_iter().map(item).collect();
        Items { has_more: self.has_more_than(id, known.len()), known, origin: Some(id) }
    }

    /// How many of the known items, up to `most`, are still free to be the chooser's examples.
    pub fn choose_items(&mut self, id: SlotId, chooser: Chooser, most: usize) -> usize {
        let choosers = &mut self.slots[id.0].choosers;
        let left = KNOWN_ITEMS - choosers.values().sum::<usize>();
        *choosers.entry(chooser).or_insert(most.min(left))
    }

    /// The item of a list at this index, unless no list is that long.
    pub fn item_at(&mut self, id: SlotId, index: usize) -> Option<SlotId> {
        let is_in_order = index < KNOWN_ITEMS && !self.slot(id).choosers.contains_key(&Chooser::Question);
        if is_in_order && self.choose_items(id, Chooser::Index(index), 1) == 1 {
            return self.item_slots(id).get(index).map(|&(_, item)| item);
        }
        let item = self.slot(id).indexed.get(&index).copied().or_else(|| self.add_item(id, index))?;
        self.doubts.push(self.slot(item).is_written);
        self.slots[id.0].indexed.insert(index, item);
        Some(item)
    }
}

impl<'a> Slot<'a> {
    /// The node of a field, if it has a default.
    pub fn defaulted(&self, name: &str, side: Side) -> Option<&'a Schema> {
        let holder = if side == Side::Old { self.old } else { self.new? };
        holder.defaulted(name)
    }

    /// Whether it is an object that has no fields but those that it declares.
    pub fn is_closed(&self) -> bool {
        self.old.types() == Types::OBJECT
            && matches!(self.old.rest(), Rest::Pruned | Rest::Refused)
            && !self.old.implies_required("kind")
    }
}

/// What CEL makes of a string of the node's format, if that is no string.
pub(super) fn decoded(node: &Schema) -> Option<Sort> {
    match node.format.as_deref().filter(|_| node.ty == Some(Type::String) && !node.int_or_string)? {
        "byte" => Some(Sort::Bytes),
        "duration" => Some(Sort::Duration),
        "date" | "date-time" => Some(Sort::Timestamp),
        _ => None,
    }
}

/// A string of the node's format that is an error to CEL, even in `has()`.
pub(super) fn undecodable(node: &Schema) -> Option<&'static str> {
    match node.format.as_deref()? {
        "byte" => Some("ab+/"),
        "date-time" => Some("2024-01-01t00:00:00z"),
        _ => None,
    }
}
