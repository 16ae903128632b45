//! SARIF 2.1.0, as code scanning services take it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Annotation, Level};

/// What a log says once about each rule.
pub struct RuleText {
    /// One line.
    pub summary: String,
    pub help: String,
}

/// A log of one run. `describe` is asked once for each rule that occurs.
pub fn sarif(annotations: &[Annotation], describe: impl Fn(&str) -> RuleText) -> String {
    let ids: BTreeSet<_> = annotations.iter().map(|annotation| annotation.rule).collect();
    let rules: Vec<_> = ids.into_iter().map(|id| rule(id, &describe(id))).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "crdsmith", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": annotations.iter().map(result).collect::<Vec<_>>(),
        }],
    });
    format!("{log:#}\n")
}

pub(super) fn rule(id: &str, text: &RuleText) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": text.summary},
        "fullDescription": {"text": text.help},
        "help": {"text": text.help},
    })
}

pub fn result(annotation: &Annotation) -> Value {
    let level = match annotation.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    let text = plain_text(&format!("{}: {}", annotation.title, annotation.message));
    let locations: Vec<_> = location(annotation).into_iter().collect();
    json!({"ruleId": annotation.rule, "level": level, "message": {"text": text}, "locations": locations})
}

fn location(annotation: &Annotation) -> Option<Value> {
    let mut physical = json!({"artifactLocation": {"uri": uri(&annotation.file()?)}});
    if let Some(line) = annotation.origin.line() {
        physical["region"] = json!({"startLine": line});
    }
    let mut location = json!({"physicalLocation": physical});
    if let Some(rust) = annotation.origin.rust() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": rust.item()}]);
    }
    Some(location)
}

/// In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
fn plain_text(text: &str) -> String {
    text.replace("](", "] (").replace('{', "{{").replace('}', "}}")
}

fn uri(file: &str) -> String {
    let mut uri = String::from(if file.starts_with('/') { "file://" } else { "" });
    for byte in file.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use crdsmith_model::Origin;

    use super::*;

    #[test]
    fn text_stays_text_and_files_become_uris() {
        let annotation = Annotation {
            rule: "rule",
            level: Level::Warning,
            title: "a[*]".into(),
            message: "[click](https://example.com) {0}".into(),
            origin: Origin::in_file("my crds/ä#1.yaml", 7),
        };
        let describe = |id: &str| RuleText { summary: id.to_uppercase(), help: String::new() };
        let log: Value = serde_json::from_str(&sarif(&[annotation.clone(), annotation], describe)).unwrap();

        let run = &log["runs"][0];
        assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), 1);
        assert_eq!(run["results"][1]["message"]["text"], "a[*]: [click] (https://example.com) {{0}}");
        assert_eq!(
            run["results"][0]["locations"][0]["physicalLocation"],
            json!({"artifactLocation": {"uri": "my%20crds/%C3%A4%231.yaml"}, "region": {"startLine": 7}})
        );
    }
}
