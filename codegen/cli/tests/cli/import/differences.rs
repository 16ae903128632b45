//! Compares a CRD with the one that its imported types generate. The conformance suites use this too.

use serde_json::{Value, json};

/// The places at which the two `spec`s differ, but for what a round trip may change: the order of `required`,
/// what a server fills in, and a plain `apiVersion`, `kind` or `metadata` at the root.
pub fn differences(original: &Value, generated: &Value) -> Vec<String> {
    let mut found = Vec::new();
    compare(&comparable(original), &comparable(generated), "spec", &mut found);
    found
}

fn comparable(crd: &Value) -> Value {
    let mut spec = crd["spec"].clone();
    spec.as_object_mut()
        .into_iter()
        .for_each(|spec| spec.retain(|key, value| key != "preserveUnknownFields" || *value != false));
    let kind = spec["names"]["kind"].as_str().unwrap_or_default().to_owned();
    for (key, name) in [("singular", kind.to_lowercase()), ("listKind", format!("{kind}List"))] {
        if spec["names"][key].is_null() {
            spec["names"][key] = name.into();
        }
    }
    for version in spec["versions"].as_array_mut().into_iter().flatten() {
        let root = &mut version["schema"]["openAPIV3Schema"];
        sort_required(root);
        for (name, ty) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
            let field = &mut root["properties"][name];
            let is_plain =
                field.as_object().is_none_or(|field| field.keys().all(|key| key == "type" || key == "description"));
            if is_plain {
                *field = json!({"type": ty});
            }
        }
    }
    spec
}

fn sort_required(schema: &mut Value) {
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("required", Value::Array(names)) => names.sort_by_key(Value::to_string),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(sort_required),
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => branches.iter_mut().for_each(sort_required),
            ("items" | "additionalProperties" | "not", below) => sort_required(below),
            _ => {}
        }
    }
}

fn compare(original: &Value, generated: &Value, path: &str, found: &mut Vec<String>) {
    match (original, generated) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                match (left.get(key), right.get(key)) {
                    (Some(left), Some(right)) => compare(left, right, &format!("{path}.{key}"), found),
                    (Some(left), None) => found.push(format!("{path}.{key}: lost {left}")),
                    (None, right) => found.extend(right.map(|right| format!("{path}.{key}: gained {right}"))),
                }
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                compare(left, right, &format!("{path}[{index}]"), found);
            }
        }
        _ if original != generated => found.push(format!("{path}: {original} became {generated}")),
        _ => {}
    }
}
