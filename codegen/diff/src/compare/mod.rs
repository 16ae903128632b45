//! Walks two sets of CRDs side by side, and gives each difference its rule and verdict.

mod crd;
mod finding;
mod fold;
mod schema;
mod shape;

use std::collections::BTreeMap;

use crdsmith_model::Definition;
use finding::Findings;

use crate::Diff;

/// Pairs CRDs by name, judges each difference, and folds the places that share one.
pub fn compare(old: &[Definition], new: &[Definition]) -> Diff {
    let mut pairs = BTreeMap::<&str, (Option<&Definition>, Option<&Definition>)>::new();
    for crd in old {
        pairs.entry(crd.name()).or_default().0 = Some(crd);
    }
    for crd in new {
        pairs.entry(crd.name()).or_default().1 = Some(crd);
    }
    let arrivals = pairs.values().filter(|(old, _)| old.is_none()).filter_map(|(_, new)| *new);
    let arrivals: BTreeMap<_, _> = arrivals.map(|crd| (crd.spec.names.kind.as_str(), crd)).collect();

    let mut findings = Findings::default();
    for pair in pairs.values() {
        match *pair {
            (Some(old), Some(new)) => crd::compare(old, new, &mut findings),
            (Some(old), None) => crd::removed(old, arrivals.get(old.spec.names.kind.as_str()).copied(), &mut findings),
            (None, Some(new)) => crd::added(new, &mut findings),
            (None, None) => {}
        }
    }
    crd::clashes(old, new, &mut findings);
    let crds = pairs.into_keys().map(str::to_owned).collect();
    Diff { changes: fold::fold(findings.placed), reworded: findings.reworded, crds }
}
