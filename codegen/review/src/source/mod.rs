//! Manifests from files, folders, pipes, git, clusters, kustomize, Helm and GitOps repositories.

mod address;
mod blob;
mod chart;
mod cluster;
mod file;
mod folder;
mod git;
mod gitops;
mod helm;
mod kubebuilder;
mod kustomization;
mod kustomize;
mod listing;
mod manifests;
mod paste;
mod patch;
mod program;
mod reading;
mod release_number;
mod rendered;
mod template;

pub use address::{Source, refuse_second_stdin};
use crdsmith_model::{Diagnostic, Document, Result};
pub(crate) use file::{decoded, is_wanted};
pub(crate) use gitops::Upgrade;
pub(crate) use kustomization::NAMES as KUSTOMIZATIONS;
pub(crate) use listing::tidy;
pub use listing::{FilePattern, Selection, Skip};
pub use manifests::{Manifests, crds, held_crds};
pub use release_number::ReleaseNumber;

/// Makes of an object what is kept of it, on the thread that read it.
type Prepare<'a, T> = &'a (dyn Fn(Document) -> Result<Option<T>> + Sync);

/// Takes each object as soon as it is read.
type Sink<'a> = &'a mut dyn FnMut(Document) -> Result<()>;
