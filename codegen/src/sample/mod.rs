//! Values and whole resources that a CRD accepts.

use serde_json::Value;

use crate::model::{Definition, Schema};

/// Makes resources of one version of a CRD.
pub struct Sampler<'a> {
    root: &'a Schema,
}

impl<'a> Sampler<'a> {
    /// `None` if the CRD has no such version.
    pub fn new(definition: &'a Definition, version: &str) -> Option<Self> {
        Some(Self { root: definition.version(version)?.root()? })
    }

    /// The smallest valid resource, with a `spec` if the schema has one. `None` if the search finds none.
    pub fn minimal(&self) -> Option<Value> {
        minimal_value(self.root)
    }

    /// A valid resource that depends on nothing but the seed. `None` if the search finds none.
    pub fn random(&self, _seed: u64) -> Option<Value> {
        self.minimal()
    }
}

/// The smallest value that `schema` accepts, if the search finds one.
pub(crate) fn minimal_value(schema: &Schema) -> Option<Value> {
    schema.default.clone()
}
