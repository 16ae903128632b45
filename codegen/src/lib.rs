//! Generate, check and diff Kubernetes CustomResourceDefinitions.

#![warn(missing_docs)]

mod declare;

#[cfg(feature = "tasks")]
mod annotation;
#[cfg(feature = "engine")]
mod cel;
#[cfg(feature = "engine")]
pub mod check;
#[cfg(feature = "tasks")]
#[doc(hidden)]
pub mod command;
#[cfg(feature = "engine")]
mod convert;
#[cfg(feature = "engine")]
pub mod diff;
#[cfg(feature = "engine")]
mod document;
#[cfg(feature = "engine")]
mod error;
#[cfg(feature = "engine")]
mod format;
#[cfg(feature = "tasks")]
mod gate;
#[cfg(feature = "engine")]
mod generate;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "engine")]
mod language;
#[cfg(feature = "engine")]
mod limits;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod note;
#[cfg(feature = "tasks")]
mod objects;
#[cfg(feature = "engine")]
mod origin;
#[cfg(feature = "engine")]
mod outline;
#[cfg(feature = "tasks")]
mod output;
#[cfg(feature = "engine")]
mod pattern;
#[cfg(feature = "engine")]
mod prose;
#[cfg(feature = "engine")]
mod proven;
#[cfg(feature = "engine")]
mod read;
#[cfg(feature = "tasks")]
mod reference;
#[cfg(feature = "tasks")]
mod replay;
#[cfg(feature = "engine")]
mod report;
#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod sample;
#[cfg(feature = "tasks")]
mod shapes;
#[cfg(feature = "tasks")]
pub mod tasks;
#[cfg(feature = "engine")]
pub mod validate;
#[cfg(feature = "engine")]
mod witness;
#[cfg(feature = "engine")]
mod yaml;

pub use crdsmith_derive::{Crd, Schema};
#[doc(hidden)]
pub use declare::__private;
pub use declare::{Crd, TypeMeta};
#[cfg(feature = "engine")]
pub use {
    error::Error,
    generate::{Generated, Project, Warning},
    model::Definition,
    proven::diff,
};
