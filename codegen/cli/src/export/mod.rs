//! CRDs in other forms: v1 from v1beta1, OpenAPI and JSON Schema.

mod branches;
mod dialect;
mod json_schema;
mod openapi;
mod structural;
mod upgrade;

pub(crate) use json_schema::to_json_schemas;
pub(crate) use openapi::to_openapi;
pub(crate) use upgrade::{UnknownFields, to_v1};
