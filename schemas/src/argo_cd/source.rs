//! Where manifests come from, and the tools without a module of their own that render them.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::kustomize::Kustomize;

/// A place in a Git or Helm repository, and how to turn it into manifests.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// The repository's address.
    #[serde(rename = "repoURL")]
    pub repo_url: String,
    /// The folder within a Git repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The chart within a Helm repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<String>,
    /// A branch, tag or commit, or a chart's version. For Git, `HEAD` if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_revision: Option<String>,
    /// A name by which the application's other sources can reach this one's files, as `$name`.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<Directory>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helm: Option<Helm>,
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
    /// A glob: only matching files are read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub include: Option<String>,
    /// A glob: matching files are skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclude: Option<String>,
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
    /// More folders to import from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub libs: Vec<String>,
}

/// One input of a Jsonnet file.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct JsonnetVariable {
    /// What the file calls it.
    pub name: String,
    /// A string, or an expression if `code` is set.
    pub value: String,
    /// Evaluate `value` as Jsonnet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<bool>,
}

/// Settings for a tool that was added to Argo CD to render manifests.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Plugin {
    /// The plugin to run. If unset, each one is asked whether it recognizes the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Added to the plugin's environment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<EnvironmentVariable>,
    /// Values for the parameters that the plugin announces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<PluginParameter>,
}

/// One variable of a plugin's environment.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct EnvironmentVariable {
    /// The variable.
    pub name: String,
    /// What it is set to.
    pub value: String,
}

/// One argument of a plugin, in one of three forms.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct PluginParameter {
    /// The parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its value, as one string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub string: Option<String>,
    /// Its value, as a list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub array: Vec<String>,
    /// Its value, as pairs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub map: BTreeMap<String, String>,
}
