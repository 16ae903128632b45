//! The resource, and what its user asks for.

use std::collections::BTreeMap;

use crdsmith::conversion::lens::DurationToSeconds;
use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::{Deserialize, Serialize};

use super::{CONDITION_TYPE, ConditionStatus, MachineHealthCheckStatus};

const GROUP_AND_VERSION: &str =
    r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[a-z]([-a-z0-9]*[a-z0-9])?$";
const DNS_NAME: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";

/// Watches some of a cluster's machines, and has those that fail replaced or repaired.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "cluster.x-k8s.io", version = "v1beta2", storage, status_subresource)]
#[crd(short_names = ["mhc", "mhcs"], categories = ["cluster-api"])]
#[crd(conversion_webhook(service(namespace = "capi-system", name = "capi-webhook-service", path = "/convert")))]
#[crd(column(name = "Cluster", path = ".spec.clusterName", description = "Whose machines are watched"))]
#[crd(column(name = "Replicas", path = ".status.expectedMachines", description = "How many are watched"))]
#[crd(column(name = "Healthy", path = ".status.currentHealthy", description = "How many pass the checks"))]
#[crd(column(name = "Paused", path = r#".status.conditions[?(@.type=="Paused")].status"#, priority = 10))]
#[crd(column(name = "Age", path = ".metadata.creationTimestamp"))]
#[crd(older_version(
    "v1beta1",
    deprecated,
    column(name = "Cluster", path = ".spec.clusterName"),
    column(name = "ExpectedMachines", path = ".status.expectedMachines"),
    column(name = "MaxUnhealthy", path = ".spec.maxUnhealthy"),
    column(name = "CurrentHealthy", path = ".status.currentHealthy"),
    column(name = "Age", path = ".metadata.creationTimestamp"),
))]
#[allow(clippy::duplicated_attributes)]
pub struct MachineHealthCheck {
    #[serde(default)]
    pub metadata: ObjectMeta,
    #[serde(default)]
    #[crd(when(since_version = "v1beta2", required))]
    pub spec: MachineHealthCheckSpec,
    #[crd(when(since_version = "v1beta2", min_properties = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<MachineHealthCheckStatus>,
}

/// Which machines to watch, and for what.
#[derive(Clone, Debug, Default, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MachineHealthCheckSpec {
    /// The Cluster that the machines belong to.
    #[crd(min_length = 1, max_length = 63)]
    pub cluster_name: String,
    pub selector: MachineSelector,
    #[crd(added_in("v1beta2"), min_properties = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Checks>,
    #[crd(added_in("v1beta2"), min_properties = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remediation: Option<Remediation>,
}

/// The labels of the machines to watch.
#[derive(Clone, Debug, Default, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[crd(map_type = "atomic")]
pub struct MachineSelector {
    /// Labels that must have exactly these values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub match_labels: BTreeMap<String, String>,
    /// Other conditions, all of which must hold.
    #[crd(list_type = "atomic")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<LabelTest>,
}

/// A condition on one label.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct LabelTest {
    /// The label.
    pub key: String,
    /// `In`, `NotIn`, `Exists` or `DoesNotExist`.
    pub operator: String,
    /// What `In` and `NotIn` compare with.
    #[crd(list_type = "atomic")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// What makes a machine count as failed. Any one of these is enough.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checks {
    /// How long a new machine may go without a Node. Zero means for ever.
    #[crd(minimum = 0, was("v1beta1", at = "../nodeStartupTimeout", via = DurationToSeconds))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_startup_timeout_seconds: Option<i32>,
    /// Bad states of the machine's Node.
    #[crd(min_items = 1, max_items = 100, list_type = "atomic")]
    #[crd(was("v1beta1", at = "../unhealthyConditions", unset(min_items, list_type)))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unhealthy_node_conditions: Vec<NodeTest>,
    /// Bad states of the Machine itself.
    #[crd(min_items = 1, max_items = 100, list_type = "atomic")]
    #[crd(was("v1beta1", at = "../unhealthyMachineConditions"))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unhealthy_machine_conditions: Vec<MachineTest>,
}

/// A state that a Node may stay in only for a while.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeTest {
    /// Which of the Node's conditions to look at.
    #[crd(min_length = 1)]
    pub r#type: String,
    /// The value of it that is bad.
    #[crd(min_length = 1)]
    pub status: String,
    /// How long that is tolerated.
    #[crd(minimum = 0, was("v1beta1", name = "timeout", via = DurationToSeconds))]
    pub timeout_seconds: i32,
}

/// A state that a Machine may stay in only for a while.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MachineTest {
    /// Which of the Machine's conditions to look at. Those that depend on this check are ruled out.
    #[crd(min_length = 1, max_length = 316, pattern = CONDITION_TYPE)]
    #[crd(rule(
        "!(self in ['Ready','Available','HealthCheckSucceeded','OwnerRemediated','ExternallyRemediated'])",
        message = "type must not be one of: Ready, Available, HealthCheckSucceeded, OwnerRemediated, ExternallyRemediated"
    ))]
    pub r#type: String,
    /// The value of it that is bad.
    pub status: ConditionStatus,
    /// How long that is tolerated.
    #[crd(minimum = 0, was("v1beta1", name = "timeout", via = DurationToSeconds))]
    pub timeout_seconds: i32,
}

/// What is done about a failed machine.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remediation {
    #[crd(min_properties = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger_if: Option<Trigger>,
    #[crd(was("v1beta1", at = "../remediationTemplate", map_type = "atomic"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template_ref: Option<TemplateRef>,
}

/// Holds remediation back while too many machines have failed at once.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trigger {
    /// The most failed machines at which it still acts, as a number or a percentage.
    #[crd(was("v1beta1", at = "/spec/maxUnhealthy"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unhealthy_less_than_or_equal_to: Option<IntOrString>,
    /// The numbers of failed machines at which it acts, such as `[1-3]`. It overrides the single limit.
    #[crd(min_length = 1, max_length = 32, pattern = r"^\[[0-9]+-[0-9]+\]$")]
    #[crd(was("v1beta1", at = "/spec/unhealthyRange"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unhealthy_in_range: Option<String>,
}

/// The template of an object that asks another controller to repair the machine.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[crd(had(
    "v1beta1",
    name = "namespace",
    with = String,
    copy_of = "/metadata/namespace",
    keep = "annotation",
    despite = ["unbounded"],
    description = "Where the template is: beside this resource."
))]
#[crd(had("v1beta1", name = "fieldPath", with = String, keep = "drop", description = "Not used."))]
#[crd(had("v1beta1", name = "resourceVersion", with = String, keep = "drop", description = "Not used."))]
#[crd(had("v1beta1", name = "uid", with = String, keep = "drop", description = "Not used."))]
#[allow(clippy::duplicated_attributes)]
pub struct TemplateRef {
    /// The template's group and version.
    #[crd(min_length = 1, max_length = 317, pattern = GROUP_AND_VERSION)]
    #[crd(was("v1beta1", optional, unset(min_length, max_length, pattern)))]
    pub api_version: String,
    /// The template's kind.
    #[crd(min_length = 1, max_length = 63, pattern = "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$")]
    #[crd(was("v1beta1", optional, unset(min_length, max_length, pattern)))]
    pub kind: String,
    /// The template's name.
    #[crd(min_length = 1, max_length = 253, pattern = DNS_NAME)]
    #[crd(was("v1beta1", optional, unset(min_length, max_length, pattern)))]
    pub name: String,
}
