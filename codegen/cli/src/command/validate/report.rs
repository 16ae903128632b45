//! What is said of one resource, with a line for each remark.

use std::ptr;

use crdsmith_model::{Document, Node, Origin};
use crdsmith_server::validate::{Cause, Finding, Outcome, Segment};
use foldhash::HashMap;
use serde_json::Value;

use super::judge::Pruning;

/// Past this many entries, a map is indexed before it is searched.
const SMALL_MAP: usize = 16;

pub(super) struct Report<'a> {
    pub document: &'a Document,
    pub is_update: bool,
    /// In the order of their lines.
    pub remarks: Vec<Remark>,
    pub stored: Value,
}

pub(super) struct Remark {
    pub topic: Topic,
    pub severity: Severity,
    pub field: String,
    pub message: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Invalid,
    Unchecked,
    UnknownField,
    LostInStorage,
    Ratcheted,
    Deprecated,
    RulesSkipped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    /// Fails the run like an error, without saying that the server would refuse.
    Unchecked,
    Warning,
    Note,
}

impl Topic {
    pub const ALL: [Self; 7] = [
        Self::Invalid,
        Self::Unchecked,
        Self::UnknownField,
        Self::LostInStorage,
        Self::Ratcheted,
        Self::Deprecated,
        Self::RulesSkipped,
    ];

    /// Its id in annotations, and what it means.
    pub fn rule(self) -> (&'static str, &'static str) {
        match self {
            Self::Invalid => ("invalid", "The API server refuses the resource."),
            Self::Unchecked => ("unchecked", "A constraint could not be tested, so the resource may be invalid."),
            Self::UnknownField => ("unknown-field", "The schema lacks a field, so the API server drops it."),
            Self::LostInStorage => ("lost-in-storage", "The storage version lacks a field, so it is not stored."),
            Self::Ratcheted => ("ratcheted", "An invalid value is accepted only while updates leave it unchanged."),
            Self::Deprecated => ("deprecated", "The CRD marks the version of the resource as deprecated."),
            Self::RulesSkipped => ("rules-skipped", "CEL rules run only once the resource has the right shape."),
        }
    }

    fn severity(self, pruning: Pruning) -> Severity {
        match self {
            Self::Invalid => Severity::Error,
            Self::UnknownField if pruning == Pruning::Error => Severity::Error,
            Self::Unchecked => Severity::Unchecked,
            Self::UnknownField | Self::LostInStorage | Self::Ratcheted | Self::Deprecated => Severity::Warning,
            Self::RulesSkipped => Severity::Note,
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(document: &'a Document, outcome: Outcome, deprecation: Option<String>, pruning: Pruning) -> Self {
        let Outcome { errors, ratcheted, pruned, unchecked, rules_skipped, stored } = outcome;
        let mut lines = Lines::default();
        let mut remark = |topic: Topic, Finding { field, message, location, cause }| {
            let topic = if cause == Cause::StorageVersion { Topic::LostInStorage } else { topic };
            let message = match topic {
                Topic::Ratcheted => format!("{message} (accepted, because the stored resource has the same fault)"),
                _ => message,
            };
            let origin = Origin::in_file(document.file.clone(), lines.find(&document.root, &location));
            Remark { topic, severity: topic.severity(pruning), field, message, origin }
        };
        let deprecated = deprecation.map(|message| Finding {
            field: "apiVersion".to_owned(),
            message,
            location: vec![Segment::Key("apiVersion".to_owned())],
            cause: Cause::Version,
        });
        let mut remarks = Vec::from_iter(deprecated.map(|finding| remark(Topic::Deprecated, finding)));
        for (topic, findings) in [
            (Topic::UnknownField, pruned),
            (Topic::Invalid, errors),
            (Topic::Unchecked, unchecked),
            (Topic::Ratcheted, ratcheted),
        ] {
            remarks.extend(findings.into_iter().map(|finding| remark(topic, finding)));
        }
        remarks.sort_by_key(|remark| remark.origin.line());
        remarks.extend(rules_skipped.then(|| Remark {
            topic: Topic::RulesSkipped,
            severity: Topic::RulesSkipped.severity(pruning),
            field: String::new(),
            message: "its CEL rules run only once these errors are fixed".to_owned(),
            origin: document.origin(),
        }));
        Self { document, is_update: false, remarks, stored }
    }

    pub fn with_severity(&self, severity: Severity) -> impl Iterator<Item = &Remark> {
        self.remarks.iter().filter(move |remark| remark.severity == severity)
    }

    pub fn has(&self, severity: Severity) -> bool {
        self.with_severity(severity).next().is_some()
    }

    pub fn name(&self) -> &str {
        let prefix = || self.document.root.get("metadata")?.get("generateName")?.as_str();
        self.document.name().or_else(prefix).unwrap_or_default()
    }

    /// `HTTPRoute shop/web`.
    pub fn title(&self) -> String {
        let kind = self.document.kind().unwrap_or("resource");
        match (self.document.namespace(), self.name()) {
            (_, "") => kind.to_owned(),
            (None | Some(""), name) => format!("{kind} {name}"),
            (Some(namespace), name) => format!("{kind} {namespace}/{name}"),
        }
    }
}

/// The large maps of one document that have been searched, by address.
#[derive(Default)]
struct Lines<'a>(HashMap<*const Node, HashMap<&'a str, &'a Node>>);

impl<'a> Lines<'a> {
    /// A value that is missing or defaulted has the line of its nearest parent.
    fn find(&mut self, root: &'a Node, location: &[Segment]) -> u32 {
        let mut node = root;
        for segment in location {
            let Some(child) = self.child(node, segment) else { break };
            node = child;
        }
        node.line
    }

    fn child(&mut self, node: &'a Node, segment: &Segment) -> Option<&'a Node> {
        match segment {
            Segment::Index(index) => node.items().get(*index),
            Segment::Key(key) if node.entries().len() <= SMALL_MAP => node.get(key),
            Segment::Key(key) => {
                let index = || node.entries().iter().map(|(key, entry)| (key.as_str(), entry)).collect();
                self.0.entry(ptr::from_ref(node)).or_insert_with(index).get(key.as_str()).copied()
            }
        }
    }
}
