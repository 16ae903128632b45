//! The few waivers that accept the failing changes, and no other part of the CRDs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use crdsmith_diff::{Diff, Place};
use crdsmith_model::{HeldCrd, Openable, Path, Schema, Step};

use super::config::RuleId;
use super::decide::Decision;
use super::path_pattern::PathPattern;
use super::waiver::Waiver;

/// A CRD, one of its versions or a node of one: whatever a change could be at.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Site<'a> {
    crd: &'a str,
    version: Option<&'a str>,
    path: Option<Path>,
}

impl<'a> Site<'a> {
    fn of(place: &'a Place) -> Self {
        Self { crd: &place.object, version: place.version.as_deref(), path: place.path.clone() }
    }

    /// Every pattern that is tried ends in the last step of a failing path, so only sites that agree in this matter.
    fn family(&self) -> (bool, Option<Option<Step>>) {
        (self.version.is_some(), self.path.as_ref().map(|path| path.steps().last().cloned()))
    }

    fn is_in(&self, waiver: &Waiver) -> bool {
        waiver.matches(self.crd, [self.version, None], self.path.as_ref())
    }

    /// The narrowest first.
    fn waivers(&self, rule: RuleId, reason: &str) -> Vec<Waiver> {
        let group = self.crd.split_once('.').map(|(_, group)| format!("*.{group}"));
        let crds = [Some(self.crd.to_owned()), group];
        let paths: Vec<_> = self.path.as_ref().map_or(vec![None], |path| PathPattern::around(path).map(Some).collect());
        let mut waivers = Vec::new();
        for path in paths {
            for crd in crds.iter().flatten() {
                for version in [self.version, None] {
                    let (crd, version) = (Some(crd.clone()), version.map(str::to_owned));
                    waivers.push(Waiver { rule, crd, version, path: path.clone(), reason: reason.to_owned() });
                }
            }
        }
        waivers
    }
}

impl Decision<'_> {
    /// `crds` are those of both sides. Each round takes the waiver that accepts the most.
    pub fn accepting<'a>(&self, diff: &'a Diff, crds: impl Iterator<Item = &'a HeldCrd>, reason: &str) -> Vec<Waiver> {
        let mut failing = BTreeMap::<_, Vec<_>>::new();
        for (change, ruling) in diff.changes.iter().zip(&self.rulings).filter(|(change, _)| change.rule.is_softenable())
        {
            let places = ruling.failing.iter().filter_map(|index| change.places.get(*index));
            failing.entry(RuleId(change.rule.id())).or_default().extend(places.map(Site::of));
        }
        let mut families: HashMap<_, HashSet<_>> = HashMap::new();
        for site in failing.values().flatten() {
            families.entry(site.family()).or_default().insert(site.clone());
        }
        for crd in crds {
            each_site(crd, &mut |site| _ = families.get_mut(&site.family()).map(|family| family.insert(site)));
        }

        let mut waivers = Vec::new();
        for (rule, mut open) in failing {
            let failing: HashSet<_> = open.iter().cloned().collect();
            while let Some(site) = open.first() {
                let others: Vec<_> = families[&site.family()].difference(&failing).collect();
                let kin: Vec<_> = open.iter().filter(|kin| kin.family() == site.family()).collect();
                let candidates = site.waivers(rule, reason).into_iter().enumerate();
                let fitting =
                    candidates.filter(|(rank, waiver)| *rank == 0 || !others.iter().any(|other| other.is_in(waiver)));
                let best =
                    fitting.min_by_key(|(_, waiver)| Reverse(kin.iter().filter(|kin| kin.is_in(waiver)).count()));
                let Some((_, best)) = best else { break };
                let first = open.remove(0);
                open.retain(|site| *site != first && !site.is_in(&best));
                waivers.push(best);
            }
        }
        waivers
    }
}

fn each_site<'a>(crd: &'a HeldCrd, visit: &mut impl FnMut(Site<'a>)) {
    visit(Site { crd: crd.name(), version: None, path: None });
    for (heading, version) in crd.heading().spec.versions.iter().zip(&crd.open().spec.versions) {
        let site = |path| Site { crd: crd.name(), version: Some(&heading.name), path };
        visit(site(None));
        let mut ahead: Vec<(Path, &Schema)> = version.root().map(|root| (Path::default(), root)).into_iter().collect();
        while let Some((path, node)) = ahead.pop() {
            ahead.extend(node.children().map(|(step, child)| (path.join(step), child)));
            visit(site(Some(path)));
        }
    }
}
