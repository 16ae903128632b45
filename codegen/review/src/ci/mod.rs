//! Findings in the forms that CI systems show beside the code: GitHub workflow commands and SARIF.

mod github;
mod sarif;
mod sarif_stream;

use crdsmith_model::Origin;
pub use github::github;
pub use sarif::{RuleText, result as sarif_result, sarif};
pub use sarif_stream::{SARIF_OPENING, sarif_closing};

/// One finding at one place. The writers escape all of its text.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub rule: &'static str,
    pub level: Level,
    /// One line, such as the object and field.
    pub title: String,
    /// May have several lines.
    pub message: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Annotation {
    /// The file as CI systems match it against the checkout: relative where it can be, with forward slashes.
    fn file(&self) -> Option<String> {
        let file = std::path::Path::new(self.origin.file()?);
        let checkout = std::env::current_dir().unwrap_or_default();
        let relative = file.strip_prefix(&checkout).or_else(|_| file.strip_prefix(".")).unwrap_or(file);
        Some(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}
