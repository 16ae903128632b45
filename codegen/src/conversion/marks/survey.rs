//! Reads the form of a version from its JSON Schema.

use serde_json::{Map, Value};

use super::outline::Outline;
use crate::conversion::form::Form;
use crate::declare::__private::Marker;
use crate::declare::{Role, Timeline};

const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// The keywords under which a node has others for the same value.
pub(super) const PARTS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

struct Survey<'a> {
    outline: &'a Outline,
    timeline: Timeline,
    /// The named types that are being read.
    open: Vec<&'a str>,
}

impl Outline {
    pub fn form(&self, version: &'static str) -> Form {
        self.form_of(&self.root, version)
    }

    pub(super) fn form_of(&self, node: &Value, version: &'static str) -> Form {
        let mut form = Form::default();
        let mut timeline = self.session.timeline.clone();
        timeline.view.shown = version;
        Survey { outline: self, timeline, open: Vec::new() }.read(node, &mut form);
        form
    }
}

impl Survey<'_> {
    fn read(&mut self, node: &Value, form: &mut Form) {
        if let Some((name, schema)) = self.outline.target(node) {
            if self.open.contains(&name.as_str()) {
                form.is_loose = true;
            } else {
                self.open.push(name);
                self.read(schema, form);
                self.open.pop();
            }
        }
        PARTS.iter().flat_map(|key| list(node, key)).for_each(|part| self.read(part, form));
        for (name, field) in node["properties"].as_object().into_iter().flatten() {
            self.read(field, form.fields.entry(name.clone()).or_default());
        }
        for items in list(node, "prefixItems").iter().chain(node.get("items")) {
            self.read(items, form.items.get_or_insert_default());
        }
        let others = ["additionalProperties", "unevaluatedProperties"].into_iter().filter_map(|key| node.get(key));
        let by_pattern = node["patternProperties"].as_object().into_iter().flat_map(Map::values);
        for values in others.chain(by_pattern).filter(|values| **values != false) {
            self.read(values, form.values.get_or_insert_default());
        }
        keywords(node, form);
        for note in self.outline.notes(node) {
            if note.role != Role::Variant || form.note.is_none() {
                form.note = Some(note);
            }
            self.markers(note.item.markers, form);
        }
    }

    fn markers(&self, markers: &'static [Marker], form: &mut Form) {
        for marker in self.timeline.active(markers) {
            let (markers, inner) = match marker {
                Marker::Items(markers) => (markers, form.items.as_deref_mut()),
                Marker::Values(markers) => (markers, form.values.as_deref_mut()),
                Marker::Property(name, markers) => (markers, form.fields.get_mut(*name)),
                Marker::Set(LIST_MAP_KEYS, keys) => {
                    form.keys = texts(&keys.evaluate().unwrap_or_default());
                    continue;
                }
                Marker::Unset(keywords) if keywords.contains(&LIST_MAP_KEYS) => {
                    form.keys.clear();
                    continue;
                }
                _ => {
                    form.is_open |= matches!(marker, Marker::Set(PRESERVE | "x-kubernetes-embedded-resource", _));
                    form.is_loose |= matches!(marker, Marker::Set("type" | "enum", _) | Marker::IntOrString)
                        || matches!(marker, Marker::Extend(_) | Marker::Raw(_) | Marker::Schemaless);
                    continue;
                }
            };
            inner.into_iter().for_each(|inner| self.markers(markers, inner));
        }
    }
}

fn keywords(node: &Value, form: &mut Form) {
    let types = texts(&node["type"]);
    let has = |name: &str| types.iter().any(|ty| ty == name);
    let words = [texts(&node["enum"]), texts(&node["const"])].concat();
    form.has_free_text |= has("string") && words.is_empty();
    form.words.extend(words);
    if has("integer") {
        let format = node["format"].as_str().unwrap_or_default();
        let bits = format.trim_start_matches(char::is_alphabetic).parse().ok().filter(|bits| (8..64).contains(bits));
        let half = 1_i128 << (bits.unwrap_or(64_u32) - 1);
        let (least, most) = if format.starts_with("uint") { (0, 2 * half - 1) } else { (-half, half - 1) };
        form.range = Some(form.range.map_or((least, most), |(low, high)| (low.min(least), high.max(most))));
    }
    // The generator has the server keep all of a foreign object that lists no fields, such as a `RawExtension`.
    let is_opaque =
        has("object") && node.get("properties").is_none() && form.fields.is_empty() && form.values.is_none();
    form.is_open |= node[PRESERVE] == true || is_opaque;
    form.is_loose |= node["x-kubernetes-int-or-string"] == true || *node == true;
    form.keys.extend(texts(&node[LIST_MAP_KEYS]));
    form.types.extend(types.into_iter().filter(|ty| ty != "null"));
}

pub(super) fn list<'a>(node: &'a Value, key: &str) -> &'a [Value] {
    node[key].as_array().map_or(&[], Vec::as_slice)
}

/// A string, or the strings in a list.
fn texts(value: &Value) -> Vec<String> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str).map(str::to_owned).collect()
}
