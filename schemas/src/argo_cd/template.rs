//! The application that a set fills in.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

use super::application::ApplicationSpec;

/// An application with placeholders. A generator's own template overrides the set's, field by field.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Template {
    pub metadata: TemplateMetadata,
    pub spec: ApplicationSpec,
}

/// The metadata that each application gets.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct TemplateMetadata {
    /// Must come out different for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the Application object lives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Its annotations.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    /// Its finalizers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub finalizers: Vec<String>,
}
