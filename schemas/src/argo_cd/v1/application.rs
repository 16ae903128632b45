//! The Application of 2019: what to deploy, where, and by which policy.

use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use super::operation::Operation;
use super::source::Source;
use super::status::ApplicationStatus;
use crate::argo_cd::application::Info;

/// A set of manifests kept in sync with a cluster.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "argoproj.io", version = "v1alpha1", short_names = ["app", "apps"], until = "v1.1.0")]
#[crd(labels = {"app.kubernetes.io/name": "applications.argoproj.io", "app.kubernetes.io/part-of": "argocd"})]
pub struct Application {
    #[serde(default)]
    pub metadata: ObjectMeta,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<ApplicationSpec>,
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
    pub source: Source,
    pub destination: Destination,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_policy: Option<SyncPolicy>,
    /// Fields that may differ from the source without making the application out of sync.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore_differences: Vec<IgnoredDifference>,
    /// Facts to show with the application.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub info: Vec<Info>,
}

/// A cluster and a namespace in it.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Destination {
    /// The address of the cluster's API.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The namespace for manifests that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// When syncs start.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SyncPolicy {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automated: Option<AutomatedSync>,
}

/// Makes the controller sync without being asked.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct AutomatedSync {
    /// Delete live resources that the source no longer has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prune: Option<bool>,
}

/// Fields of some resources that comparing leaves out.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IgnoredDifference {
    /// The resources' API group. Empty is the core group.
    pub group: String,
    /// The resources' kind.
    pub kind: String,
    /// Only resources of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Only resources in this namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The fields, as JSON pointers.
    pub json_pointers: Vec<String>,
}
