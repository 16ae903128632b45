//! The CRD that every other layer produces or reads, the messages about it, and its YAML.
//!
//! This is a layer of `crdsmith`, which has the stable API. What is public here may change in any release.

mod crd;
mod document;
mod error;
pub mod limits;
mod note;
mod origin;
mod outline;
pub mod prose;
pub mod v1beta1;
pub mod yaml;

pub use crd::*;
pub use document::{Data, Document, Node};
pub use error::{Error, Result};
pub use note::Note;
pub use origin::{Origin, RustOrigin};
