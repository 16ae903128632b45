//! AppProject: the limits on a group of applications.

use std::collections::BTreeMap;

use crdsmith::{Crd, Schema};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use super::application::Destination;

/// A group of applications, with limits on what they deploy, where, when and for whom.
#[derive(Clone, Debug, PartialEq, Crd, Serialize, Deserialize)]
#[crd(group = "argoproj.io", version = "v1alpha1", short_names = ["appproj", "appprojs"], since = "v2.12")]
#[crd(labels = {"app.kubernetes.io/name": "appprojects.argoproj.io", "app.kubernetes.io/part-of": "argocd"})]
pub struct AppProject {
    pub metadata: ObjectMeta,
    pub spec: AppProjectSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<AppProjectStatus>,
}

/// What a project allows.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppProjectSpec {
    /// What the project is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Globs for the repositories that its applications may use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source_repos: Vec<String>,
    /// The namespaces in which its Application objects may live.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source_namespaces: Vec<String>,
    /// Where its applications may deploy. Globs are allowed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub destinations: Vec<Destination>,
    /// The identities that syncs take on, by destination.
    #[crd(since = "v2.13")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub destination_service_accounts: Vec<DestinationServiceAccount>,
    /// Allow only clusters that were registered for this project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit_only_project_scoped_clusters: Option<bool>,
    /// The only cluster-wide kinds that may be deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_resource_whitelist: Vec<GroupKind>,
    /// Cluster-wide kinds that may not be deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_resource_blacklist: Vec<GroupKind>,
    /// If there are any, the only namespaced kinds that may be deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespace_resource_whitelist: Vec<GroupKind>,
    /// Namespaced kinds that may not be deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespace_resource_blacklist: Vec<GroupKind>,
    /// If there are any, only commits signed with one of them are deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signature_keys: Vec<SignatureKey>,
    /// Times at which syncing is allowed or forbidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sync_windows: Vec<SyncWindow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orphaned_resources: Option<OrphanedResources>,
    /// Sets of permissions within the project.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
}

/// The service account that syncs to one destination act as.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DestinationServiceAccount {
    /// The address of the cluster's API.
    pub server: String,
    /// The namespace deployed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The service account.
    pub default_service_account: String,
}

/// A kind of resource, in any version.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct GroupKind {
    /// Its API group, or `*`.
    pub group: String,
    /// Its kind, or `*`.
    pub kind: String,
}

/// A trusted GnuPG key.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct SignatureKey {
    /// The key's id, in hexadecimal.
    #[serde(rename = "keyID")]
    pub key_id: String,
}

/// A recurring period in which syncs are allowed or forbidden.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncWindow {
    /// `allow` or `deny`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// When it opens, in cron syntax.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
    /// How long it lasts, such as `2h`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<String>,
    /// The zone of the schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// Globs for the applications that it covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub applications: Vec<String>,
    /// Globs for the clusters that it covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<String>,
    /// Globs for the namespaces that it covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// Let people sync by hand regardless.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manual_sync: Option<bool>,
}

/// Turns on watching for resources in the project's namespaces that no application owns.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct OrphanedResources {
    /// Give applications a warning condition for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warn: Option<bool>,
    /// Resources that are expected to have no owner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<OrphanException>,
}

/// Resources that do not count as orphans.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct OrphanException {
    /// Their API group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Their kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// A glob for their name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A named set of permissions.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Role {
    /// The role.
    pub name: String,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The permissions, as lines of Argo CD's RBAC policy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<String>,
    /// The single sign-on groups whose members have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// The tokens that were issued for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jwt_tokens: Vec<Token>,
}

/// The record of an issued token, without its secret.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Token {
    /// Tells it from the role's other tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// When it was issued, in Unix seconds.
    pub iat: i64,
    /// When it expires, in Unix seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exp: Option<i64>,
}

/// What the server records about a project.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppProjectStatus {
    /// The valid tokens, by the name of their role.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub jwt_tokens_by_role: BTreeMap<String, Tokens>,
}

/// The tokens of one role.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct Tokens {
    /// One for each token.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Token>,
}
