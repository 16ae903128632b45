//! The generator that discovers repositories.

use std::collections::BTreeMap;

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

use super::credentials::{BasicAuth, BearerToken, ConfigMapKey, SecretKey};
use super::template::Template;

/// One set of parameters for each repository of an organization. Exactly one host is set.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScmProviderGenerator {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub github: Option<GitHubRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitlab: Option<GitLabRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitea: Option<GiteaRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bitbucket: Option<BitbucketRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bitbucket_server: Option<BitbucketServerRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azure_dev_ops: Option<AzureDevOpsRepositories>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aws_code_commit: Option<CodeCommitRepositories>,
    /// If there are any, only repositories that pass one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<RepositoryFilter>,
    /// `ssh` or `https`, for the addresses that it yields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clone_protocol: Option<String>,
    /// How often to look again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requeue_after_seconds: Option<i64>,
    /// More parameters, the same for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// Conditions that must all hold.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RepositoryFilter {
    /// A pattern for the repository's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository_match: Option<String>,
    /// A pattern for the branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch_match: Option<String>,
    /// A pattern for one of the repository's labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_match: Option<String>,
    /// Paths that it must have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths_exist: Vec<String>,
    /// Paths that it must lack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths_do_not_exist: Vec<String>,
}

/// An organization on GitHub.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitHubRepositories {
    /// The API's address, for GitHub Enterprise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The organization.
    pub organization: String,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
    /// The Secret with a GitHub App's credentials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_secret_name: Option<String>,
}

/// A group on GitLab.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitLabRepositories {
    /// The API's address, for a GitLab of one's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The group's id or path.
    pub group: String,
    /// Only projects with this topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// Look in the groups below it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub include_subgroups: Option<bool>,
    /// Count projects that are shared with it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub include_shared_projects: Option<bool>,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
    /// Holds the certificates to trust.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_ref: Option<ConfigMapKey>,
    /// Accept any certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure: Option<bool>,
}

/// A user or organization on Gitea.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GiteaRepositories {
    /// The API's address.
    pub api: String,
    /// The user or organization.
    pub owner: String,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
    /// Accept any certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure: Option<bool>,
}

/// A workspace on Bitbucket Cloud.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BitbucketRepositories {
    /// The workspace.
    pub owner: String,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    /// The account to log in as.
    pub user: String,
    /// Holds its app password.
    pub app_password_ref: SecretKey,
}

/// A project on Bitbucket Server.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BitbucketServerRepositories {
    /// The API's address.
    pub api: String,
    /// The project's key.
    pub project: String,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basic_auth: Option<BasicAuth>,
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bearer_token: Option<BearerToken>,
    /// Holds the certificates to trust.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_ref: Option<ConfigMapKey>,
    /// Accept any certificate.
    #[crd(since = "v2.13")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure: Option<bool>,
}

/// A project on Azure DevOps.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AzureDevOpsRepositories {
    /// The API's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The organization.
    pub organization: String,
    /// The project.
    pub team_project: String,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
    /// Holds an access token.
    pub access_token_ref: SecretKey,
}

/// An account on AWS CodeCommit.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeCommitRepositories {
    /// The region. The controller's own if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The IAM role to assume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Only repositories with these tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tag_filters: Vec<TagFilter>,
    /// Yield every branch, not only the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_branches: Option<bool>,
}

/// A tag that a repository must have.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
pub struct TagFilter {
    /// The tag.
    pub key: String,
    /// Its value. Any if unset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}
