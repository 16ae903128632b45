//! What a check finds.

use std::fmt;

use crdsmith_model::prose::printable;
use crdsmith_model::{Origin, Path};

use super::rule::Rule;

/// Whether a [`Problem`] stops the CRD from being installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The server accepts the CRD, but it will not work as written.
    Warning,
    /// The server refuses the CRD.
    Error,
}

/// One thing that is wrong with a CRD. It prints with its place and remedy.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: Rule,
    /// The name of the CRD.
    pub object: String,
    pub field: String,
    pub message: String,
    pub remedy: Option<String>,
    pub origin: Origin,
    /// The name of the version, if the problem is within one.
    pub version: Option<String>,
    /// The node, if the problem is within a schema.
    pub path: Option<Path>,
}

impl Severity {
    /// `error` or `warning`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Problem {
    /// The id of the rule that found it, such as `cel-cost`.
    pub fn rule(&self) -> &'static str {
        self.rule.id()
    }

    /// Whether the server refuses the CRD for this.
    pub fn severity(&self) -> Severity {
        self.rule.severity()
    }

    /// Short for a [`severity`](Self::severity) of [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// The key in the CRD, such as `spec.versions[0].schema.openAPIV3Schema.properties[spec].type`.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// One line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, where the message does not say.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }

    /// The manifest or Rust file that it comes from.
    pub fn file(&self) -> Option<&str> {
        self.origin.file()
    }

    /// The line in that file, counted from one.
    pub fn line(&self) -> Option<u32> {
        self.origin.line()
    }

    /// The CRD and the place in it, as short as it can be said: `widgets.example.com v1 .spec.ports[*]`.
    pub fn subject(&self) -> String {
        let place = match (&self.version, &self.path) {
            (Some(version), Some(path)) => format!("{version} {path}"),
            _ => self.field.clone(),
        };
        printable(format!("{} {place}", self.object).trim()).into_owned()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.origin.is_known() {
            write!(f, "{}: ", printable(&self.origin.to_string()))?;
        }
        write!(f, "{}: {}", self.subject(), self.message)?;
        match &self.remedy {
            Some(remedy) => write!(f, "\n  help: {remedy}"),
            None => Ok(()),
        }
    }
}
