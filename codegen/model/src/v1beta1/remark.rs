//! What a conversion repaired or lost, and where.

use crate::prose::printable;
use crate::{Definition, Diagnostic, Origin, Path, Subject};

/// Collects the remarks about one CRD.
pub struct Remarks {
    crd: String,
    version: String,
    list: Vec<Diagnostic>,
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
        match &mut self.list[index].subject.version {
            Some(versions) if versions.rsplit(',').next() == Some(&self.version) => {}
            Some(versions) => *versions += &format!(",{}", self.version),
            none => *none = Some(self.version.clone()),
        }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.list
    }

    fn push(&mut self, origin: &Origin, path: Path, text: String) {
        let subject = Subject { path: Some(path), ..Subject::named(&self.crd) };
        self.list.push(Diagnostic { subject, ..Diagnostic::warning(origin.clone(), printable(&text)) });
    }
}
