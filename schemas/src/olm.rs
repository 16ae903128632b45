//! The Subscription of the Operator Lifecycle Manager.

use crdsmith::{Crd, Project, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The one release of OLM that is modelled.
pub fn project() -> Project {
    Project::new("olm").releases(["0.7.4"]).crd::<Subscription>()
}

/// Installs an operator from a catalog, and keeps it up to date.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "operators.coreos.com", version = "v1alpha1", categories = ["all", "olm"], status_subresource)]
#[crd(column(name = "Package", path = ".spec.name", description = "Which operator is followed"))]
#[crd(column(name = "Source", path = ".spec.source", description = "Which catalog offers it"))]
#[crd(column(name = "Channel", path = ".spec.channel", description = "Which line of releases is followed"))]
pub struct Subscription {
    #[serde(default)]
    pub metadata: ObjectMeta,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<SubscriptionSpec>,
    /// Whatever OLM reports. This release gives it no schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Map<String, Value>>,
}

/// Which operator to follow.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionSpec {
    /// The operator's package.
    pub name: String,
    /// The CatalogSource that offers it.
    pub source: String,
    /// The namespace of that CatalogSource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_namespace: Option<String>,
    /// The line of releases to follow, such as `stable`. The package's default if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// The version to install first, instead of the channel's newest.
    #[serde(rename = "startingCSV", skip_serializing_if = "Option::is_none")]
    pub starting_csv: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub install_plan_approval: Option<Approval>,
}

/// Whether an installation or upgrade waits for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
pub enum Approval {
    Manual,
    Automatic,
}
