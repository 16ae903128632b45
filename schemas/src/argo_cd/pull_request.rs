//! The generator that follows open pull requests.

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

use super::credentials::{BasicAuth, BearerToken, ConfigMapKey, SecretKey};
use super::template::Template;

/// One set of parameters for each open pull request of a repository. Exactly one host is set.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestGenerator {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub github: Option<GitHubPullRequests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitlab: Option<GitLabPullRequests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitea: Option<GiteaPullRequests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bitbucket: Option<BitbucketPullRequests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bitbucket_server: Option<BitbucketServerPullRequests>,
    #[serde(rename = "azuredevops", skip_serializing_if = "Option::is_none")]
    pub azure_devops: Option<AzureDevOpsPullRequests>,
    /// If there are any, only pull requests that pass one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<PullRequestFilter>,
    /// How often to look again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requeue_after_seconds: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Template>,
}

/// Conditions that must all hold.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestFilter {
    /// A pattern for the branch that is to be merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch_match: Option<String>,
    /// A pattern for the branch that it is merged into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_branch_match: Option<String>,
}

/// A repository on GitHub.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitHubPullRequests {
    /// The API's address, for GitHub Enterprise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The user or organization.
    pub owner: String,
    /// The repository.
    pub repo: String,
    /// Only pull requests with all of these labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
    /// The Secret with a GitHub App's credentials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_secret_name: Option<String>,
}

/// A project on GitLab.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitLabPullRequests {
    /// The API's address, for a GitLab of one's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The project's id or path.
    pub project: String,
    /// Only merge requests with all of these labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// Only merge requests in this state, such as `opened`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request_state: Option<String>,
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

/// A repository on Gitea.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GiteaPullRequests {
    /// The API's address.
    pub api: String,
    /// The user or organization.
    pub owner: String,
    /// The repository.
    pub repo: String,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
    /// Accept any certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure: Option<bool>,
}

/// A repository on Bitbucket Cloud.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BitbucketPullRequests {
    /// The API's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The workspace.
    pub owner: String,
    /// The repository.
    pub repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basic_auth: Option<BasicAuth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bearer_token: Option<BearerToken>,
}

/// A repository on Bitbucket Server.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BitbucketServerPullRequests {
    /// The API's address.
    pub api: String,
    /// The project's key.
    pub project: String,
    /// The repository.
    pub repo: String,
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

/// A repository on Azure DevOps.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AzureDevOpsPullRequests {
    /// The API's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<String>,
    /// The organization.
    pub organization: String,
    /// The project.
    pub project: String,
    /// The repository.
    pub repo: String,
    /// Only pull requests with all of these labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// Holds an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<SecretKey>,
}
