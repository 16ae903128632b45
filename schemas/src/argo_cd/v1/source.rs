//! Where manifests came from in 2019, and the tools that rendered them.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::argo_cd::source::JsonnetVariable;

/// A folder of a Git repository, and how to turn it into manifests.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// The repository's address.
    #[serde(rename = "repoURL")]
    pub repo_url: String,
    /// The folder.
    pub path: String,
    /// A branch, tag or commit. `HEAD` if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_revision: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<Directory>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helm: Option<Helm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ksonnet: Option<Ksonnet>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kustomize: Option<Kustomize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<Plugin>,
}

/// Settings for a folder of plain manifests and Jsonnet.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Directory {
    /// Read subfolders too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recurse: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jsonnet: Option<Jsonnet>,
}

/// What Jsonnet files are evaluated with.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Jsonnet {
    /// Values for `std.extVar`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ext_vars: Vec<JsonnetVariable>,
    /// Arguments for a file's top-level function.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tlas: Vec<JsonnetVariable>,
}

/// How to render a Helm chart.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Helm {
    /// What the chart sees as the release's name. The application's name if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_name: Option<String>,
    /// Files of values, of which later ones win.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub value_files: Vec<String>,
    /// Single values, as with `--set`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Override>,
}

/// How to render a ksonnet app.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Ksonnet {
    /// Which of its environments to render.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// Replacements for its parameters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<KsonnetParameter>,
}

/// One parameter of a ksonnet app.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct KsonnetParameter {
    /// The component that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// The parameter.
    pub name: String,
    /// What it is set to.
    pub value: String,
}

/// Changes to make to a kustomization before building it.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Kustomize {
    /// Put before every resource's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_prefix: Option<String>,
    /// Labels for every resource.
    #[crd(with = Map<String, Value>)]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub common_labels: BTreeMap<String, String>,
    /// Replacement images, for Kustomize 2.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
    /// Replacement tags by image, for Kustomize 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub image_tags: Vec<Override>,
}

/// A new value for something that has a name.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Override {
    /// What to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What it is set to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// A tool that was added to Argo CD to render manifests.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Plugin {
    /// The plugin to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}
