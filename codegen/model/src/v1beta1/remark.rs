//! What a conversion repaired or lost, and where.

use std::fmt;

use crate::prose::printable;
use crate::{Definition, Origin, Path};

/// One repair or one loss. It prints as a line for the user.
#[derive(Clone, Debug)]
pub struct Remark {
    origin: Origin,
    crd: String,
    /// The versions whose schemas have the node. Empty for the rest of the CRD.
    versions: Vec<String>,
    path: Path,
    text: String,
}

/// Collects the remarks about one CRD.
pub struct Remarks {
    crd: String,
    version: String,
    list: Vec<Remark>,
    /// Versions that shared a schema share its remarks.
    by_node: foldhash::HashMap<(Option<u32>, Path, String), usize>,
}

impl Remarks {
    pub fn about(definition: &Definition) -> Self {
        Self { crd: definition.name().to_owned(), version: String::new(), list: Vec::new(), by_node: <_>::default() }
    }

    pub fn enter(&mut self, version: &str) {
        version.clone_into(&mut self.version);
    }

    pub fn on_crd(&mut self, origin: &Origin, text: impl Into<String>) {
        self.push(origin, Path::default(), text.into());
    }

    /// A remark about a node of the version that was entered last.
    pub fn on_node(&mut self, origin: &Origin, path: &Path, text: impl Into<String>) {
        let (text, next) = (text.into(), self.list.len());
        let index = *self.by_node.entry((origin.line(), path.clone(), text.clone())).or_insert(next);
        if index == next {
            self.push(origin, path.clone(), text);
        }
        let versions = &mut self.list[index].versions;
        if versions.last() != Some(&self.version) {
            versions.push(self.version.clone());
        }
    }

    pub fn finish(self) -> Vec<Remark> {
        self.list
    }

    fn push(&mut self, origin: &Origin, path: Path, text: String) {
        self.list.push(Remark { origin: origin.clone(), crd: self.crd.clone(), versions: Vec::new(), path, text });
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { origin, crd, versions, path, text } = self;
        let origin = if origin.is_known() { format!("{origin}: ") } else { String::new() };
        let node = if versions.is_empty() { String::new() } else { format!(" {} {path}", versions.join(",")) };
        f.write_str(&printable(&format!("{origin}{crd}{node}: {text}")))
    }
}
