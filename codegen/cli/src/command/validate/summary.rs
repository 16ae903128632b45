//! The counts of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use crdsmith_model::prose::{code, count, short_list, shorten};
use crdsmith_model::{Document, HeldCrd, Level, Openable};
use crdsmith_review::source::Skip;
use serde_json::{Value, json};

use super::kinds::{self, Reason};
use super::report::Report;

/// The kinds that rightly have no group. A CRD may share its kind with one of them.
const CORE_KINDS: &str = "Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume \
                          PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service \
                          ServiceAccount";

#[derive(Default)]
pub(super) struct Summary {
    valid: usize,
    invalid: usize,
    unchecked: usize,
    warnings: usize,
    pub updates: usize,
    /// By group and kind.
    skipped: BTreeMap<(String, String, Reason), usize>,
    pub skipped_files: Vec<(Arc<str>, Skip)>,
}

impl Summary {
    pub fn count(&mut self, report: &Report) {
        if report.has(Level::Error) {
            self.invalid += 1;
        } else if report.has(Level::Unchecked) {
            self.unchecked += 1;
        } else {
            self.valid += 1;
        }
        self.warnings += report.with_level(Level::Warning).count();
        self.updates += usize::from(report.is_update);
    }

    pub fn skip(&mut self, document: &Document, reason: Reason) {
        let (group, kind) = (kinds::group(document), document.kind().unwrap_or("no kind"));
        *self.skipped.entry((shorten(group, 253).into(), shorten(kind, 63).into(), reason)).or_default() += 1;
    }

    pub fn add(&mut self, Self { valid, invalid, unchecked, warnings, updates, skipped, skipped_files: _ }: Self) {
        self.valid += valid;
        self.invalid += invalid;
        self.unchecked += unchecked;
        self.warnings += warnings;
        self.updates += updates;
        for (kind, times) in skipped {
            *self.skipped.entry(kind).or_default() += times;
        }
    }

    pub fn judged(&self) -> usize {
        self.valid + self.invalid + self.unchecked
    }

    pub fn skipped(&self) -> usize {
        self.skipped.values().sum()
    }

    pub fn has_passed(&self) -> bool {
        self.valid == self.judged()
    }

    /// Skipped kinds that are one slip of the keyboard away from a CRD's. The comparison is with each CRD,
    /// so it stops at a number of kinds that no real source has.
    pub fn likely_slips(&self, crds: &[HeldCrd]) -> Vec<String> {
        let slip = |(group, kind, _): &(String, String, Reason)| {
            let lacks_group = group.is_empty() && !CORE_KINDS.split(' ').any(|core| core == kind.as_str());
            let (meant_group, meant_kind) =
                crds.iter().map(HeldCrd::heading).map(|crd| (&crd.spec.group, &crd.spec.names.kind)).find(
                    |&(known_group, known_kind)| {
                        known_group == group && is_near(known_kind, kind)
                            || known_kind == kind && (lacks_group || is_near(known_group, group))
                    },
                )?;
            let [group, kind, meant_group, meant_kind] = [group, kind, meant_group, meant_kind].map(|text| code(text));
            let group = if lacks_group { "no group" } else { group.as_str() };
            Some(format!("skipped {kind} of {group}; did you mean {meant_kind} of {meant_group}?"))
        };
        self.skipped.keys().filter(|(.., reason)| *reason != Reason::Excluded).take(500).filter_map(slip).collect()
    }

    pub fn skipped_json(&self) -> Value {
        let kinds = self.skipped.iter().map(
            |((group, kind, reason), count)| json!({"group": group, "kind": kind, "reason": reason, "count": count}),
        );
        let files = self.skipped_files.iter().map(|(file, reason)| json!({"file": **file, "reason": reason}));
        json!({"kinds": Value::from_iter(kinds), "files": Value::from_iter(files)})
    }

    pub fn to_json(&self) -> Value {
        let Self { valid, invalid, unchecked, warnings, updates, .. } = self;
        json!({
            "valid": valid,
            "invalid": invalid,
            "unchecked": unchecked,
            "skipped": self.skipped(),
            "updates": updates,
            "warnings": warnings,
        })
    }
}

/// Whether two names differ only by case and at most one slip of the keyboard.
pub(super) fn is_near(a: &str, b: &str) -> bool {
    a.len().abs_diff(b.len()) <= 4 && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= 1
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", count(self.judged(), "resource"))?;
        if self.updates > 0 {
            write!(f, " ({})", count(self.updates, "update"))?;
        }
        write!(f, ": {} valid, {} invalid", self.valid, self.invalid)?;
        if self.unchecked > 0 {
            write!(f, ", {} unchecked", self.unchecked)?;
        }
        if self.warnings > 0 {
            write!(f, "; {}", count(self.warnings, "warning"))?;
        }
        if !self.skipped.is_empty() {
            let kinds: BTreeSet<_> = self.skipped.keys().map(|(_, kind, _)| kind).collect();
            write!(f, "; {} skipped ({})", self.skipped(), short_list(kinds, 5))?;
        }
        Ok(())
    }
}
