//! Requests to sync an application, and how they turn out.

use crdsmith::Schema;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use super::application::{Info, NamespaceMetadata};
use super::source::Source;

/// A piece of work on an application.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncOperation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initiated_by: Option<Initiator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    /// Facts to record with the operation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub info: Vec<Info>,
}

/// Who asked for an operation.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Initiator {
    /// The person, if it was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// Set if the controller began it by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automated: Option<bool>,
}

/// What to do when a sync fails.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Retry {
    /// How many more times to try. A negative number never gives up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff: Option<Backoff>,
}

/// How long to wait between tries.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backoff {
    /// The first wait, such as `5s`. A bare number counts seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<String>,
    /// Each wait is this many times the one before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factor: Option<i64>,
    /// The longest wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_duration: Option<String>,
}

/// A request to make the cluster match the source.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncOperation {
    /// Deploy this revision instead of the spec's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The same, with one revision for each of several sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<String>,
    /// Deploy this source instead of the spec's, as a rollback does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The same, for several sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// Deploy these manifests instead of any source.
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
    /// Settings of the form `Key=value`, for this sync alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sync_options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_strategy: Option<SyncStrategy>,
    /// How many syncs in a row have been started to undo changes in the cluster.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_heal_attempts_count: Option<i64>,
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
    /// Its namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// Whether a sync runs hooks. By default it does.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SyncStrategy {
    /// Apply the manifests and run no hooks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply: Option<ApplyOptions>,
    /// Run the hooks around applying the manifests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<ApplyOptions>,
}

/// How manifests are applied.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct ApplyOptions {
    /// Delete and recreate a resource that cannot be patched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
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
    pub started_at: Time,
    /// When it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished_at: Option<Time>,
    /// How many tries have followed the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_count: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_result: Option<SyncResult>,
}

/// What a sync deployed.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncResult {
    /// The revision that was deployed.
    pub revision: String,
    /// The same, for each of several sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<String>,
    /// The source as it was for this sync.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The same, for several sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// What happened to each resource.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ResourceResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_namespace_metadata: Option<NamespaceMetadata>,
}

/// What a sync did with one resource or hook.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceResult {
    /// Its API group.
    pub group: String,
    /// Its API version.
    pub version: String,
    /// Its kind.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// Whether it was applied, pruned, skipped or refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// What the cluster answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The stage of the sync that handled it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_phase: Option<String>,
    /// For a hook, the stage that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_type: Option<String>,
    /// How far it has got.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_phase: Option<String>,
}
