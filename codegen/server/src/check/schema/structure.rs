//! What every node must have, and what none may.

use crdsmith_model::{Additional, Extra, Type};
use serde_json::Value;

use super::site::Site;
use crate::check::findings::Findings;
use crate::check::{Rule, decoding};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// Holds in branches too.
pub(super) fn keywords(site: &Site, findings: &mut Findings) {
    let node = site.node;
    for extra in &node.extras.0 {
        leftover(extra, site, findings);
    }
    if node.unique_items {
        findings
            .report(Rule::UnsupportedKeyword, site.key("uniqueItems"), "a CRD cannot use `uniqueItems: true`")
            .help("use `x-kubernetes-list-type: set`");
    }
    if !node.properties.is_empty() && !matches!(node.additional_properties, None | Some(Additional::Allowed(true))) {
        let remedy = match node.values() {
            Some(_) => "make it a struct or a map, or keep further fields with `x-kubernetes-preserve-unknown-fields`",
            None => "remove `additionalProperties: false`; the server prunes unknown fields anyway",
        };
        let message = "an object cannot have both `properties` and `additionalProperties`";
        findings.report(Rule::Structural, site.key("additionalProperties"), message).help(remedy);
    }
    if let Some(docs) = node.external_docs.as_ref().filter(|docs| !is_external_docs(docs)) {
        let expected = "an object with a `url` and a `description`";
        decoding::mistyped("externalDocs", docs, expected, site.key("externalDocs"), findings);
    }
}

fn is_external_docs(docs: &Value) -> bool {
    docs.is_object() && ["url", "description"].iter().all(|&key| docs[key].is_null() || docs[key].is_string())
}

fn leftover(extra: &Extra, site: &Site, findings: &mut Findings) {
    let spot = || site.key(&extra.key).at(&extra.origin);
    match (extra.key.as_str(), &extra.value) {
        ("items", _) if is_tuple(extra) => findings
            .report(Rule::UnsupportedKeyword, spot(), "`items` must be one schema, not a list of them")
            .help("give all items one schema, or use an object with a field for each"),
        (PRESERVE, Value::Bool(false)) => findings
            .report(Rule::Structural, spot(), format!("`{PRESERVE}` cannot be false"))
            .help("remove it; unknown fields are pruned by default"),
        // The server reads these as if the key were absent.
        ("items", _) => {}
        ("type", Value::String(word)) if word.is_empty() => {}
        _ => decoding::extra(extra, &site.spot(), findings),
    }
}

fn is_tuple(items: &Extra) -> bool {
    items.value.as_array().is_some_and(|schemas| !schemas.is_empty())
}

/// Whether the node has a `type` that was reported as unreadable.
pub(super) fn has_unreadable_type(site: &Site) -> bool {
    let extras = &site.node.extras;
    decoding::is_mistyped(extras, "type") && !decoding::is_written_as(extras, "type", "")
}

/// Holds outside branches.
pub(super) fn ty(site: &Site, findings: &mut Findings) {
    let node = site.node;
    if node.ty.is_none() && !node.int_or_string && !node.preserve_unknown_fields && !has_unreadable_type(site) {
        let remedy = if site.is_resource() || !node.properties.is_empty() || node.additional_properties.is_some() {
            "add `type: object`"
        } else if node.items.is_some() {
            "add `type: array`"
        } else {
            "give it one; for any JSON value, set `x-kubernetes-preserve-unknown-fields: true`"
        };
        findings.report(Rule::Structural, site.key("type"), "the node has no `type`").help(remedy);
    }
    if node.ty == Some(Type::Array) && node.items.is_none() && !node.extras.get("items").is_some_and(is_tuple) {
        findings
            .report(Rule::Structural, site.key("items"), "the array has no schema for its `items`")
            .help("for items of any kind, use `items: {x-kubernetes-preserve-unknown-fields: true}`");
    }
    let others = [(PRESERVE, node.preserve_unknown_fields), ("x-kubernetes-embedded-resource", node.embedded_resource)];
    for (keyword, _) in others.into_iter().filter(|&(_, is_set)| is_set && node.int_or_string) {
        let message = format!("`{keyword}` cannot be combined with `x-kubernetes-int-or-string`");
        findings.report(Rule::Structural, site.key(keyword), message);
    }
}
