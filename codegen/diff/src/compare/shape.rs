//! Hashes what a schema means, apart from its wording.

use std::hash::{BuildHasher, Hash, Hasher};

use crdsmith_model::{Additional, Schema};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde_json::Number;

/// Remembers nodes by address, so it must not outlive the schemas that it has seen.
#[derive(Default)]
pub(super) struct Shapes(HashMap<*const Schema, u64>);

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Shapes {
    pub fn of(&mut self, schema: &Schema) -> u64 {
        let address = std::ptr::from_ref(schema);
        if let Some(&shape) = self.0.get(&address) {
            return shape;
        }
        let shape = self.compute(schema);
        self.0.insert(address, shape);
        shape
    }

    fn compute(&mut self, schema: &Schema) -> u64 {
        #[rustfmt::skip]
        let Schema {
            origin: _, title: _, description: _, example: _, external_docs: _, extras: _,
            ty, format, default, nullable, allowed, int_or_string, preserve_unknown_fields, embedded_resource,
            minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of, min_length, max_length, pattern,
            items, min_items, max_items, unique_items, list_type, list_map_keys,
            properties, required, additional_properties, min_properties, max_properties, map_type,
            all_of, any_of, one_of, not, rules,
        } = schema;
        let hasher = &mut FixedState::default().build_hasher();
        (ty, format, default, nullable, allowed, int_or_string, preserve_unknown_fields, embedded_resource)
            .hash(hasher);
        [minimum, maximum, multiple_of]
            .map(|bound| bound.as_ref().and_then(Number::as_f64).map(f64::to_bits))
            .hash(hasher);
        (exclusive_minimum, exclusive_maximum, min_length, max_length, pattern).hash(hasher);
        (min_items, max_items, unique_items, list_type, list_map_keys, min_properties, max_properties, map_type)
            .hash(hasher);
        required.iter().map(hash).fold(0, u64::wrapping_add).hash(hasher);
        for rule in rules {
            (&rule.rule, rule.optional_old_self).hash(hasher);
        }
        for (name, field) in properties {
            (name, self.of(field)).hash(hasher);
        }
        match additional_properties {
            Some(Additional::Schema(values)) => self.of(values).hash(hasher),
            Some(Additional::Allowed(allowed)) => allowed.hash(hasher),
            None => {}
        }
        [items, not].map(|below| below.as_deref().map(|below| self.of(below))).hash(hasher);
        for branches in [all_of, any_of, one_of] {
            branches.iter().map(|branch| self.of(branch)).fold(0, u64::wrapping_add).hash(hasher);
        }
        hasher.finish()
    }
}
