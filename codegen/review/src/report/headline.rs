//! The sentences that open every report.

use std::collections::BTreeSet;

use crdsmith_diff::{Change, Diff, Verdict};
use crdsmith_model::prose::{code, count, list};

use super::content::{Report, name, places};

/// Follows the verdict.
pub(super) const SCOPE: &str = "This is about the CRDs only, not the controller's behaviour.";

pub(super) fn rollback(diff: &Diff) -> Option<Verdict> {
    diff.changes.iter().map(Change::rollback).max()
}

impl Report<'_> {
    pub fn verdict(&self) -> &'static str {
        match self.diff.verdict() {
            Some(Verdict::Breaking) if self.is_accepted => "breaking, but accepted",
            Some(verdict) => verdict.as_str(),
            None if self.diff.reworded > 0 => "safe",
            None => "no change",
        }
    }

    /// What was compared, and how much differs.
    pub fn tally(&self) -> String {
        let diff = self.diff;
        let sides = self.sides.map(|[old, new]| format!("{} → {}: ", code(old), code(new))).unwrap_or_default();
        let reworded = (diff.reworded > 0).then(|| count(diff.reworded, "wording change"));
        let Some(rollback) = rollback(diff) else {
            return format!(
                "{sides}{} in {}.",
                reworded.map_or("no change".into(), |it| format!("only {it}")),
                self.crds()
            );
        };
        let (changes, places) = (diff.changes.len(), places(diff).count());
        let places = if places > changes { format!(" at {places} places") } else { String::new() };
        let reworded = reworded.map(|reworded| format!(", and {reworded}")).unwrap_or_default();
        let (changes, mix) = (count(changes, "change"), self.mix());
        format!("{sides}{changes}{mix}{places} in {}{reworded}. Rollback is {rollback}.", self.crds())
    }

    pub fn count_of(&self, verdict: Verdict) -> usize {
        self.diff.changes.iter().filter(|change| change.verdict == verdict).count()
    }

    fn mix(&self) -> String {
        let counts =
            [Verdict::Breaking, Verdict::Risky, Verdict::Safe].map(|verdict| (self.count_of(verdict), verdict));
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(n, verdict)| format!("{n} {verdict}")).collect();
        if counts.len() > 1 { format!(" ({})", list(counts)) } else { String::new() }
    }

    fn crds(&self) -> String {
        let changed = places(self.diff).map(|place| &place.object).collect::<BTreeSet<_>>().len();
        let crds = match &self.diff.crds[..] {
            [only] => code(only),
            all if changed == 0 || changed == all.len() => count(all.len(), "CRD"),
            all => format!("{changed} of {} CRDs", all.len()),
        };
        self.only_version.as_ref().map_or(crds.clone(), |version| format!("{crds} ({})", name(version)))
    }
}
