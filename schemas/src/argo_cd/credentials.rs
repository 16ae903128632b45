//! How generators log in to code hosts, and come to trust them.

use crdsmith::Schema;
use serde::{Deserialize, Serialize};

/// One entry of a Secret.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SecretKey {
    /// The Secret.
    pub secret_name: String,
    /// The entry.
    pub key: String,
}

/// One entry of a ConfigMap.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConfigMapKey {
    /// The ConfigMap.
    pub config_map_name: String,
    /// The entry.
    pub key: String,
}

/// A login by name and password.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BasicAuth {
    /// The account.
    pub username: String,
    /// Holds its password or access token.
    pub password_ref: SecretKey,
}

/// A login by token alone.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BearerToken {
    /// Holds the token.
    pub token_ref: SecretKey,
}
