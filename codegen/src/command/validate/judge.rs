//! Decides whether a document is one to judge, and judges it.

use foldhash::HashSet;

use super::report::Report;
use super::stored::Stored;
use super::summary::Summary;
use crate::document::Document;
use crate::model::Definition;
use crate::validate::{Part, Validator};

/// What an unknown field is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pruning {
    Warning,
    Error,
}

pub(super) struct Judge<'a> {
    pub validator: Validator<'a>,
    pub stored: Stored,
    groups: HashSet<&'a str>,
    kinds: HashSet<&'a str>,
    pruning: Pruning,
}

impl<'a> Judge<'a> {
    pub fn new(crds: &'a [Definition], pruning: Pruning) -> Self {
        Self {
            validator: Validator::new(crds),
            stored: Stored::default(),
            groups: crds.iter().map(|crd| crd.spec.group.as_str()).collect(),
            kinds: crds.iter().map(|crd| crd.spec.names.kind.as_str()).collect(),
            pruning,
        }
    }

    /// `None` for a document of another kind. Either way it is counted in `summary`.
    pub fn report<'d>(&self, document: &'d Document, summary: &mut Summary) -> Option<Report<'d>> {
        if !self.is_ours(document) {
            summary.skip(document);
            return None;
        }
        let old = self.stored.find(document);
        let outcome = self.validator.write(document.root.to_value(), old, Part::Main);
        let deprecation = document
            .api_version()
            .zip(document.kind())
            .and_then(|(api_version, kind)| self.validator.deprecation(api_version, kind));
        let report = Report { is_update: old.is_some(), ..Report::new(document, outcome, deprecation, self.pruning) };
        summary.count(&report);
        Some(report)
    }

    /// A resource that has lost its `apiVersion` or its `kind` is known by the other, and then refused.
    fn is_ours(&self, document: &Document) -> bool {
        match (document.api_version(), document.kind()) {
            (Some(api_version), Some(kind)) => self.validator.knows(api_version, kind),
            (Some(api_version), None) => {
                api_version.split_once('/').is_some_and(|(group, _)| self.groups.contains(group))
            }
            (None, Some(kind)) => self.kinds.contains(kind),
            (None, None) => false,
        }
    }
}
