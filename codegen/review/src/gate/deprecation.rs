//! The policy that accepts the removal of a field once it has been deprecated for long enough.

use std::collections::BTreeMap;

use crdsmith_diff::{Change, Place, Rule};

#[derive(Clone, Debug, Default)]
pub struct DeprecationPolicy {
    /// How many releases must have shipped with the deprecation. Without it nothing is accepted.
    pub(super) remove_after: Option<usize>,
    /// Those that have shipped, oldest first, as the settings list them.
    pub(super) releases: Vec<String>,
    /// The same for each CRD of an xtask, which knows them: they end with OLD.
    pub releases_by_crd: BTreeMap<String, Vec<String>>,
}

impl DeprecationPolicy {
    pub(super) fn accepts(&self, change: &Change, place: &Place) -> bool {
        let removed = change.deprecation().filter(|_| change.rule != Rule::FieldDeprecated);
        removed.zip(self.remove_after).is_some_and(|(deprecation, needed)| {
            let releases = self.releases_by_crd.get(&place.object).unwrap_or(&self.releases);
            // OLD has the deprecation, so one release is certain.
            releases.iter().skip_while(|release| **release != deprecation.since).count().max(1) >= needed
        })
    }
}
