//! A resource that has had three versions, with every kind of mark.

use std::collections::BTreeMap;

use crdsmith::conversion::lens::{DurationToSeconds, OneToList, Reversed, TextToNumber};
use crdsmith::{Crd, Schema};
use serde::{Deserialize, Serialize};

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", storage, status_subresource)]
#[crd(older_version("v1alpha1", deprecated = "use v1"), older_version("v1beta1"))]
#[crd(conversion_webhook(service(namespace = "backups", name = "backups")))]
#[crd(column(name = "Schedule", path = ".spec.timing.schedule"), column(name = "Copies", path = ".spec.copies"))]
pub struct Backup {
    pub spec: Spec,
}

#[derive(Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[crd(had("v1beta1", name = "owner", with = String, keep = "annotation", max_length = 63, was("v1alpha1", name = "user")))]
#[crd(had("v1alpha1", name = "debug", with = bool, keep = "drop"))]
pub struct Spec {
    #[crd(added_in("v1"))]
    pub timing: Timing,
    #[crd(added_in("v1", keep = "annotation"), maximum = 30)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<u8>,
    #[crd(max_items = 4, items(max_length = 63), was("v1beta1", name = "database", via = OneToList<String>, max_length = 63))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<String>,
    #[crd(was("v1beta1", at = "limits/level", via = Reversed<TextToNumber<i32>>))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    #[crd(max_items = 8, list_type = "map", list_map_keys = ["name"], was("v1alpha1", list_map_keys = ["id"]))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    #[crd(max_items = 8)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<Hook>,
    #[crd(max_properties = 8)]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub checks: BTreeMap<String, Hook>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[crd(max_items = 4)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retry_modes: Vec<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store: Option<Store>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cipher: Option<Cipher>,
    #[crd(was("v1beta1", name = "notify"))]
    #[serde(flatten)]
    pub notices: Notices,
}

#[derive(Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    #[crd(was("v1beta1", at = "../schedule"), was("v1alpha1", name = "cron"))]
    pub schedule: String,
    #[crd(minimum = 0, was("v1beta1", at = "/spec/limits/timeout", via = DurationToSeconds))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<i32>,
}

#[derive(Schema, Serialize, Deserialize)]
pub struct Target {
    #[crd(was("v1alpha1", name = "id"))]
    pub name: String,
    #[crd(was("v1beta1", via = TextToNumber<u16>))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    #[crd(added_in("v1beta1", keep = "annotation"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls: Option<Tls>,
}

#[derive(Schema, Serialize, Deserialize)]
pub struct Tls {
    #[crd(max_length = 63)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<bool>,
}

#[derive(Schema, Serialize, Deserialize)]
pub struct Hook {
    #[crd(was("v1beta1", name = "exec"))]
    pub command: String,
    #[crd(added_in("v1", keep = "annotation"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retries: Option<i32>,
}

#[derive(Schema, Serialize, Deserialize)]
#[crd(had("v1beta1", name = "Mirror", keep = "annotation", fallback = "Full"))]
pub enum Mode {
    #[crd(was("v1alpha1", name = "All"))]
    Full,
    Incremental,
    #[crd(added_in("v1", keep = "annotation", fallback = "Incremental"))]
    Differential,
    #[crd(added_in("v1", keep = "drop"))]
    Dry,
}

#[derive(Schema, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Store {
    #[crd(was("v1beta1", name = "s3"))]
    Bucket {
        #[crd(was("v1beta1", name = "bucket"))]
        name: String,
    },
    Volume(String),
    #[crd(added_in("v1", keep = "annotation"))]
    Tape {
        slot: i32,
    },
}

#[derive(Schema, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Cipher {
    None,
    #[crd(was("v1beta1", name = "AES"))]
    Aes {
        bits: i32,
    },
    #[crd(added_in("v1", keep = "annotation", fallback = "None"))]
    Age {
        recipients: i32,
    },
}

#[derive(Schema, Serialize, Deserialize)]
pub struct Notices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[crd(added_in("v1", keep = "drop"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<String>,
}
