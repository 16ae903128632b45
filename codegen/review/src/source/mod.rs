//! Manifests from files, folders, pipes, git and clusters.

mod chart;
mod cluster;
mod file;
mod folder;
mod git;
mod manifests;
mod paste;
mod program;
mod source;
mod template;

pub use crdsmith_model::Note;
use crdsmith_model::{Document, Result};
pub use manifests::{Manifests, crds, parse};
pub use source::Source;

/// Takes each object as soon as it is read.
type Sink<'a> = &'a mut dyn FnMut(Document) -> Result<()>;
