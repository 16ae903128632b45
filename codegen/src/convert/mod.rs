//! CRDs in other forms: v1 from v1beta1 and back, OpenAPI and JSON Schema.

#[cfg(feature = "cli")]
mod branches;
#[cfg(feature = "cli")]
mod dialect;
mod downgrade;
#[cfg(feature = "cli")]
mod json_schema;
#[cfg(feature = "cli")]
mod openapi;
mod remark;
#[cfg(feature = "cli")]
mod structural;
#[cfg(feature = "cli")]
mod upgrade;

pub(crate) use downgrade::to_v1beta1;
#[cfg(feature = "cli")]
pub(crate) use upgrade::{UnknownFields, to_v1};
#[cfg(feature = "cli")]
pub(crate) use {json_schema::to_json_schemas, openapi::to_openapi};
