//! OLD and NEW, read side by side.

use std::collections::BTreeSet;

use crdsmith_model::prose::{code, count};
use crdsmith_model::{Definition, Diagnostic, Document, Result, parallel};

use crate::source::{Manifests, Source};

/// OLD or NEW.
#[derive(Default)]
pub struct Side {
    pub label: String,
    pub manifests: Manifests,
    /// Every object as it was written, for the one format that needs that.
    pub documents: Option<Vec<Document>>,
    /// Whether it is a git baseline from before the CRDs existed.
    pub is_absent: bool,
}

impl Side {
    pub fn read_both(old: &Source, new: &Source, keeps_documents: bool) -> Result<[Self; 2]> {
        let read = |(source, is_baseline): (&Source, bool)| match Self::read(source, keeps_documents) {
            Err(_) if is_baseline && source.is_absent_from_git().unwrap_or(false) => {
                Ok(Self { label: source.to_string(), is_absent: true, ..Self::default() })
            }
            side => side,
        };
        let mut sides = parallel::try_map([(old, true), (new, false)], read)?.into_iter();
        let [mut old_side, mut new_side] = [(); 2].map(|()| sides.next().unwrap_or_default());
        match (old, new) {
            (Source::Cluster { .. }, Source::Cluster { .. }) => {}
            (Source::Cluster { .. }, _) => old_side.narrow_to(&mut new_side, old),
            (_, Source::Cluster { .. }) => new_side.narrow_to(&mut old_side, new),
            _ => {}
        }
        Ok([old_side, new_side])
    }

    fn read(source: &Source, keeps_documents: bool) -> Result<Self> {
        let mut notes = Vec::new();
        let documents = keeps_documents.then(|| source.read(&mut notes)).transpose()?;
        let manifests = match (source, &documents) {
            (Source::Crds { crds, .. }, _) => Manifests { crds: crds.clone(), ..Manifests::default() },
            (_, Some(documents)) => {
                Manifests::from_documents(documents.clone(), notes)?.require_crds(&source.origin())?
            }
            (_, None) => source.manifests()?.require_crds(&source.origin())?,
        };
        Ok(Self { label: source.to_string(), manifests, documents, is_absent: false })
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
            self.manifests.notes.push(Diagnostic::note(cluster.origin(), text));
        }
    }
}
