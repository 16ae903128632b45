//! Decides a keyword by trying values, where a node allows few enough to try them all.

use crdsmith_model::Schema;
use crdsmith_server::validate::Checker;
use serde_json::Value;

use crate::compare::finding::Judgement;
use crate::view::{Types, View};

const MOST_INTEGERS: f64 = 256.0;

/// Every value that the node accepts, if they can be listed.
pub(super) fn members(node: View) -> Option<Vec<Value>> {
    let mut candidates = if !node.allowed.is_empty() {
        node.allowed.clone()
    } else if node.types() == Types::BOOLEAN {
        vec![false.into(), true.into()]
    } else {
        let (least, most) = (node.minimum.as_ref()?.as_f64()?, node.maximum.as_ref()?.as_f64()?);
        if node.types() != Types::INTEGER || most - least > MOST_INTEGERS {
            return None;
        }
        (least.floor() as i64..=most.ceil() as i64).map(Value::from).collect()
    };
    if node.nullable && node.allowed.is_empty() {
        candidates.push(Value::Null);
    }
    let others = Schema { allowed: Vec::new(), rules: Vec::new(), ..node.schema.clone() };
    let checker = Checker::new(&others);
    // No enum admits a null, even one that lists it.
    candidates.retain(|value| {
        (!value.is_null() || node.allowed.is_empty()) && checker.admit(value.clone(), None).errors().is_empty()
    });
    Some(candidates)
}

/// Whether `keywords` refuse a value of `old`, if its values can be listed.
pub(super) fn by_members(old: View, keywords: &Schema) -> Option<Judgement> {
    let mut members = members(old)?.into_iter();
    let keywords = Schema { preserve_unknown_fields: true, ..keywords.clone() };
    let checker = Checker::new(&keywords);
    Some(Judgement::refusing(
        members.find(|member| !member.is_null() && !checker.admit(member.clone(), None).is_valid()),
    ))
}

/// Looks among `candidates` for a value of `old` that `keywords` refuse.
pub(super) fn refused_among(candidates: Vec<Value>, old: View, keywords: &Schema) -> Option<Value> {
    candidates.into_iter().find(|candidate| !accepts(keywords, candidate) && accepts(&old, candidate))
}

pub(super) fn accepts(schema: &Schema, value: &Value) -> bool {
    Checker::new(schema).admit(value.clone(), None).is_valid()
}

/// The same text for equal values: `1.0` is `1`.
pub(super) fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{key:?}:{}", canonical(value))).collect();
            entries.sort();
            format!("{{{}}}", entries.join(","))
        }
        _ => value.to_string(),
    }
}
