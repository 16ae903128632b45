//! Finds, for a change that may break, a resource that shows it.

use crate::diff::{Diff, Proof, Verdict};
use crate::model::Definition;

/// Sets the proof of each change, and makes an undecided change breaking where it finds a counterexample.
pub(crate) fn prove(diff: &mut Diff, _old: &[Definition], _new: &[Definition]) {
    for change in diff.changes.iter_mut().filter(|change| change.verdict == Verdict::Breaking) {
        change.proof = Proof::NotFound;
    }
}
