//! One direction of a change that is not known to be safe.

use serde_json::Value;

use super::claim::Claim;
use crate::diff::{Change, Place, Verdict};

#[derive(Clone, Copy)]
pub(crate) struct Suspicion<'a> {
    /// The index of the change in its diff.
    pub index: usize,
    pub claim: Claim,
    pub places: &'a [Place],
    pub hints: &'a [Value],
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Breaking,
    /// Behaviour changes, and nothing is thought to fail.
    Risky,
    Undecided,
}

impl<'a> Suspicion<'a> {
    /// The changes that can touch a resource on the way from OLD to NEW.
    pub fn of_upgrade(changes: &'a [Change]) -> Vec<Self> {
        let suspicion = |(index, change): (usize, &'a Change)| {
            let standing = match (change.verdict, &change.undecided) {
                (Verdict::Safe, _) => return None,
                (Verdict::Breaking, _) => Standing::Breaking,
                (Verdict::Risky, Some(_)) => Standing::Undecided,
                (Verdict::Risky, None) => Standing::Risky,
            };
            Some(Self { index, claim: Claim::of(change.rule)?, places: &change.places, hints: &change.hints, standing })
        };
        changes.iter().enumerate().filter(|(_, change)| !change.across_versions).filter_map(suspicion).collect()
    }

    /// Whether a witness would say more than the verdict does. One for a CRD that is gone would not.
    pub(super) fn needs_witness(&self) -> bool {
        self.standing != Standing::Risky && self.claim != Claim::Kind
    }

    /// Which of the node's CEL rules the change is about, if it is about one.
    pub(super) fn cel_rule(&self, _place: &Place) -> Option<usize> {
        None
    }
}
