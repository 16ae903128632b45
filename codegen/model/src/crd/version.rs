//! One API version of a CRD.

use serde_json::{Map, Value};

use super::extras::Extras;
use super::notation::Notation;
use super::schema::{Schema, Type};
use crate::Origin;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    pub origin: Origin,
    pub name: String,
    pub served: bool,
    pub storage: bool,
    pub deprecated: bool,
    pub deprecation_warning: Option<String>,
    pub schema: Option<VersionSchema>,
    pub subresources: Option<Subresources>,
    /// The `additionalPrinterColumns`.
    pub columns: Vec<Column>,
    pub selectable_fields: Vec<SelectableField>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VersionSchema {
    pub origin: Origin,
    /// The `openAPIV3Schema`.
    pub root: Option<Schema>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subresources {
    pub origin: Origin,
    /// An empty object turns the subresource on.
    pub status: Option<Map<String, Value>>,
    pub scale: Option<Scale>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scale {
    pub origin: Origin,
    pub spec_replicas_path: String,
    pub status_replicas_path: String,
    pub label_selector_path: Option<String>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub origin: Origin,
    pub name: String,
    pub ty: String,
    pub format: Option<String>,
    pub description: Option<String>,
    pub priority: Option<i64>,
    pub json_path: String,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectableField {
    pub origin: Origin,
    pub json_path: String,
    pub extras: Extras,
}

impl Column {
    /// The `type` that suits the field which the column shows.
    pub fn fitting_type(&self, root: &Schema) -> &'static str {
        match (self.json_path.as_str(), Notation::Column.path(&self.json_path).and_then(|path| root.at(&path))) {
            (".metadata.creationTimestamp" | ".metadata.deletionTimestamp", _) => "date",
            (".metadata.generation", _) => "integer",
            (_, Some(field)) if field.format.as_deref() == Some("date-time") => "date",
            (_, Some(Schema { ty: Some(ty @ (Type::Integer | Type::Number | Type::Boolean)), .. })) => ty.as_str(),
            _ => "string",
        }
    }
}

impl Version {
    pub fn root(&self) -> Option<&Schema> {
        self.schema.as_ref()?.root.as_ref()
    }

    pub fn root_mut(&mut self) -> Option<&mut Schema> {
        self.schema.as_mut()?.root.as_mut()
    }

    pub fn set_root(&mut self, root: Schema) {
        self.schema.get_or_insert_default().root = Some(root);
    }

    pub fn has_status_subresource(&self) -> bool {
        self.subresources.as_ref().is_some_and(|subresources| subresources.status.is_some())
    }

    pub fn scale(&self) -> Option<&Scale> {
        self.subresources.as_ref()?.scale.as_ref()
    }

    /// Kubernetes' order of preference: stable, beta, alpha, each by number. Other names have none.
    pub fn priority(&self) -> Option<(Stability, u64, u64)> {
        Self::priority_of(&self.name)
    }

    fn priority_of(name: &str) -> Option<(Stability, u64, u64)> {
        let name = name.strip_prefix('v')?;
        let (stability, (major, minor)) = match (name.split_once("alpha"), name.split_once("beta")) {
            (Some(numbers), _) => (Stability::Alpha, numbers),
            (None, Some(numbers)) => (Stability::Beta, numbers),
            (None, None) => (Stability::Stable, (name, "0")),
        };
        Some((stability, major.parse().ok()?, minor.parse().ok()?))
    }
}

/// What a version's name promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stability {
    Alpha,
    Beta,
    Stable,
}

impl Stability {
    pub fn of(version: &str) -> Option<Self> {
        Version::priority_of(version).map(|(stability, ..)| stability)
    }
}
