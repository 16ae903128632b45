//! The one error type: why something could not be done, where, and what to do about it.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fmt, io};

use crate::{Diagnostic, Level, Origin};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more reasons why crdsmith could not do its work, each with a place and a remedy.
///
/// A refused CRD, an invalid resource or a breaking change is a result, not an error.
pub struct Error {
    faults: Vec<Diagnostic>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Diagnostic::new(Level::Error, Origin::Unknown, cause).into()
    }

    /// A failed file operation, where `action` completes "cannot …".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::PermissionDenied => "check the permissions of the file and its folder",
            io::ErrorKind::StorageFull => "free some disk space and run the command again",
            _ => "check the path and run the command again",
        };
        Self::new(format!("cannot {action}: {error}"))
            .at(&Origin::in_file(path.display().to_string(), 0))
            .remedy(remedy)
    }

    /// Gives a place to the faults that have none yet.
    pub fn at(mut self, origin: &Origin) -> Self {
        for fault in self.faults.iter_mut().filter(|fault| !fault.origin.is_known()) {
            fault.origin = origin.clone();
        }
        self
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        if let Some(fault) = self.faults.last_mut() {
            fault.remedy = Some(remedy.into());
        }
        self
    }

    /// Fails with all of `errors` at once, if there are any.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let faults: Vec<_> = errors.into_iter().flat_map(|error| error.faults).collect();
        if faults.is_empty() { Ok(()) } else { Err(Self { faults }) }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.faults.extend(other.faults);
        self
    }

    /// Keeps the first of the faults that read alike: a type's are met once for each CRD and release that holds it.
    pub fn distinct(mut self) -> Self {
        let mut seen = BTreeSet::new();
        self.faults.retain(|fault| seen.insert(fault.to_string()));
        self
    }

    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Self { faults: vec![fault] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults: Vec<_> = self.faults().iter().map(Diagnostic::to_string).collect();
        f.write_str(&faults.join("\n"))
    }
}

// `unwrap` in a test and `?` in `main` print this form, and should read as well as the other.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
