//! Reads a folder in which patches for CRDs lie beside the CRDs, as in kubebuilder's `config/crd`.

use std::cmp::Reverse;
use std::path::Path;

use crdsmith_model::{Diagnostic, Document, Result};

use super::file::Reading;
use super::kustomization::Kustomization;
use super::listing::Entry;

/// A folder without such a patch gives its objects as they are written.
pub(super) fn read(
    entries: &[Entry],
    kustomizations: &[Kustomization],
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Document>> {
    let (listed, resources) =
        (Kustomization::patch_files(kustomizations), Kustomization::resource_paths(kustomizations));
    let (mut documents, mut has_patches) = (Vec::new(), false);
    for entry in entries {
        let may_hold_patches = !resources.contains(&entry.path)
            && (entry.path.iter().any(|folder| folder == "patches")
                || kustomizations.iter().any(|each| entry.path.starts_with(&each.folder)));
        entry.read(Reading::Whole, notes, &mut |document| {
            if document.is_crd() && (listed.contains(&entry.path) || (may_hold_patches && is_fragment(&document))) {
                has_patches = true;
            } else {
                documents.push((entry.path.as_path(), document));
            }
            Ok(())
        })?;
    }

    let mut innermost_first: Vec<_> = kustomizations.iter().collect();
    innermost_first.sort_by_key(|each| Reverse(each.folder.iter().count()));
    for kustomization in innermost_first.into_iter().filter(|each| each.has_patches()) {
        // An overlay elsewhere is one of several ways to install a CRD, so its patches do not count.
        let is_own = |path: &Path, document: &Document| document.is_crd() && path.starts_with(&kustomization.folder);
        let own = documents.iter_mut().filter(|(path, document)| is_own(path, document)).map(|(_, crd)| crd);
        let mut own: Vec<_> = own.collect();
        if own.is_empty() {
            continue;
        }
        if has_patches {
            kustomization.patch(entries, &mut own)?;
            continue;
        }
        let mut copies: Vec<Document> = own.iter().map(|crd| Document::clone(crd)).collect();
        let is_patched = kustomization.patch(entries, &mut Vec::from_iter(&mut copies)).unwrap_or(true);
        let text = "its patches were not applied to the CRDs; `kustomize:FOLDER` applies them";
        notes.extend(is_patched.then(|| Diagnostic::note(kustomization.document.origin(), text)));
    }
    Ok(documents.into_iter().map(|(_, document)| document).filter(|document| !document.root.is_null()).collect())
}

/// A CRD that merely lacks one of these is broken, and must be reported.
pub(super) fn is_fragment(crd: &Document) -> bool {
    crd.root.at(&["spec", "group"]).is_none() && crd.root.at(&["spec", "names", "kind"]).is_none()
}
