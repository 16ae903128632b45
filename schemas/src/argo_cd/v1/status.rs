//! What the controller knew about an application in 2019. The schema of that time gave timestamps no type.

use crdsmith::Schema;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use super::application::Destination;
use super::operation::OperationState;
use super::source::Source;
use crate::argo_cd::status::{Health, Summary};

/// The application as the controller last saw it.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationStatus {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncStatus>,
    /// The health of the least healthy resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<Health>,
    /// Errors and warnings that hold now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ApplicationCondition>,
    /// The resources that belong to the application.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ResourceStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation_state: Option<OperationState>,
    /// Past deployments, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Deployment>,
    /// The tool that renders the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_type: Option<String>,
    /// When the cluster was last compared with a freshly fetched source.
    #[crd(schemaless)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reconciled_at: Option<Time>,
    /// When the cluster was last looked at.
    #[crd(schemaless)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_at: Option<Time>,
}

/// Whether the cluster matches the source.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// `Synced`, `OutOfSync` or `Unknown`.
    pub status: String,
    /// The revision that was compared.
    #[crd(when(until = "v1.1.0-rc1", required))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    #[crd(when(until = "v1.1.0-rc1", required))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared_to: Option<Comparison>,
}

/// The parts of the spec that the last comparison used.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Comparison {
    pub source: Source,
    pub destination: Destination,
}

/// Something about the application that needs attention.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct ApplicationCondition {
    /// The sort of trouble, such as `ComparisonError`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The particulars.
    pub message: String,
}

/// The state of one managed resource.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct ResourceStatus {
    /// Its API group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its API version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Its namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether it matches the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<Health>,
    /// Set if it is a hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<bool>,
}

/// One finished sync, which can be rolled back to.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deployment {
    /// Counts up with each deployment.
    pub id: i64,
    /// The revision that was deployed.
    pub revision: String,
    /// The source as it was then.
    #[crd(when(until = "v1.1.0-rc1", required))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// When the sync ended.
    #[crd(schemaless)]
    pub deployed_at: Time,
}
