//! What changed between two sets of CRDs.

mod change;
mod rules;

pub use change::{Change, Diff, Verdict};
pub(crate) use change::{Effect, Place, Proof, Witness};
pub(crate) use rules::Rule;
