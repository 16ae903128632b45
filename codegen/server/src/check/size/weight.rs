//! The length of a CRD as Go writes it in JSON, counted without writing it.

use crdsmith_model::{CelRule, Definition, Extras, Schema, Setting, Spec, Step, Version, VersionSchema};
use serde_json::Value;

/// Subtrees below this size are not worth naming.
const NOTABLE: usize = 4096;

#[derive(Default)]
pub(super) struct Weight {
    pub bytes: usize,
    /// The share of `bytes` that descriptions have.
    pub descriptions: usize,
    /// The notable children.
    pub parts: Vec<(Step, Self)>,
}

impl Weight {
    pub fn of(node: &Schema) -> Self {
        let mut weight = Self::default();
        let mut members = extras_bytes(&node.extras);
        node.for_each_keyword(|keyword, setting| {
            let bytes = keyword.len() + r#""":,"#.len() + weight.of_setting(keyword, setting);
            weight.descriptions += if keyword == "description" { bytes } else { 0 };
            members += bytes;
        });
        weight.bytes = enclosed(members);
        weight
    }

    fn of_setting(&mut self, keyword: &str, setting: Setting) -> usize {
        match setting {
            Setting::Flag(flag) => json_bytes(&flag.into()),
            Setting::Integer(integer) => json_bytes(&integer.into()),
            Setting::Number(number) => number.to_string().len(),
            Setting::Text(text) => text_bytes(text),
            Setting::Texts(texts) => joined(texts.iter().map(|text| text_bytes(text))),
            Setting::Json(value) => json_bytes(value),
            Setting::Jsons(values) => joined(values.iter().map(json_bytes)),
            Setting::Rules(rules) => joined(rules.iter().map(rule_bytes)),
            Setting::Nodes(branches) => joined(branches.iter().map(|branch| Self::of(branch).bytes)),
            Setting::Node(branch) if keyword == "not" => Self::of(branch).bytes,
            Setting::Node(child) => {
                self.of_child(child, || if keyword == "items" { Step::Items } else { Step::Values })
            }
            Setting::Fields(fields) => joined(
                fields.iter().map(|(name, field)| text_bytes(name) + 1 + self.of_child(field, || Step::field(name))),
            ),
        }
    }

    fn of_child(&mut self, child: &Schema, step: impl FnOnce() -> Step) -> usize {
        let weight = Self::of(child);
        let bytes = weight.bytes;
        self.descriptions += weight.descriptions;
        if bytes >= NOTABLE {
            self.parts.push((step(), weight));
        }
        bytes
    }
}

/// The length of everything but the schemas.
pub(super) fn around_schemas(definition: &Definition) -> usize {
    let Definition { origin: _, legacy: _, metadata, spec, status, conversions: _, extras } = definition;
    let spec = Spec {
        origin: spec.origin.clone(),
        group: spec.group.clone(),
        names: spec.names.clone(),
        scope: spec.scope,
        versions: spec.versions.iter().map(with_empty_schema).collect(),
        conversion: spec.conversion.clone(),
        preserve_unknown_fields: spec.preserve_unknown_fields,
        extras: spec.extras.clone(),
    };
    let empty_schemas = spec.versions.iter().filter_map(Version::root).count() * "{}".len();
    let (mut metadata, status, extras) = (metadata.clone(), status.clone(), extras.clone());
    // A CRD that was read from a cluster has these, and nobody sends them.
    metadata.remove("managedFields");
    if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.remove(super::LAST_APPLIED);
    }
    json_bytes(&Definition { metadata, spec, status, extras, ..Definition::default() }.to_json()) - empty_schemas
}

fn with_empty_schema(version: &Version) -> Version {
    let empty = |schema: &VersionSchema| VersionSchema {
        origin: schema.origin.clone(),
        root: schema.root.as_ref().map(|_| Schema::default()),
        extras: schema.extras.clone(),
    };
    Version {
        origin: version.origin.clone(),
        name: version.name.clone(),
        deprecation_warning: version.deprecation_warning.clone(),
        schema: version.schema.as_ref().map(empty),
        subresources: version.subresources.clone(),
        columns: version.columns.clone(),
        selectable_fields: version.selectable_fields.clone(),
        extras: version.extras.clone(),
        ..*version
    }
}

fn rule_bytes(rule: &CelRule) -> usize {
    let CelRule { origin: _, rule, message, message_expression, reason, field_path, optional_old_self, extras } = rule;
    let texts = [
        ("rule", Some(rule).filter(|rule| !rule.is_empty())),
        ("message", message.as_ref()),
        ("messageExpression", message_expression.as_ref()),
        ("reason", reason.as_ref()),
        ("fieldPath", field_path.as_ref()),
    ];
    let texts: usize = texts.iter().filter_map(|(key, text)| Some(member(key, text_bytes((*text)?)))).sum();
    let flag = optional_old_self.map_or(0, |flag| member("optionalOldSelf", json_bytes(&flag.into())));
    enclosed(texts + flag + extras_bytes(extras))
}

fn extras_bytes(extras: &Extras) -> usize {
    extras.0.iter().map(|extra| member(&extra.key, json_bytes(&extra.value))).sum()
}

pub(super) fn json_bytes(value: &Value) -> usize {
    match value {
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string().len(),
        Value::String(text) => text_bytes(text),
        Value::Array(items) => joined(items.iter().map(json_bytes)),
        Value::Object(entries) => enclosed(entries.iter().map(|(key, value)| member(key, json_bytes(value))).sum()),
    }
}

/// Go also escapes the characters that are special in HTML.
fn text_bytes(text: &str) -> usize {
    let escape = |byte: &u8| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 1,
        b'<' | b'>' | b'&' | ..0x20 => 5,
        _ => 0,
    };
    // A test without branches lets the compiler pass over plain text many bytes at a time.
    let is_special = |byte: u8| (byte < 0x20) | (byte == b'"') | (byte == b'&') | (byte | 2 == b'>') | (byte == b'\\');
    let chunks =
        text.as_bytes().chunks(32).filter(|chunk| chunk.iter().fold(false, |any, byte| any | is_special(*byte)));
    text.len() + chunks.flatten().map(escape).sum::<usize>() + 2
}

/// With its colon and the comma after it.
fn member(key: &str, value: usize) -> usize {
    text_bytes(key) + value + 2
}

fn joined(items: impl Iterator<Item = usize>) -> usize {
    enclosed(items.map(|item| item + 1).sum())
}

/// The closing bracket takes the place of the last comma.
fn enclosed(members: usize) -> usize {
    members.max(1) + 1
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn counts_what_would_be_written() {
        let field = json!({"type": "string", "description": "a\n\"ä\" < b", "enum": ["a", 1.5, null], "maxLength": 10});
        let rule = json!({"rule": "true", "message": "m", "optionalOldSelf": false, "unknown": {}});
        let root = json!({
            "properties": {"a": field, "b": {"items": field, "nullable": false}, "c": {"additionalProperties": false}},
            "required": ["a", "b"],
            "oneOf": [{}, {"not": {"minimum": -1}}],
            "default": {"a": []},
            "x-kubernetes-validations": [rule],
        });
        let versions = json!([{"name": "v1", "schema": {"openAPIV3Schema": root}}, {"name": "v2"}]);
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "n"},
            "spec": {"group": "g", "versions": versions},
        });
        let definition = Definition::from_json(&crd).unwrap();

        let counted = around_schemas(&definition) + Weight::of(definition.spec.versions[0].root().unwrap()).bytes;
        assert_eq!(counted, definition.to_json().to_string().replace('<', r"\u003c").len());
    }
}
