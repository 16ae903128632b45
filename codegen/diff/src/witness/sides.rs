//! OLD and NEW, ready to judge resources.

use crdsmith_model::{Definition, Schema, Version};
use crdsmith_server::Kubernetes;
use crdsmith_server::validate::Validator;
use foldhash::HashMap;

use super::blame::Scene;
use crate::sample::root_of;

pub struct Sides<'a> {
    pub old: Validator<'a>,
    pub new: Validator<'a>,
    /// Those that OLD serves, by the names of the CRD and the version.
    versions: HashMap<(&'a str, &'a str), Versions<'a>>,
}

/// One version of a CRD on both sides.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub definition: &'a Definition,
    pub old: &'a Version,
    pub new: Option<&'a Version>,
    /// NEW's storage version, unless a webhook converts to it.
    pub storage: Option<&'a Version>,
}

impl<'a> Sides<'a> {
    pub fn new(old: Vec<&'a Definition>, new: Vec<&'a Definition>, target: Kubernetes) -> Self {
        let (mut newer, mut storages) = (HashMap::default(), HashMap::default());
        for &definition in &new {
            newer.extend(definition.spec.versions.iter().map(|version| ((definition.name(), &*version.name), version)));
            storages.extend(
                definition.storage_version().filter(|_| !definition.has_webhook()).map(|it| (definition.name(), it)),
            );
        }
        let mut versions = HashMap::default();
        for &definition in &old {
            let storage = storages.get(definition.name()).copied();
            for version in definition.spec.versions.iter().filter(|version| version.served) {
                let key = (definition.name(), &*version.name);
                versions.insert(key, Versions { definition, old: version, new: newer.get(&key).copied(), storage });
            }
        }
        Self { old: Validator::for_kubernetes(old, target), new: Validator::for_kubernetes(new, target), versions }
    }

    pub fn get(&self, crd: &str, version: &str) -> Option<Versions<'a>> {
        self.versions.get(&(crd, version)).copied()
    }

    /// The versions of a CRD that OLD serves, in its order.
    pub fn served(&self, definition: &'a Definition) -> impl Iterator<Item = Versions<'a>> {
        definition.spec.versions.iter().filter_map(|version| self.get(definition.name(), &version.name))
    }
}

impl<'a> Versions<'a> {
    pub fn old_root(&self) -> &'a Schema {
        root_of(self.old)
    }

    /// OLD's, where NEW lacks the version.
    pub fn new_root(&self) -> &'a Schema {
        root_of(self.new.unwrap_or(self.old))
    }

    pub fn scene(&self) -> Scene<'a> {
        Scene {
            crd: self.definition.name(),
            version: &self.old.name,
            storage: self.storage.map(|version| &*version.name),
        }
    }
}
