//! What each change of a pull request does to the last release.

use std::collections::{HashMap, HashSet};

use crdsmith_diff::{Change, Diff, Place, Rule, Verdict};
use crdsmith_model::{HeldCrd, Path};

/// A rule at a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Spot {
    rule: Rule,
    crd: String,
    version: Option<String>,
    path: Option<Path>,
}

/// For each spot of the diff from OLD to NEW, the changes from the release to NEW that it may have a part in.
#[derive(Debug, Default)]
pub struct Released(HashMap<Spot, Vec<(Rule, Verdict)>>);

impl Released {
    /// `diff` is from `old` to `new`.
    pub fn new(diff: &Diff, released: &[HeldCrd], old: &[HeldCrd], new: &[HeldCrd]) -> Self {
        let mut by_crd = HashMap::<_, Vec<_>>::new();
        for (spot, _) in spots(diff) {
            by_crd.entry(spot.crd.clone()).or_default().push(spot);
        }
        let [released, old, new] =
            [released, old, new].map(|crds| Vec::from_iter(crds.iter().filter(|crd| by_crd.contains_key(crd.name()))));
        let (before, after) = (
            crdsmith_diff::diff_for(&released, &old, diff.target),
            crdsmith_diff::diff_for(&released, &new, diff.target),
        );
        let before: HashSet<_> = spots(&before).collect();

        let mut causes = Self::default();
        for (effect, verdict) in spots(&after) {
            let own = by_crd.get(&effect.crd).map_or(&[][..], Vec::as_slice);
            // The closest suspects take the blame. What OLD did not do to the release, the pull request did somewhere.
            let is_new = !before.contains(&(effect.clone(), verdict));
            let suspicions: [&dyn Fn(&Spot) -> bool; 4] = [
                &|spot| *spot == effect,
                &|spot| spot.path.is_some() && spot.path == effect.path && spot.version == effect.version,
                &|spot| is_new && spot.overlaps(&effect),
                &|_| is_new,
            ];
            let closest = suspicions.into_iter().find(|is_suspect| own.iter().any(is_suspect));
            for spot in own.iter().filter(|spot| closest.is_some_and(|is_suspect| is_suspect(spot))) {
                causes.0.entry(spot.clone()).or_default().push((effect.rule, verdict));
            }
        }
        causes
    }

    pub(super) fn effects(&self, change: &Change, place: &Place) -> &[(Rule, Verdict)] {
        self.0.get(&Spot::of(change, place)).map_or(&[], Vec::as_slice)
    }
}

impl Spot {
    fn of(change: &Change, place: &Place) -> Self {
        Self { rule: change.rule, crd: place.object.clone(), version: place.version.clone(), path: place.path.clone() }
    }

    /// Whether one lies within the other.
    fn overlaps(&self, other: &Self) -> bool {
        let paths = self.path.as_ref().zip(other.path.as_ref());
        self.version.as_ref().zip(other.version.as_ref()).is_none_or(|(own, other)| own == other)
            && paths.is_none_or(|(own, other)| own.steps().iter().zip(other.steps()).all(|(own, other)| own == other))
    }
}

fn spots(diff: &Diff) -> impl Iterator<Item = (Spot, Verdict)> {
    diff.changes
        .iter()
        .flat_map(|change| change.places.iter().map(move |place| (Spot::of(change, place), change.verdict)))
}
