//! Converts resources between API versions. The repository's `docs/conversion.md` is the guide.
//!
//! Marks on today's types say what the older versions looked like. The same marks give those versions' schemas and a
//! [`Converter`], which needs none of this crate's features.
//!
//! ```
//! use crdsmith::conversion::{Converter, lens::DurationToSeconds};
//! use crdsmith::{Crd, Schema};
//! use serde::{Deserialize, Serialize};
//! use serde_json::json;
//!
//! #[derive(Crd, Serialize, Deserialize)]
//! #[crd(group = "example.com", version = "v1", storage, older_version("v1beta1"))]
//! #[crd(conversion_webhook(service(namespace = "backups", name = "backups")))]
//! struct Backup {
//!     spec: BackupSpec,
//! }
//!
//! #[derive(Schema, Serialize, Deserialize)]
//! #[serde(rename_all = "camelCase")]
//! struct BackupSpec {
//!     #[crd(was("v1beta1", name = "timeout", via = DurationToSeconds))]
//!     timeout_seconds: Option<i32>,
//! }
//!
//! let old = json!({"apiVersion": "example.com/v1beta1", "kind": "Backup", "spec": {"timeout": "1m30s"}});
//! let new = Converter::of::<Backup>()?.convert(old, "v1")?;
//! assert_eq!(new.object["spec"], json!({"timeoutSeconds": 90}));
//! # Ok::<(), crdsmith::conversion::Error>(())
//! ```

mod annotations;
mod converter;
mod error;
mod form;
mod format;
pub mod lens;
pub(crate) mod marks;
mod review;
mod run;
mod sides;
#[cfg(feature = "engine")]
mod trace;
#[cfg(feature = "webhook")]
mod webhook;

pub use annotations::Annotations;
pub use converter::{Builder, Converted, Converter};
pub use error::Error;
#[cfg(feature = "webhook")]
pub use webhook::Webhook;
#[cfg(feature = "engine")]
pub(crate) use {
    annotations::{How, Loss, Spellings},
    converter::{Kind, Link},
    format::range as integer_range,
    sides::Side,
};

#[cfg(feature = "engine")]
pub use crate::laws::Laws;
