//! OLD and NEW, read side by side.

use std::collections::BTreeSet;
use std::thread;

use crdsmith_model::prose::{code, count};
use crdsmith_model::{Definition, Document, Error, Node, Result};
use crdsmith_review::source::{Manifests, Note, Source};

use super::Format;

/// Reading recurses into documents, and a new thread's stack is smaller than the main one's.
const STACK_BYTES: usize = 16 << 20;

/// OLD or NEW.
pub struct Side {
    pub(super) label: String,
    pub(super) manifests: Manifests,
    /// Every object as it was written, for the one format that needs that.
    documents: Option<Vec<Document>>,
    /// Whether it is a git baseline from before the CRDs existed.
    pub(super) is_absent: bool,
}

impl Side {
    /// A side that holds only CRDs. Reports call it `label`.
    pub fn new(label: impl Into<String>, crds: Vec<Definition>) -> Self {
        let manifests = Manifests { crds, ..Manifests::default() };
        Self { label: label.into(), manifests, documents: None, is_absent: false }
    }

    pub(super) fn read_both(old: &Source, new: &Source, format: Format) -> Result<(Self, Self)> {
        let (old_side, new_side) = thread::scope(|scope| {
            let reader = thread::Builder::new().stack_size(STACK_BYTES);
            let baseline = reader.spawn_scoped(scope, || Self::read_baseline(old, format));
            let new = Self::read(new, format);
            match baseline {
                Ok(reader) => (reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new),
                Err(_) => (Self::read_baseline(old, format), new),
            }
        });
        let (mut old_side, mut new_side) = (old_side?, new_side?);
        match (old, new) {
            (Source::Cluster { .. }, Source::Cluster { .. }) => {}
            (Source::Cluster { .. }, _) => old_side.narrow_to(&mut new_side, old),
            (_, Source::Cluster { .. }) => new_side.narrow_to(&mut old_side, new),
            _ => {}
        }
        Ok((old_side, new_side))
    }

    fn read_baseline(source: &Source, format: Format) -> Result<Self> {
        Self::read(source, format).or_else(|error| match source.is_absent_from_git() {
            Ok(true) => Ok(Self { is_absent: true, ..Self::new(source.to_string(), Vec::new()) }),
            Ok(false) | Err(_) => Err(error),
        })
    }

    fn read(source: &Source, format: Format) -> Result<Self> {
        let (manifests, documents) = if format == Format::Dyff {
            let mut notes = Vec::new();
            let documents = source.read(&mut notes)?;
            (Manifests::from_documents(documents.clone(), notes)?, Some(documents))
        } else {
            (source.manifests()?, None)
        };
        Ok(Self {
            label: source.to_string(),
            manifests: manifests.require_crds(&source.origin())?,
            documents,
            is_absent: false,
        })
    }

    /// A cluster holds other projects' CRDs too, and only CRDs are read from it.
    fn narrow_to(&mut self, files: &mut Self, cluster: &Source) {
        let names: BTreeSet<_> = files.manifests.crds.iter().map(Definition::name).collect();
        let ignored = self.manifests.crds.extract_if(.., |crd| !names.contains(crd.name())).count();
        for documents in [&mut self.documents, &mut files.documents].into_iter().flatten() {
            documents.retain(|document| document.is_crd() && document.name().is_some_and(|name| names.contains(name)));
        }
        files.manifests.others.clear();
        if ignored > 0 {
            let text = format!("ignored {} that {} does not define", count(ignored, "CRD"), code(&files.label));
            self.manifests.notes.push(Note::new(cluster.origin(), text));
        }
    }

    pub(super) fn take_documents(&mut self) -> Vec<Document> {
        let generated = |crd: &Definition| Document {
            file: self.label.as_str().into(),
            root: Node::from_value(crd.to_json(), 0),
            chart: None,
        };
        self.documents.take().unwrap_or_else(|| self.manifests.crds.iter().map(generated).collect())
    }
}

pub(super) fn refuse_second_stdin<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Result<()> {
    if sources.into_iter().filter(|source| **source == Source::Stdin).count() > 1 {
        return Err(Error::new("standard input can be only one of the sources")
            .remedy("pass the other as a file or as <(command)"));
    }
    Ok(())
}
