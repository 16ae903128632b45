//! What the controller reports.

use crdsmith::Schema;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use super::CONDITION_TYPE;

/// The result of the last round of checks.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MachineHealthCheckStatus {
    /// Whether remediation is allowed, and whether the check is paused.
    #[crd(max_items = 32, list_type = "map", list_map_keys = ["type"])]
    #[crd(was("v1beta1", at = "v1beta2/conditions"))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// How many machines the selector finds.
    #[crd(minimum = 0)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_machines: Option<i32>,
    /// How many of them pass.
    #[crd(minimum = 0)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_healthy: Option<i32>,
    /// How many more may fail before remediation stops.
    #[crd(minimum = 0)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remediations_allowed: Option<i32>,
    /// The generation of the spec that this is about.
    #[crd(when(since_version = "v1beta2", minimum = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// The names of the machines.
    #[crd(max_items = 10000, items(min_length = 1, max_length = 253))]
    #[crd(when(since_version = "v1beta2", list_type = "atomic"))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    #[crd(added_in("v1beta2"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<DeprecatedStatus>,
}

/// What is reported only for the clients of earlier versions.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct DeprecatedStatus {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v1beta1: Option<V1Beta1Status>,
}

/// What goes when v1beta1 does.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct V1Beta1Status {
    /// The conditions in Cluster API's own, earlier form.
    #[crd(was("v1beta1", at = "/status/conditions"))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<GradedCondition>,
}

/// One fact about the resource, in the form that Kubernetes recommends.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// Which fact.
    #[crd(max_length = 316, pattern = CONDITION_TYPE)]
    pub r#type: String,
    pub status: ConditionStatus,
    /// Why, as one word for programs.
    #[crd(min_length = 1, max_length = 1024, pattern = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$")]
    pub reason: String,
    /// Why, for people.
    #[crd(max_length = 32768)]
    pub message: String,
    /// When the status last changed.
    pub last_transition_time: Time,
    /// The generation of the spec that this is about.
    #[crd(minimum = 0)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// Whether a condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
pub enum ConditionStatus {
    True,
    False,
    Unknown,
}

/// One fact about the resource, and how bad it is.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GradedCondition {
    /// Which fact.
    #[crd(min_length = 1, max_length = 256)]
    pub r#type: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// `Error`, `Warning` or `Info`, where the status is `False`.
    #[crd(max_length = 32)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    /// Why, as one word for programs.
    #[crd(min_length = 1, max_length = 256)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Why, for people.
    #[crd(min_length = 1, max_length = 10240)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// When the status last changed.
    pub last_transition_time: Time,
}
