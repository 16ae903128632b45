//! The keywords that a schema node has, by name, for the checks that treat them all alike.

use std::collections::BTreeMap;

use crdsmith_model::{Additional, CelRule, Schema};
use serde_json::{Number, Value};

/// The value of a keyword.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    Flag(bool),
    Integer(i64),
    Number(&'a Number),
    Text(&'a str),
    Texts(&'a [String]),
    Json(&'a Value),
    Jsons(&'a [Value]),
    Node(&'a Schema),
    Nodes(&'a [Schema]),
    Fields(&'a BTreeMap<String, Box<Schema>>),
    Rules(&'a [CelRule]),
}

/// Calls `visit` with each keyword that is set, apart from the extras.
pub(super) fn for_each<'a>(node: &'a Schema, mut visit: impl FnMut(&'static str, Setting<'a>)) {
    #[rustfmt::skip]
    let Schema {
        origin: _, ty, format, title, description, example, external_docs, default, nullable, allowed,
        minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of, min_length, max_length, pattern,
        items, min_items, max_items, unique_items,
        properties, required, additional_properties, min_properties, max_properties, all_of, any_of, one_of, not,
        preserve_unknown_fields, embedded_resource, int_or_string, list_type, list_map_keys, map_type, rules, extras: _,
    } = node;
    let mut set = |keyword, setting: Option<Setting<'a>>| {
        if let Some(setting) = setting {
            visit(keyword, setting);
        }
    };
    let flag = |flag: &bool| flag.then_some(Setting::Flag(true));
    let nodes = |nodes: &'a [Schema]| (!nodes.is_empty()).then_some(Setting::Nodes(nodes));
    let texts = |texts: &'a [String]| (!texts.is_empty()).then_some(Setting::Texts(texts));
    let additional = |additional: &'a Additional| match additional {
        Additional::Allowed(allowed) => Setting::Flag(*allowed),
        Additional::Schema(values) => Setting::Node(values),
    };

    set("type", ty.map(|ty| Setting::Text(ty.as_str())));
    set("format", format.as_deref().map(Setting::Text));
    set("title", title.as_deref().map(Setting::Text));
    set("description", description.as_deref().map(Setting::Text));
    set("example", example.as_ref().map(Setting::Json));
    set("externalDocs", external_docs.as_ref().map(Setting::Json));
    set("default", default.as_ref().map(Setting::Json));
    set("nullable", flag(nullable));
    set("enum", (!allowed.is_empty()).then_some(Setting::Jsons(allowed)));
    set("minimum", minimum.as_ref().map(Setting::Number));
    set("maximum", maximum.as_ref().map(Setting::Number));
    set("exclusiveMinimum", flag(exclusive_minimum));
    set("exclusiveMaximum", flag(exclusive_maximum));
    set("multipleOf", multiple_of.as_ref().map(Setting::Number));
    set("minLength", min_length.map(Setting::Integer));
    set("maxLength", max_length.map(Setting::Integer));
    set("pattern", pattern.as_deref().map(Setting::Text));
    set("items", items.as_deref().map(Setting::Node));
    set("minItems", min_items.map(Setting::Integer));
    set("maxItems", max_items.map(Setting::Integer));
    set("uniqueItems", flag(unique_items));
    set("properties", (!properties.is_empty()).then_some(Setting::Fields(properties)));
    set("required", texts(required));
    set("additionalProperties", additional_properties.as_ref().map(additional));
    set("minProperties", min_properties.map(Setting::Integer));
    set("maxProperties", max_properties.map(Setting::Integer));
    set("allOf", nodes(all_of));
    set("anyOf", nodes(any_of));
    set("oneOf", nodes(one_of));
    set("not", not.as_deref().map(Setting::Node));
    set("x-kubernetes-preserve-unknown-fields", flag(preserve_unknown_fields));
    set("x-kubernetes-embedded-resource", flag(embedded_resource));
    set("x-kubernetes-int-or-string", flag(int_or_string));
    set("x-kubernetes-list-type", list_type.map(|list_type| Setting::Text(list_type.as_str())));
    set("x-kubernetes-list-map-keys", texts(list_map_keys));
    set("x-kubernetes-map-type", map_type.map(|map_type| Setting::Text(map_type.as_str())));
    set("x-kubernetes-validations", (!rules.is_empty()).then_some(Setting::Rules(rules)));
}

pub(super) fn names(node: &Schema) -> Vec<&'static str> {
    let mut names = Vec::new();
    for_each(node, |name, _| names.push(name));
    names
}
