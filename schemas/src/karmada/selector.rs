//! Conditions on the labels and fields of resources and clusters.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

/// Conditions on labels, all of which must hold.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LabelSelector {
    /// Labels that must have exactly these values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub match_labels: BTreeMap<String, String>,
    /// Other conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

/// Conditions on fields, all of which must hold.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldSelector {
    /// The conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

/// A condition on one label or field.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Requirement {
    /// The label or field.
    pub key: String,
    /// How it is tested, such as `In` or `Exists`.
    pub operator: String,
    /// What it is compared with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}
