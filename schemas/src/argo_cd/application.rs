//! Application: what to deploy, where, and by which policy.

use std::collections::BTreeMap;

use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use super::operation::{Operation, Retry};
use super::source::Source;
use super::status::ApplicationStatus;

/// A set of manifests kept in sync with a cluster.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "argoproj.io", version = "v1alpha1", short_names = ["app", "apps"], since = "v2.12")]
#[crd(labels = {"app.kubernetes.io/name": "applications.argoproj.io", "app.kubernetes.io/part-of": "argocd"})]
#[crd(column(name = "Sync Status", path = ".status.sync.status"))]
#[crd(column(name = "Health Status", path = ".status.health.status"))]
#[crd(column(name = "Revision", path = ".status.sync.revision", priority = 10))]
#[crd(column(name = "Project", path = ".spec.project", priority = 10))]
#[allow(clippy::duplicated_attributes, reason = "two columns have one priority")]
pub struct Application {
    pub metadata: ObjectMeta,
    pub spec: ApplicationSpec,
    /// Work for the controller to start. It clears the field when it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ApplicationStatus>,
}

/// What an application deploys, and how.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationSpec {
    /// The AppProject whose rules apply. Empty means `default`.
    pub project: String,
    pub destination: Destination,
    /// The only source. Ignored when `sources` has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Several sources, whose manifests are deployed together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_policy: Option<SyncPolicy>,
    /// Fields that may differ from the source without making the application out of sync.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore_differences: Vec<IgnoredDifference>,
    /// Facts to show with the application, such as an owner or a dashboard's address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub info: Vec<Info>,
    /// How many past deployments to remember for rollbacks. Ten if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision_history_limit: Option<i64>,
}

/// A cluster and a namespace in it.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Destination {
    /// The address of the cluster's API. Set this or `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The name under which Argo CD knows the cluster. Set this or `server`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The namespace for manifests that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// When syncs start, and how they run.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncPolicy {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automated: Option<AutomatedSync>,
    /// Settings of the form `Key=value`, such as `CreateNamespace=true`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sync_options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_namespace_metadata: Option<NamespaceMetadata>,
}

/// Makes the controller sync without being asked.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AutomatedSync {
    /// Delete live resources that the source no longer has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prune: Option<bool>,
    /// Undo changes that were made directly in the cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_heal: Option<bool>,
    /// Go on even if the source yields no resources at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_empty: Option<bool>,
}

/// Metadata for the namespace that `CreateNamespace=true` makes.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct NamespaceMetadata {
    /// The namespace's labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// The namespace's annotations.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

/// Fields of some resources that comparing leaves out.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IgnoredDifference {
    /// The resources' API group. Empty is the core group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The resources' kind.
    pub kind: String,
    /// Only resources of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Only resources in this namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The fields, as JSON pointers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub json_pointers: Vec<String>,
    /// The fields, as jq paths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jq_path_expressions: Vec<String>,
    /// Field managers, all of whose fields are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub managed_fields_managers: Vec<String>,
}

/// A labelled piece of text.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Info {
    /// The label.
    pub name: String,
    /// The text.
    pub value: String,
}
