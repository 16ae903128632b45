//! Adds up the records, and says for each change whether they put it to the test.

use std::collections::BTreeSet;

use crdsmith_diff::witness::Claim;
use crdsmith_diff::{Change, Place, Rule};
use crdsmith_model::{HeldCrd, Openable, Path};
use foldhash::HashMap;

use super::judge::{Hit, Record, removes_version};
use super::result::{Affected, Gap, Impact, Replay, Resource};

pub(super) struct Tally<'a> {
    replay: Replay,
    affected: Vec<Affected>,
    unchecked_changes: BTreeSet<usize>,
    /// The valid resources, by CRD and version. No version stands for all of them.
    seen: HashMap<(&'a str, Option<&'a str>), Seen>,
}

/// A schema node, by CRD, version and path.
type Field<'a> = (&'a str, Option<&'a str>, &'a Path);

#[derive(Clone, Copy, Default)]
struct Seen {
    all: usize,
    with_status: usize,
    with_hidden_rules: usize,
}

impl<'a> Tally<'a> {
    pub fn new(changes: usize) -> Self {
        let affected = vec![Affected::default(); changes];
        Self { replay: Replay::default(), affected, unchecked_changes: BTreeSet::new(), seen: HashMap::default() }
    }

    pub fn add(&mut self, record: Option<Record<'a>>) {
        let Some(Record { resource, crd, usage, invalid, mut judged }) = record else {
            return self.replay.skipped += 1;
        };
        let named = |detail| || Resource { detail, ..resource.clone() };
        usage.lost_on_rollback.into_iter().for_each(|detail| self.replay.lost_on_rollback.add(named(detail)));
        let Some(crd) = crd else { return self.replay.skipped += 1 };
        self.replay.replayed += 1;
        *self.replay.crds.entry(crd.to_owned()).or_default() += 1;
        let warned_by = usage.deprecated.as_ref().and_then(|(_, change)| *change);
        if let Some((detail, _)) = usage.deprecated {
            warned_by.into_iter().for_each(|change| self.affected[change].warned.add(named(detail.clone())));
            self.replay.deprecated.add(named(detail));
        }
        // An invalid resource can show that a change breaks it, but not that a change is harmless.
        let is_valid = invalid.is_none();
        invalid.into_iter().for_each(|detail| self.replay.invalid.add(named(detail)));
        if let Some(judged) = judged.as_mut().filter(|_| !is_valid) {
            judged.hits.retain(|(_, hit), _| matches!(hit, Hit::Refused | Hit::LosesField));
            let changes = BTreeSet::from_iter(judged.hits.keys().map(|(change, _)| *change));
            changes.into_iter().for_each(|change| self.affected[change].checked += 1);
        }
        let is_hit = judged.as_ref().is_some_and(|judged| !judged.hits.is_empty() || judged.unexplained.is_some());
        self.replay.affected += usize::from(is_hit || warned_by.is_some());
        self.replay.only_warned += usize::from(!is_hit && warned_by.is_some());
        let Some(judged) = judged else { return };
        if judged.has_stale_managers {
            self.replay.with_stale_managers.insert(judged.crd.to_owned());
        }
        for version in [Some(judged.version), None].into_iter().filter(|_| is_valid) {
            let seen = self.seen.entry((judged.crd, version)).or_default();
            seen.all += 1;
            seen.with_status += usize::from(judged.has_status);
            seen.with_hidden_rules += usize::from(judged.hides_rules);
        }
        for ((change, hit), detail) in judged.hits {
            let affected = &mut self.affected[change];
            let group = match hit {
                Hit::Refused => &mut affected.refused,
                Hit::Spared => &mut affected.spared,
                Hit::LosesField => &mut affected.losing_fields,
                Hit::GainsDefault => &mut affected.gaining_default,
                Hit::LosesDefault => &mut affected.losing_default,
            };
            group.add(named(detail));
        }
        judged.unexplained.into_iter().for_each(|detail| self.replay.unexplained.add(named(detail)));
        if is_valid {
            judged.unchecked.into_iter().for_each(|detail| self.replay.unchecked.add(named(detail)));
            self.unchecked_changes.extend(judged.unchecked_changes);
        }
    }

