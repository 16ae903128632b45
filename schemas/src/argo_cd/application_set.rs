//! ApplicationSet: many applications from one template.

use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::{Deserialize, Serialize};

use super::generator::Generator;
use super::status::ResourceStatus;
use super::template::Template;

/// Makes one application for each set of parameters that its generators yield.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "argoproj.io", version = "v1alpha1", short_names = ["appset", "appsets"], since = "v2.12")]
#[crd(labels = {"app.kubernetes.io/name": "applicationsets.argoproj.io", "app.kubernetes.io/part-of": "argocd"})]
// The template occurs 24 times, so its descriptions would multiply the size of the CRD.
#[crd(status_subresource, max_description_length = 0)]
pub struct ApplicationSet {
    pub metadata: ObjectMeta,
    pub spec: ApplicationSetSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ApplicationSetStatus>,
}

/// Which applications should exist.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationSetSpec {
    /// Where the parameters come from.
    pub generators: Vec<Generator>,
    pub template: Template,
    /// Rendered as text and merged into the template, for fields that are not strings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template_patch: Option<String>,
    /// Render with Go's templates instead of plain substitution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub go_template: Option<bool>,
    /// Options for Go's templates, such as `missingkey=error`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub go_template_options: Vec<String>,
    /// Heed the selectors of nested generators too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply_nested_selectors: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync_policy: Option<ApplicationSetSyncPolicy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preserved_fields: Option<PreservedFields>,
    /// Fields that others may change in the applications.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore_application_differences: Vec<IgnoredApplicationDifference>,
}

/// The order in which applications are updated.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Strategy {
    /// `AllAtOnce` or `RollingSync`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rolling_sync: Option<RollingSync>,
}

/// Updates the applications in groups.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct RollingSync {
    /// The groups. Each must be healthy before the next starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<RollingStep>,
}

/// One group of applications.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RollingStep {
    /// Conditions that their labels all meet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<StepRequirement>,
    /// How many, or what percentage, are updated at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_update: Option<IntOrString>,
}

/// A condition on one label of an application.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct StepRequirement {
    /// The label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// `In` or `NotIn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    /// What its value is compared with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// What the controller may do to the applications.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationSetSyncPolicy {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applications_sync: Option<ApplicationsSync>,
    /// Leave an application's resources running when it is deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preserve_resources_on_deletion: Option<bool>,
}

/// Which changes reach the applications.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApplicationsSync {
    CreateOnly,
    CreateUpdate,
    CreateDelete,
    /// Creating, updating and deleting.
    Sync,
}

/// Metadata of the applications that the controller leaves alone.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct PreservedFields {
    /// The keys of labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The keys of annotations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
}

/// Fields in which applications may differ from the template.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IgnoredApplicationDifference {
    /// Only the application of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The fields, as JSON pointers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub json_pointers: Vec<String>,
    /// The fields, as jq paths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jq_path_expressions: Vec<String>,
}

/// The set as the controller last saw it.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationSetStatus {
    /// How generating went.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ApplicationSetCondition>,
    /// The applications that it owns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ResourceStatus>,
    /// How far each application is in a rolling sync.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub application_status: Vec<RolloutStatus>,
}

/// One aspect of the set's state.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationSetCondition {
    /// The aspect, such as `ParametersGenerated`.
    #[serde(rename = "type")]
    pub kind: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// The cause, as one word.
    pub reason: String,
    /// The cause, for people.
    pub message: String,
    /// When `status` last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<Time>,
}

/// One application within a rolling sync.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RolloutStatus {
    /// Its name.
    pub application: String,
    /// The number of its group.
    pub step: String,
    /// `Waiting`, `Pending`, `Progressing` or `Healthy`.
    pub status: String,
    /// Why it is in that state.
    pub message: String,
    /// The revisions that it is moving to.
    pub target_revisions: Vec<String>,
    /// When `status` last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<Time>,
}
