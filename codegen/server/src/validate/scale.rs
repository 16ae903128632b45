//! What the scale subresource demands of the fields that it reads.

use crdsmith_model::{Notation, Scale};
use serde_json::Value;

use super::outcome::{Cause, Finding};
use super::trail::Segment;

pub(super) fn spec_error(scale: &Scale, resource: &Value) -> Option<Finding> {
    replicas_error(&scale.spec_replicas_path, resource)
}

pub(super) fn status_errors(scale: &Scale, resource: &Value) -> impl Iterator<Item = Finding> {
    let selector = scale.label_selector_path.as_deref();
    let selector = selector.and_then(|path| error(path, resource, Value::is_string, "a string"));
    replicas_error(&scale.status_replicas_path, resource).into_iter().chain(selector)
}

fn replicas_error(path: &str, resource: &Value) -> Option<Finding> {
    let is_count = |value: &Value| value.as_i64().is_some_and(|count| (0..=i32::MAX.into()).contains(&count));
    error(path, resource, is_count, "an integer from 0 to 2147483647")
}

/// The field may be absent. The server reports it with the leading dot of the CRD's path.
fn error(path: &str, resource: &Value, fits: fn(&Value) -> bool, expected: &str) -> Option<Finding> {
    let steps = Notation::Dotted.path(path)?;
    let mut value = Some(resource);
    for key in steps.names() {
        value = match value {
            Some(Value::Null) => return None,
            Some(Value::Object(entries)) => Some(entries.get(key)?),
            _ => None,
        };
    }
    (!value.is_some_and(fits)).then(|| Finding {
        field: path.to_owned(),
        message: format!("must be {expected}, since the scale subresource reads it"),
        location: steps.names().map(|key| Segment::Key(key.to_owned())).collect(),
        cause: Cause::Scale,
    })
}
