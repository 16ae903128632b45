//! Finds the deprecated fields that a resource sets. The server says nothing of them.

use crdsmith_model::{Deprecation, Schema, Step};
use serde_json::Value;

use super::outcome::{Cause, Finding};
use super::trail::Trail;

/// The part of a schema that leads to deprecated fields. Mostly it is empty, and then a resource costs nothing.
#[derive(Default)]
pub(super) struct Deprecations {
    own: Option<Deprecation>,
    below: Vec<(Step, Self)>,
}

impl Deprecations {
    pub fn of(node: &Schema) -> Self {
        let below = node.children().map(|(step, child)| (step, Self::of(child)));
        let below = below.filter(|(_, child)| child.own.is_some() || !child.below.is_empty()).collect();
        Self { own: node.deprecation(), below }
    }

    /// `value` is as it was written, so that a default is no use of a field.
    pub fn find(&self, value: &Value, trail: &Trail, found: &mut Vec<Finding>) {
        if let Some(deprecation) = self.own.as_ref().filter(|_| !value.is_null()) {
            found.push(Finding::new(trail, Cause::Deprecated, format!("is {}", deprecation.clause())));
        }
        for (step, child) in &self.below {
            match (step, value) {
                (Step::Field(name), _) => child.find(&value[&**name], &trail.field(name), found),
                (Step::Items, Value::Array(items)) => {
                    items.iter().enumerate().for_each(|(index, item)| child.find(item, &trail.index(index), found));
                }
                (Step::Values, Value::Object(entries)) => {
                    entries.iter().for_each(|(key, entry)| child.find(entry, &Trail::Key(trail, key), found));
                }
                (Step::Items | Step::Values, _) => {}
            }
        }
    }
}
