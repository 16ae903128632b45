//! Diagnostics in the forms that CI systems show beside the code: GitHub workflow commands and SARIF.
//!
//! The subject is the title. The writers escape all text.

mod github;
mod sarif;

use crdsmith_model::{Diagnostic, Origin};
pub use github::github;
pub use sarif::{sarif, sarif_envelope, sarif_result};

/// The file as CI systems match it against the checkout: relative where it can be, with forward slashes.
fn file(origin: &Origin) -> Option<String> {
    let file = std::path::Path::new(origin.file()?);
    let checkout = std::env::current_dir().unwrap_or_default();
    let relative = file.strip_prefix(&checkout).or_else(|_| file.strip_prefix(".")).unwrap_or(file);
    Some(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// It may have several lines.
fn message(annotation: &Diagnostic) -> String {
    let help = annotation.remedy.as_ref().map(|remedy| format!("\nhelp: {remedy}"));
    format!("{}{}", annotation.message, help.unwrap_or_default())
}
