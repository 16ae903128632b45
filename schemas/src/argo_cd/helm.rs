//! Rendering a source with Helm.

use crdsmith::Schema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How to render a Helm chart.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Helm {
    /// The major version of Helm to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// What the chart sees as the release's name. The application's name if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_name: Option<String>,
    /// What the chart sees as the release's namespace. The destination's if unset.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The Kubernetes version to render for. The destination's if unset.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kube_version: Option<String>,
    /// The APIs that the chart is told exist. The destination's if unset.
    #[crd(since = "v2.13")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub api_versions: Vec<String>,
    /// Files of values, of which later ones win.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub value_files: Vec<String>,
    /// Skip a file of values that does not exist, instead of failing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore_missing_value_files: Option<bool>,
    /// Values as YAML text. Ignored when `valuesObject` is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    /// Values as data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values_object: Option<Map<String, Value>>,
    /// Single values, as with `--set`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<HelmParameter>,
    /// Single values read from files, as with `--set-file`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub file_parameters: Vec<HelmFileParameter>,
    /// Send the repository's credentials to other hosts too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_credentials: Option<bool>,
    /// Leave out the chart's `crds/` folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_crds: Option<bool>,
}

/// One value of a chart.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HelmParameter {
    /// The value's path, such as `image.tag`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What it is set to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Keep it a string even if it looks like a number or a boolean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force_string: Option<bool>,
}

/// One value of a chart that a file holds.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct HelmFileParameter {
    /// The value's path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}
