//! A SARIF log in pieces, for results too many to hold: the opening, results with commas between, the closing.

use serde_json::json;

use super::sarif::{RuleText, rule};

pub const SARIF_OPENING: &str =
    r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":["#;

/// `rules` has the id and text of every rule that may have occurred.
pub fn sarif_closing(rules: &[(&str, RuleText)]) -> String {
    let rules: Vec<_> = rules.iter().map(|(id, text)| rule(id, text)).collect();
    let tool = json!({"driver": {"name": "crdsmith", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    format!("],\"tool\":{tool}}}]}}")
}
