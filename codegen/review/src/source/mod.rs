//! Manifests from files, folders, pipes, git and clusters.

mod address;
mod chart;
mod cluster;
mod file;
mod folder;
mod git;
mod manifests;
mod paste;
mod program;
mod template;

pub use address::{Source, refuse_second_stdin};
use crdsmith_model::{Diagnostic, Document, Result};
pub use manifests::{Manifests, crds};

/// Takes each object as soon as it is read.
type Sink<'a> = &'a mut dyn FnMut(Document) -> Result<()>;
