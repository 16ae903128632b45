//! PropagationPolicy: which resources go to which clusters.

use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use super::placement::Placement;
use super::selector::LabelSelector;

/// Copies resources from the control plane to member clusters.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "propagationstrategy.karmada.io", version = "v1alpha1")]
pub struct PropagationPolicy {
    #[serde(default)]
    pub metadata: ObjectMeta,
    pub spec: PropagationSpec,
}

/// What is copied, and where to.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PropagationSpec {
    /// The resources: those that any of these picks.
    #[serde(rename = "resourceSelector", default, skip_serializing_if = "Vec::is_empty")]
    pub resource_selectors: Vec<ResourceSelector>,
    /// Also copy what those resources refer to, such as a Deployment's ConfigMaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub association: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
    /// The scheduler that picks the clusters. The built-in one if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduler_name: Option<String>,
}

/// Picks resources of one kind.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceSelector {
    /// Their group and version.
    pub api_version: String,
    /// Their kind.
    pub kind: String,
    /// Only resources with one of these names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Only resources in these namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// No resources in these namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude_namespaces: Vec<String>,
    /// Only resources whose labels match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<LabelSelector>,
}
