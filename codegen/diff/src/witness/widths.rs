//! Integers that no longer fit their format. The server takes them up to Kubernetes 1.35, and typed clients do not.

use crdsmith_server::validate::{Cause, Finding, Segment};
use serde_json::Value;

use super::sides::Versions;
use super::symptom::{Kind, Symptom};
use crate::sample::node_at;

/// The integers of a resource that are too large for a field that has become `int32`.
pub fn overflows(object: &Value, versions: Versions) -> impl Iterator<Item = Symptom> {
    large_integers(object).into_iter().filter_map(move |(mut at, number)| {
        at.reverse();
        let [was, is] = [versions.old_root(), versions.new_root()]
            .map(|root| node_at(root, &at).format.as_deref() == Some("int32"));
        let symptom = Symptom { at, kind: Kind::LostDefault };
        let message =
            format!("{number} does not fit `int32`, so typed clients refuse it, as does Kubernetes from 1.36");
        let finding = Finding { field: symptom.field(), message, location: symptom.at.clone(), cause: Cause::Format };
        (is && !was).then_some(Symptom { kind: Kind::Refused(finding), ..symptom })
    })
}

/// Each with the way to it, last step first.
fn large_integers(value: &Value) -> Vec<(Vec<Segment>, i64)> {
    let below = |value, segment: &dyn Fn() -> Segment| {
        let mut found = large_integers(value);
        found.iter_mut().for_each(|(at, _)| at.push(segment()));
        found
    };
    match value {
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, it)| below(it, &|| Segment::Key(key.clone()))).collect()
        }
        Value::Array(items) => (0..).zip(items).flat_map(|(index, it)| below(it, &|| Segment::Index(index))).collect(),
        _ => value.as_i64().filter(|&it| i32::try_from(it).is_err()).map(|it| (Vec::new(), it)).into_iter().collect(),
    }
}