    pub fn finish(mut self, changes: &[Change], new: &[HeldCrd]) -> Replay {
        let new = new.iter().map(|crd| (crd.name(), crd)).collect();
        let refusing = changes.iter().zip(&self.affected).filter(|(_, affected)| affected.refused.count > 0);
        let refused: BTreeSet<_> = refusing.flat_map(|(change, _)| &change.places).filter_map(field).collect();
        let affected = std::mem::take(&mut self.affected).into_iter().zip(changes).enumerate();
        let impacts =
            affected.map(|(index, (affected, change))| self.impact(index, change, affected, &new, &refused)).collect();
        Replay { changes: impacts, ..self.replay }
    }

    fn impact(
        &self,
        index: usize,
        change: &Change,
        affected: Affected,
        new: &HashMap<&str, &HeldCrd>,
        refused: &BTreeSet<Field>,
    ) -> Impact {
        if removes_version(change) && !affected.is_none() {
            let crds: BTreeSet<_> = change.places.iter().map(|place| &*place.object).collect();
            let checked = crds.into_iter().filter_map(|crd| self.seen.get(&(crd, None))).map(|seen| seen.all);
            return Impact::Checked(Affected { checked: affected.checked + checked.sum::<usize>(), ..affected });
        }
        // A deprecation concerns every resource of the kind, as its removal would.
        let claim = if change.rule == Rule::VersionDeprecated { Some(Claim::Storage) } else { Claim::of(change.rule) };
        let Some(claim) = claim else { return Impact::NotChecked(Gap::NotInResources) };
        let (checked, seen) = self.coverage(change, claim);
        let gap = match claim {
            _ if !affected.is_none() => None,
            _ if change.across_versions => Some(Gap::AcrossVersions),
            _ if seen.all == 0 => Some(Gap::NoResources),
            _ if checked == 0 => Some(Gap::NoStatus),
            _ if self.unchecked_changes.contains(&index) => Some(Gap::UnknownRule),
            Claim::Rule if change.places.iter().any(|place| judges_updates(place, new)) => Some(Gap::NeedsUpdates),
            Claim::Rule if seen.with_hidden_rules > 0 => Some(Gap::HiddenRule),
            _ if change.places.iter().filter_map(field).any(|field| refused.contains(&field)) => Some(Gap::HiddenFault),
            _ => None,
        };
        // The storage version's defaults and pruning also reach resources that are written in other versions.
        let groups = [
            &affected.refused,
            &affected.losing_fields,
            &affected.gaining_default,
            &affected.losing_default,
            &affected.warned,
        ];
        let checked = groups.iter().fold(checked + affected.checked, |checked, group| checked.max(group.count));
        gap.map_or(Impact::Checked(Affected { checked, ..affected }), Impact::NotChecked)
    }

    /// How many resources could have shown the change, and all of the versions that have it.
    fn coverage(&self, change: &Change, claim: Claim) -> (usize, Seen) {
        let mut needs_status = HashMap::default();
        for place in &change.places {
            let is_in_status = claim == Claim::Status || place.path.as_ref().is_some_and(Path::is_in_status);
            *needs_status.entry((&*place.object, claim.version(place))).or_insert(true) &= is_in_status;
        }
        let (mut checked, mut total) = (0, Seen::default());
        for (version, needs_status) in needs_status {
            let seen = self.seen.get(&version).copied().unwrap_or_default();
            checked += if needs_status { seen.with_status } else { seen.all };
            total.all += seen.all;
            total.with_hidden_rules += seen.with_hidden_rules;
        }
        (checked, total)
    }
}

fn field(place: &Place) -> Option<Field<'_>> {
    Some((&place.object, place.version.as_deref(), place.path.as_ref()?))
}

fn judges_updates(place: &Place, new: &HashMap<&str, &HeldCrd>) -> bool {
    let crd = new.get(&*place.object).map(|crd| crd.open());
    let root = crd.as_ref().zip(place.version.as_ref()).and_then(|(crd, version)| crd.version(version)?.root());
    let node = root.zip(place.path.as_ref()).and_then(|(root, path)| root.at(path));
    let mut rules = node.into_iter().flat_map(|node| node.rules.iter().enumerate());
    rules.any(|(index, rule)| {
        place.cel_rule.is_none_or(|meant| meant == index) && crdsmith_diff::facts(rule).uses_old_self
    })
}
