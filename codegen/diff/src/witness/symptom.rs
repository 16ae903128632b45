//! The ways in which NEW treats one resource differently from OLD.

use std::fmt::Write;

use crdsmith_model::Schema;
use crdsmith_server::validate::{Cause, Finding, Outcome, Segment};
use serde_json::Value;

use crate::sample::site;

#[derive(Debug)]
pub struct Symptom {
    /// For a refusal, the value that has the constraint.
    pub at: Vec<Segment>,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Refused(Finding),
    /// OLD stores what was written here, and NEW does not.
    Lost(Loss),
    /// NEW has a default here that OLD lacks, or another one.
    GainedDefault(Value),
    LostDefault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Pruned,
    /// The resource's own version keeps the value, and the storage version does not.
    InStorage,
}

impl Symptom {
    /// Refusals come first. `root` is NEW's schema.
    pub fn all(written: &Value, before: &Outcome, after: &Outcome, root: &Schema) -> Vec<Self> {
        let mut symptoms: Vec<_> = after.errors.iter().map(|error| Self::refused(error, root)).collect();
        if after.errors.iter().any(|error| error.cause == Cause::Version) {
            return symptoms;
        }
        let in_storage = after.pruned.iter().filter(|pruned| pruned.cause == Cause::StorageVersion);
        let in_storage: foldhash::HashSet<_> = in_storage.map(|pruned| &pruned.location[..]).collect();
        differences(Some(written), Some(&before.stored), Some(&after.stored), &mut Vec::new(), &mut |at, kind| {
            let kind = if matches!(kind, Kind::Lost(_)) && in_storage.contains(at) {
                Kind::Lost(Loss::InStorage)
            } else {
                kind
            };
            symptoms.push(Self { at: at.to_vec(), kind });
        });
        symptoms
    }

    pub fn refused(error: &Finding, root: &Schema) -> Self {
        Self { at: site(root, error).to_vec(), kind: Kind::Refused(error.clone()) }
    }

    pub fn refusal(&self) -> Option<&Finding> {
        if let Kind::Refused(error) = &self.kind { Some(error) } else { None }
    }

    /// Whether something that worked fails or loses data.
    pub fn breaks(&self) -> bool {
        matches!(self.kind, Kind::Refused(_) | Kind::Lost(_))
    }

    /// The server's path, such as `spec.ports[1].name`.
    pub fn field(&self) -> String {
        self.at.iter().fold(String::new(), |mut field, segment| {
            let _ = match segment {
                Segment::Key(key) => write!(field, "{}{key}", if field.is_empty() { "" } else { "." }),
                Segment::Index(index) => write!(field, "[{index}]"),
            };
            field
        })
    }
}

/// The places where `stored` lacks some of what was written.
pub(super) fn losses(written: &Value, stored: &Value) -> Vec<Vec<Segment>> {
    let mut lost = Vec::new();
    differences(Some(written), Some(written), Some(stored), &mut Vec::new(), &mut |at, kind| {
        lost.extend(matches!(kind, Kind::Lost(_)).then(|| at.to_vec()));
    });
    lost
}

fn differences(
    written: Option<&Value>,
    before: Option<&Value>,
    after: Option<&Value>,
    at: &mut Vec<Segment>,
    found: &mut dyn FnMut(&[Segment], Kind),
) {
    let mut descend = |segment, written, before, after| {
        at.push(segment);
        differences(written, before, after, at, found);
        at.pop();
    };
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(before)), Some(Value::Object(after))) => {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                let written = written.and_then(|written| written.get(key));
                descend(Segment::Key(key.clone()), written, before.get(key), after.get(key));
            }
        }
        (Some(Value::Array(before)), Some(Value::Array(after))) if before.len() == after.len() => {
            for (index, (before, after)) in before.iter().zip(after).enumerate() {
                descend(
                    Segment::Index(index),
                    written.and_then(|written| written.get(index)),
                    Some(before),
                    Some(after),
                );
            }
        }
        // The server stores `1.0` as `1`.
        (Some(Value::Number(before)), Some(Value::Number(after))) if before.as_f64() == after.as_f64() => {}
        // A null that OLD drops or defaults is not what it stores.
        (Some(before), _) if written.is_some_and(|written| written.is_null() == before.is_null()) => {
            found(at, Kind::Lost(Loss::Pruned));
        }
        // NEW keeps what OLD pruned.
        _ if written.is_some_and(|written| after.is_some_and(|after| written.is_null() == after.is_null())) => {}
        (_, Some(default)) => found(at, Kind::GainedDefault(default.clone())),
        (_, None) => found(at, Kind::LostDefault),
    }
}
