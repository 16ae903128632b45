//! The sources of an ApplicationSet's parameters.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::pull_request::PullRequestGenerator;
use super::scm_provider::ScmProviderGenerator;
use super::selector::LabelSelector;
use super::template::Template;

/// One source of parameters. Exactly one kind is set.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Generator {
    #[serde(flatten)]
    pub simple: SimpleGenerator,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<MatrixGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<MergeGenerator>,
}

/// A generator within a matrix or a merge. A schema cannot recurse, so a further level is not validated.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct NestedGenerator {
    #[serde(flatten)]
    pub simple: SimpleGenerator,
    /// A matrix of simple generators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<Value>,
    /// A merge of simple generators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<Value>,
}

/// The kinds of generator that hold no others.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SimpleGenerator {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<ListGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<ClusterGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_decision_resource: Option<ClusterDecisionGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<GitGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scm_provider: Option<ScmProviderGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<PullRequestGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<PluginGenerator>,
    /// Keeps only the sets of parameters that match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
}

/// Every combination of two generators' parameters.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct MatrixGenerator {
    /// The two generators.
    pub generators: Vec<NestedGenerator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// The first generator's parameters, overridden by the matching ones of the others.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MergeGenerator {
    /// The generators, of which later ones win.
    pub generators: Vec<NestedGenerator>,
    /// The parameters that must agree for two sets to match.
    pub merge_keys: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// Parameters that are written out.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListGenerator {
    /// One object for each application.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Value>,
    /// More of them as YAML text, which another generator may fill in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements_yaml: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// One set of parameters for each cluster that Argo CD knows.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct ClusterGenerator {
    /// Only clusters whose labels match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
    /// More parameters, the same for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// One set of parameters for each cluster that another resource's status lists.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterDecisionGenerator {
    /// The ConfigMap that says which kind of resource to read, and where in it.
    pub config_map_ref: String,
    /// The resource, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The resources, by label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<LabelSelector>,
    /// How often to look again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requeue_after_seconds: Option<i64>,
    /// More parameters, the same for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// One set of parameters for each matching folder or file of a repository.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitGenerator {
    /// The repository's address.
    #[serde(rename = "repoURL")]
    pub repo_url: String,
    /// The branch, tag or commit to look at.
    pub revision: String,
    /// Folders, whose paths become parameters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directories: Vec<GitDirectory>,
    /// JSON or YAML files, whose contents become parameters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<GitFile>,
    /// Put before the names of the path parameters, to tell two Git generators apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_param_prefix: Option<String>,
    /// How often to look again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requeue_after_seconds: Option<i64>,
    /// More parameters, the same for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// Folders to take or to leave.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct GitDirectory {
    /// A glob for them.
    pub path: String,
    /// Leave them out, whatever else matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclude: Option<bool>,
}

/// Files to read.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct GitFile {
    /// A glob for them.
    pub path: String,
}

/// Parameters that a service of one's own returns.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginGenerator {
    pub config_map_ref: PluginConfigMap,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<PluginInput>,
    /// How often to ask again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requeue_after_seconds: Option<i64>,
    /// More parameters, the same for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// The ConfigMap that holds the service's address and token.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct PluginConfigMap {
    /// Its name.
    pub name: String,
}

/// What the service is sent.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct PluginInput {
    /// Any JSON, by name.
    #[crd(values(unset(nullable)))]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Value>,
}
