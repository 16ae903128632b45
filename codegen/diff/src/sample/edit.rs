//! Setting and removing values deep inside others.

use std::sync::LazyLock;

use crdsmith_model::{Path, Schema, Step};
use crdsmith_server::validate::Segment;
use serde_json::{Map, Value};

use super::maker::Maker;

/// Stands in for a node that the schema lacks.
pub(super) static ANYTHING: LazyLock<Schema> =
    LazyLock::new(|| Schema { preserve_unknown_fields: true, ..Schema::default() });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub at: Vec<Segment>,
    /// `None` removes what is there.
    pub value: Option<Value>,
}

impl Edit {
    /// The same edit, from a value that holds the one that it was made for.
    pub fn below(&self, holder: &[Segment]) -> Self {
        Self { at: [holder, &self.at].concat(), value: self.value.clone() }
    }
}

impl<'a> Maker<'a> {
    /// Makes up whatever holds the edited place. An index past the end of a list adds a copy of its last item.
    pub fn apply(&self, mut node: &'a Schema, mut value: &mut Value, edit: &Edit) {
        let (way, removed) = match (&edit.value, edit.at.split_last()) {
            (None, Some((last, way))) => (way, Some(last)),
            _ => (&edit.at[..], None),
        };
        for segment in way {
            (node, value) = (child(node, segment), self.enter(node, value, segment));
        }
        match (removed, value) {
            (Some(Segment::Key(key)), Value::Object(entries)) => drop(entries.remove(key)),
            (Some(&Segment::Index(index)), Value::Array(items)) if index < items.len() => drop(items.remove(index)),
            (Some(_), _) => {}
            (None, value) => value.clone_from(edit.value.as_ref().unwrap_or(&Value::Null)),
        }
    }

    fn enter<'v>(&self, node: &'a Schema, value: &'v mut Value, segment: &Segment) -> &'v mut Value {
        match segment {
            Segment::Key(key) => {
                if !value.is_object() {
                    *value = Map::new().into();
                }
                if value.get(key).is_none() {
                    value[key] = self.field(node, key);
                }
                &mut value[key]
            }
            &Segment::Index(index) => {
                let mut items = value.as_array_mut().map(std::mem::take).unwrap_or_default();
                if items.is_empty() {
                    items.push(self.minimal(child(node, segment)));
                }
                if index >= items.len() {
                    items.extend(items.last().cloned());
                }
                let index = index.min(items.len() - 1);
                *value = items.into();
                &mut value[index]
            }
        }
    }
}

pub fn child<'a>(node: &'a Schema, segment: &Segment) -> &'a Schema {
    match segment {
        Segment::Key(key) => node.entry(key),
        Segment::Index(_) => node.items.as_deref(),
    }
    .unwrap_or(&ANYTHING)
}

pub fn node_at<'a>(root: &'a Schema, at: &[Segment]) -> &'a Schema {
    at.iter().fold(root, child)
}

pub fn value_at<'v>(root: &'v Value, at: &[Segment]) -> Option<&'v Value> {
    at.iter().try_fold(root, |value, segment| match segment {
        Segment::Key(key) => value.get(key),
        Segment::Index(index) => value.get(index),
    })
}

/// The first place that a schema path stands for.
pub fn locate(root: &Schema, path: &Path) -> Vec<Segment> {
    let mut node = root;
    let segment = |step: &Step| {
        let segment = match step {
            Step::Field(name) => Segment::Key(name.to_string()),
            // A CEL macro iterates over maps as it does over lists.
            Step::Items if node.values().is_none() => Segment::Index(0),
            Step::Items | Step::Values => Segment::Key(map_key(0)),
        };
        node = child(node, &segment);
        segment
    };
    path.steps().iter().map(segment).collect()
}

pub(super) fn map_key(index: usize) -> String {
    format!("key{}", index + 1)
}

/// Roughly what it costs to copy or judge a value.
pub fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(entries) => entries.values().map(weight).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}
