//! What one node says of itself, as JSON.

use crdsmith_model::{Additional, Schema};
use serde_json::{Map, Value};

pub type Keywords = Map<String, Value>;

/// Every keyword of a node but its description and its children, with `required` in order.
pub fn keywords(node: &Schema) -> Keywords {
    let mut required = node.required.clone();
    required.sort();
    required.dedup();
    // Spelt out, because `..node.clone()` would copy the whole tree.
    let alone = Schema {
        origin: node.origin.clone(),
        ty: node.ty,
        format: node.format.clone(),
        title: node.title.clone(),
        description: None,
        example: node.example.clone(),
        external_docs: node.external_docs.clone(),
        default: node.default.clone(),
        nullable: node.nullable,
        allowed: node.allowed.clone(),
        minimum: node.minimum.clone(),
        maximum: node.maximum.clone(),
        exclusive_minimum: node.exclusive_minimum,
        exclusive_maximum: node.exclusive_maximum,
        multiple_of: node.multiple_of.clone(),
        min_length: node.min_length,
        max_length: node.max_length,
        pattern: node.pattern.clone(),
        items: None,
        min_items: node.min_items,
        max_items: node.max_items,
        unique_items: node.unique_items,
        properties: <_>::default(),
        required,
        additional_properties: match node.additional_properties {
            Some(Additional::Allowed(allowed)) => Some(Additional::Allowed(allowed)),
            Some(Additional::Schema(_)) | None => None,
        },
        min_properties: node.min_properties,
        max_properties: node.max_properties,
        all_of: node.all_of.clone(),
        any_of: node.any_of.clone(),
        one_of: node.one_of.clone(),
        not: node.not.clone(),
        preserve_unknown_fields: node.preserve_unknown_fields,
        embedded_resource: node.embedded_resource,
        int_or_string: node.int_or_string,
        list_type: node.list_type,
        list_map_keys: node.list_map_keys.clone(),
        map_type: node.map_type,
        rules: node.rules.clone(),
        extras: node.extras.clone(),
    };
    if let Value::Object(keywords) = alone.to_json() { keywords } else { Keywords::new() }
}
