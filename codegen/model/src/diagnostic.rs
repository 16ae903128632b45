//! A message at a place: every error, problem, warning and note is one.

use std::fmt;

use crate::prose::printable;
use crate::{Origin, Path};

/// It prints as `origin: subject: message`, with the remedy on a line of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub level: Level,
    /// The id that `crdsmith explain` takes, if a rule found this.
    pub rule: Option<&'static str>,
    pub origin: Origin,
    pub subject: Subject,
    pub message: String,
    pub remedy: Option<String>,
}

/// Worse is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Note,
    Warning,
    /// Fails a run like an error, without saying that the server would refuse.
    Unchecked,
    Error,
}

/// The object that a message is about, and the part of it. It prints as `widgets.example.com v1 .spec.ports[*]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    pub object: String,
    /// The API version, within a CRD.
    pub version: Option<String>,
    /// The node, within a schema.
    pub path: Option<Path>,
    /// The key in the manifest, as the server spells it.
    pub field: String,
}

impl Diagnostic {
    pub fn new(level: Level, origin: Origin, message: impl Into<String>) -> Self {
        Self { level, rule: None, origin, subject: Subject::default(), message: message.into(), remedy: None }
    }

    /// Something that was done or skipped, which the user should know.
    pub fn note(origin: Origin, message: impl Into<String>) -> Self {
        Self::new(Level::Note, origin, message)
    }

    pub fn warning(origin: Origin, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, origin, message)
    }

    pub fn help(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Unchecked => "unchecked",
            Self::Error => "error",
        }
    }
}

impl Subject {
    pub fn named(object: impl Into<String>) -> Self {
        Self { object: object.into(), ..Self::default() }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = match (&self.version, &self.path) {
            (Some(version), Some(path)) => format!("{version} {path}"),
            _ => self.field.clone(),
        };
        f.write_str(&printable(format!("{} {part}", self.object).trim()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for lead in [self.origin.to_string(), self.subject.to_string()].iter().filter(|lead| !lead.is_empty()) {
            write!(f, "{}: ", printable(lead))?;
        }
        f.write_str(&self.message)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n  help: {remedy}"))
    }
}
