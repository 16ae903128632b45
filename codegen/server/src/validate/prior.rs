//! Pairs the values of an update with those that they replace.

use std::cell::OnceCell;

use crdsmith_model::{ListType, Schema};
use foldhash::HashMap;
use serde_json::Value;

use super::walk::is_compound;
use crate::{Feature, Kubernetes};

/// Where ratcheting applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spared {
    Everything,
    AllButStatus,
    Nothing,
}

impl Spared {
    /// `writes_status` is for a write that goes through the status subresource.
    pub fn by(target: Kubernetes, writes_status: bool) -> Self {
        match (target.has(Feature::Ratcheting), writes_status && !target.has(Feature::StatusRatcheting)) {
            (false, _) => Self::Nothing,
            (true, true) => Self::AllButStatus,
            (true, false) => Self::Everything,
        }
    }

    fn below(self, key: &str) -> Self {
        match self {
            Self::AllButStatus if key == "status" => Self::Nothing,
            Self::AllButStatus => Self::Everything,
            Self::Everything | Self::Nothing => self,
        }
    }
}

/// A value and the one before it. Fields pair by name and the items of a map list by key; other items do not pair.
pub(super) struct Prior<'a> {
    schema: &'a Schema,
    new: &'a Value,
    pub old: &'a Value,
    spared: Spared,
    unchanged: OnceCell<bool>,
}

impl<'a> Prior<'a> {
    pub fn new(schema: &'a Schema, new: &'a Value, old: &'a Value, spared: Spared) -> Self {
        Self { schema, new, old, spared, unchanged: OnceCell::new() }
    }

    pub fn field(&self, key: &str) -> Option<Self> {
        Some(Self::new(self.schema.entry(key)?, self.new.get(key)?, self.old.get(key)?, self.spared.below(key)))
    }

    /// One entry for each new item of a map list, and none for any other list.
    pub fn items(&self) -> Vec<Option<Self>> {
        let (Some(schema), Value::Array(new), Value::Array(old)) = (&self.schema.items, self.new, self.old) else {
            return Vec::new();
        };
        if self.schema.list_type != Some(ListType::Map) {
            return Vec::new();
        }
        // Reversed, so that the first of two items with one key wins.
        let old: HashMap<_, _> = old.iter().rev().filter_map(|item| Some((self.key(item)?, item))).collect();
        new.iter().map(|item| Some(Self::new(schema, item, old.get(&self.key(item)?)?, self.spared))).collect()
    }

    /// The test of ratcheting. A map list may be reordered, and an object with a field
    /// that its schema does not declare always counts as changed.
    pub fn is_unchanged(&self) -> bool {
        let is_unchanged = |prior: Option<Self>| prior.is_some_and(|prior| prior.is_unchanged());
        *self.unchanged.get_or_init(|| match (self.new, self.old) {
            _ if self.spared != Spared::Everything => false,
            (Value::Object(new), Value::Object(old)) => {
                new.len() == old.len() && new.keys().all(|key| is_unchanged(self.field(key)))
            }
            (Value::Array(new), Value::Array(old)) if self.schema.list_type == Some(ListType::Map) => {
                new.len() == old.len() && self.items().into_iter().all(is_unchanged)
            }
            (new, old) => new == old,
        })
    }

    fn key(&self, item: &'a Value) -> Option<Vec<&'a Value>> {
        let scalar = |key| item.get(key).filter(|part| !part.is_null() && !is_compound(part));
        self.schema.list_map_keys.iter().map(scalar).collect()
    }
}

/// The server never spares an error in `apiVersion` or `kind` at the top of what it validates.
pub(super) fn is_type_field(key: &str) -> bool {
    key == "apiVersion" || key == "kind"
}
