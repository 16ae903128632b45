//! Collects problems, each at a key of the CRD.

use std::collections::HashSet;

use crdsmith_model::prose::printable;
use crdsmith_model::{Diagnostic, Level, Origin, Path, Subject};

use super::Rule;
use crate::Kubernetes;

/// A key of the CRD, and where it was written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spot {
    pub field: String,
    pub origin: Origin,
    pub version: Option<String>,
    pub path: Option<Path>,
}

impl Spot {
    pub fn key(&self, key: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { field: format!("{}{dot}{key}", self.field), ..self.clone() }
    }

    pub fn entry(&self, index: impl std::fmt::Display) -> Self {
        Self { field: format!("{}[{index}]", self.field), ..self.clone() }
    }

    /// A part with no origin of its own keeps that of what holds it.
    pub fn at(mut self, origin: &Origin) -> Self {
        if origin.is_known() {
            self.origin = origin.clone();
        }
        self
    }
}

pub(crate) struct Findings<'a> {
    pub target: Kubernetes,
    object: &'a str,
    problems: Vec<Diagnostic>,
    errors: usize,
}

/// The problem that was just reported.
pub(crate) struct Reported<'a>(Option<&'a mut Diagnostic>);

impl Reported<'_> {
    pub fn help(self, remedy: impl Into<String>) {
        self.help_if_any(Some(remedy.into()));
    }

    pub fn help_if_any(self, remedy: Option<String>) {
        if let Some(problem) = self.0 {
            problem.remedy = remedy.map(|remedy| printable(&remedy).into_owned());
        }
    }
}

impl<'a> Findings<'a> {
    pub fn new(object: &'a str, target: Kubernetes) -> Self {
        Self { target, object, problems: Vec::new(), errors: 0 }
    }

    pub fn report(&mut self, rule: Rule, spot: Spot, message: impl Into<String>) -> Reported<'_> {
        self.add(rule.id(), rule.level(), spot, message)
    }

    pub fn add(&mut self, rule: &'static str, level: Level, spot: Spot, message: impl Into<String>) -> Reported<'_> {
        let Spot { field, origin, version, path } = spot;
        let subject = Subject { object: self.object.to_owned(), version, path, field };
        self.errors += usize::from(level == Level::Error);
        let problem = Diagnostic::new(level, origin, printable(&message.into()));
        self.problems.push(Diagnostic { rule: Some(rule), subject, ..problem });
        Reported(self.problems.last_mut())
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Errors first, then by line. A Rust field that many places share is one mistake, and is reported once.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        self.problems.retain(|problem| match problem.origin.rust() {
            Some(rust) if problem.subject.path.is_some() => seen.insert((rust.clone(), problem.message.clone())),
            _ => true,
        });
        self.problems.sort_by_key(|problem| (!problem.is_error(), problem.origin.line()));
        self.problems
    }
}
