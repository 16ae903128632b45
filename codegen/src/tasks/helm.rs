//! CRDs as Helm templates that render to the CRDs themselves.

use crdsmith_model::yaml;
use serde_json::Value;

/// Helm deletes these words from whatever a template renders, however it spells them.
const ERASED: &str = "<no value>";

pub(super) fn document(mut crd: Value) -> String {
    // Otherwise `helm uninstall` deletes the CRD, and every object of its kind with it.
    if let Some(metadata) = crd.get_mut("metadata").and_then(Value::as_object_mut) {
        let annotations = metadata.entry("annotations").or_insert(Value::Null);
        if annotations.is_object() || annotations.is_null() {
            annotations["helm.sh/resource-policy"] = "keep".into();
        }
    }
    let text = yaml::write(&crd);
    // JSON is YAML too, and its escapes hide the words until the manifest is parsed.
    if text.contains(ERASED) { format!("{crd:#}\n").replace(ERASED, r"\u003cno value>") } else { text }
}

pub(super) fn escape_actions(text: &str) -> String {
    text.replace("{{", r#"{{ "{{" }}"#)
}
