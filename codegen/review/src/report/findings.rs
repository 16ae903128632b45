//! A diff together with what a review knows beside it: the gate, the replay and the other objects.

use crdsmith_diff::Diff;
use crdsmith_model::HeldCrd;

use crate::gate::Decision;
use crate::other_kinds::ObjectChange;
use crate::replay::Replay;

pub struct Findings<'a> {
    /// The names of OLD and NEW.
    pub sides: [&'a str; 2],
    pub diff: &'a Diff,
    pub new_crds: &'a [HeldCrd],
    pub decision: &'a Decision<'a>,
    pub replay: Option<&'a Replay>,
    pub objects: &'a [ObjectChange],
    pub warnings: &'a [String],
    /// Those of `warnings` that keep the upgrade from being applied as usual.
    pub obstacles: &'a [String],
    /// Whether `warnings` name something that could not be read, and that may have changed a CRD.
    pub has_gaps: bool,
}
