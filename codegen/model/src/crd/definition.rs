//! A whole CustomResourceDefinition.

use serde_json::{Map, Value};

use super::conversions::Conversions;
use super::extras::Extras;
use super::version::Version;
use crate::Origin;

/// A CustomResourceDefinition, generated from types or read from a manifest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    pub origin: Origin,
    /// Whether it was read from `apiextensions.k8s.io/v1beta1`. The layout is v1's either way.
    pub legacy: bool,
    pub metadata: Map<String, Value>,
    pub spec: Spec,
    pub status: Option<Value>,
    pub conversions: Conversions,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    pub origin: Origin,
    pub group: String,
    pub names: Names,
    pub scope: Option<Scope>,
    pub versions: Vec<Version>,
    pub conversion: Option<Conversion>,
    /// Turns pruning off for the whole CRD, as v1beta1 does by default.
    pub preserve_unknown_fields: bool,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    pub origin: Origin,
    pub kind: String,
    pub list_kind: Option<String>,
    pub plural: String,
    pub singular: Option<String>,
    pub short_names: Vec<String>,
    pub categories: Vec<String>,
    pub extras: Extras,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversion {
    pub origin: Origin,
    pub strategy: Option<Strategy>,
    pub webhook: Option<Webhook>,
    pub extras: Extras,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    None,
    Webhook,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Webhook {
    pub origin: Origin,
    pub client_config: Option<ClientConfig>,
    pub conversion_review_versions: Vec<String>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClientConfig {
    pub origin: Origin,
    pub url: Option<String>,
    pub service: Option<Service>,
    pub ca_bundle: Option<String>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub origin: Origin,
    pub namespace: String,
    pub name: String,
    pub path: Option<String>,
    pub port: Option<i64>,
    pub extras: Extras,
}

impl Definition {
    /// The `metadata.name`, such as `applications.argoproj.io`.
    pub fn name(&self) -> &str {
        self.metadata.get("name").and_then(Value::as_str).unwrap_or_default()
    }

    pub fn version(&self, name: &str) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.name == name)
    }

    pub fn storage_version(&self) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.storage)
    }

    /// The `status.storedVersions` of a CRD that was read from a cluster.
    pub fn stored_versions(&self) -> impl Iterator<Item = &str> {
        let stored = self.status.as_ref().and_then(|status| status.get("storedVersions")?.as_array());
        stored.into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn has_webhook(&self) -> bool {
        self.spec.conversion.as_ref().is_some_and(|conversion| conversion.strategy == Some(Strategy::Webhook))
    }
}

impl Names {
    /// As the server fills it in.
    pub fn singular_or_default(&self) -> String {
        self.singular.clone().unwrap_or_else(|| self.kind.to_lowercase())
    }

    /// As the server fills it in.
    pub fn list_kind_or_default(&self) -> String {
        self.list_kind.clone().unwrap_or_else(|| format!("{}List", self.kind))
    }
}
