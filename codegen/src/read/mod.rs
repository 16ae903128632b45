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

pub(crate) use manifests::{Manifests, crds};
pub(crate) use source::Source;

use crate::document::Document;
use crate::error::Result;
pub(crate) use crate::note::Note;

/// Takes each object as soon as it is read.
type Sink<'a> = &'a mut dyn FnMut(Document) -> Result<()>;
