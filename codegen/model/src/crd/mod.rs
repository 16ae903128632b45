//! The typed CRD that everything else produces or reads.
//!
//! Decoding never fails and loses nothing: what has no field of its own is kept in [`Extras`].

mod codec;
pub mod conversions;
mod definition;
mod deprecation;
mod extras;
mod keywords;
mod legacy;
mod notation;
mod path;
mod schema;
mod schema_keywords;
mod version;

pub use definition::{ClientConfig, Conversion, Definition, Names, Scope, Service, Spec, Strategy, Webhook};
pub use deprecation::Deprecation;
pub use extras::{Extra, ExtraKind, Extras};
pub use notation::{Notation, Selector};
pub use path::{Path, Step};
pub use schema::{Additional, CelRule, ListType, MapType, Schema, Type};
pub use schema_keywords::Setting;
pub use version::{Column, Scale, SelectableField, Stability, Subresources, Version, VersionSchema};
