//! Requests to sync an application of 2019, and how they turn out.

use crdsmith::Schema;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use super::source::Source;
use crate::argo_cd::operation::{ApplyOptions, ResourceResult};

/// A piece of work on an application.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Operation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncOperation>,
}

/// A request to make the cluster match the source.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncOperation {
    /// Deploy this revision instead of the spec's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// Deploy this source instead of the spec's, as a rollback does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Deploy these manifests instead of any source.
    #[crd(since = "v1.1.0")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub manifests: Vec<String>,
    /// Sync only these resources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<SyncTarget>,
    /// Delete live resources that the source no longer has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prune: Option<bool>,
    /// Report what would happen and change nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dry_run: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_strategy: Option<SyncStrategy>,
}

/// One resource of a partial sync.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SyncTarget {
    /// Its API group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its kind.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// Whether a sync runs hooks. By default it does.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SyncStrategy {
    /// Apply the manifests and run no hooks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply: Option<ApplyOptions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<HookOptions>,
}

/// Run the hooks around applying the manifests.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct HookOptions {
    #[serde(rename = "SyncStrategyApply", skip_serializing_if = "Option::is_none")]
    pub apply: Option<ApplyOptions>,
}

/// The operation that is running, or else the last one.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OperationState {
    /// What was asked for.
    pub operation: Operation,
    /// `Running`, `Terminating`, `Succeeded`, `Failed` or `Error`.
    pub phase: String,
    /// The latest word on progress or failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// When it began.
    #[crd(schemaless)]
    pub started_at: Time,
    /// When it ended.
    #[crd(schemaless)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_result: Option<SyncResult>,
}

/// What a sync deployed.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SyncResult {
    /// The revision that was deployed.
    pub revision: String,
    /// The source as it was for this sync.
    #[crd(when(until = "v1.1.0-rc1", required))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// What happened to each resource.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ResourceResult>,
}
