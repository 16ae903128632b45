//! Gives the `spec` of a v1beta1 CRD the layout of v1, with the same meaning.

use serde_json::json;

use crate::{Data, Node};

/// Keys that v1beta1 may state once for all versions, with their names within a version.
const SHARED: [(&str, &str); 4] = [
    ("validation", "schema"),
    ("subresources", "subresources"),
    ("additionalPrinterColumns", "additionalPrinterColumns"),
    ("selectableFields", "selectableFields"),
];

pub(super) fn lift(spec: &mut Node) {
    set_default(spec, "scope", "Namespaced".into());
    set_default(spec, "preserveUnknownFields", true.into());
    list_versions(spec);
    for (shared_key, key) in SHARED {
        let Some(shared) = spec.remove(shared_key) else { continue };
        for version in versions(spec).iter_mut().filter(|version| is_unset(version, key)) {
            version.insert(key, shared.clone());
        }
    }
    let columns = versions(spec).iter_mut().filter_map(|version| version.get_mut("additionalPrinterColumns"));
    for column in columns.flat_map(Node::items_mut) {
        if let Some(path) = column.remove("JSONPath") {
            column.insert("jsonPath", path);
        }
    }
    if let Some(conversion) = spec.get_mut("conversion") {
        nest_webhook(conversion);
    }
}

fn list_versions(spec: &mut Node) {
    if let Some(name) = spec.remove("version")
        && versions(spec).is_empty()
    {
        let only = json!([{"name": name.to_value(), "served": true, "storage": true}]);
        spec.insert("versions", Node::from_value(only, name.line));
    }
}

fn nest_webhook(conversion: &mut Node) {
    let review_versions = conversion.remove("conversionReviewVersions").filter(|versions| !versions.items().is_empty());
    let Some(client) = conversion.remove("webhookClientConfig") else { return };
    let line = client.line;
    let review_versions = review_versions.unwrap_or_else(|| Node::from_value(json!(["v1beta1"]), line));
    let entries = vec![("clientConfig".to_owned(), client), ("conversionReviewVersions".to_owned(), review_versions)];
    conversion.insert("webhook", Node { line, data: Data::Map(entries) });
}

fn versions(spec: &mut Node) -> &mut [Node] {
    spec.get_mut("versions").map(Node::items_mut).unwrap_or_default()
}

fn set_default(node: &mut Node, key: &str, value: serde_json::Value) {
    if is_unset(node, key) {
        node.insert(key, Node::from_value(value, node.line));
    }
}

fn is_unset(node: &Node, key: &str) -> bool {
    node.get(key).is_none_or(Node::is_null)
}
