//! What a replay found.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crdsmith_model::Origin;

/// How many resources a [`Group`] names. The rest are only counted, so that memory does not grow with their number.
const MOST_NAMED: usize = 1000;

/// What the changes of a diff do to a set of real resources.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The resources of a kind that OLD defines, the invalid ones included.
    pub replayed: usize,
    /// The objects of other kinds.
    pub skipped: usize,
    /// OLD refuses these already. They count only for the changes that touch them.
    pub invalid: Group,
    /// These met a rule that crdsmith cannot evaluate.
    pub unchecked: Group,
    /// NEW refuses or prunes these in a way that no change accounts for.
    pub unexplained: Group,
    /// How many resources any change touches, or are `unexplained`.
    pub affected: usize,
    /// How many of those would only be warned.
    pub only_warned: usize,
    /// These use a version that NEW deprecates.
    pub deprecated: Group,
    /// NEW stores these, and after a rollback OLD would refuse or prune them, or has no CRD for them.
    pub lost_on_rollback: Group,
    /// How many resources there are, valid or not, of each CRD that has any.
    pub crds: BTreeMap<String, usize>,
    /// One for each change of the diff, in its order.
    pub changes: Vec<Impact>,
    /// The CRDs with a resource whose `managedFields` name a version that is removed.
    pub with_stale_managers: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub enum Impact {
    NotChecked(Gap),
    Checked(Affected),
}

/// Why the resources say nothing about a change. Prints as a clause that completes "not checked: …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No valid resource has the kind and version that changed.
    NoResources,
    /// The change is under `status`, and no resource has one.
    NoStatus,
    /// The change is to a rule about updates, and each resource is seen in one state only.
    NeedsUpdates,
    /// A rule at the place of the change cannot be evaluated offline.
    UnknownRule,
    /// Other errors keep the server from running the rule on some of the resources.
    HiddenRule,
    /// Another change refuses a resource at the same place, and the server may stop at the first fault of a value.
    HiddenFault,
    /// The change is between a removed version and its successor.
    AcrossVersions,
    /// The change is to something that resources do not show, such as a short name or how lists merge.
    NotInResources,
}

/// The resources that one change touches.
#[derive(Clone, Debug, Default)]
pub struct Affected {
    /// How many resources it was checked on. At least one.
    pub checked: usize,
    /// NEW would refuse to create these, or to apply to them once they are stored.
    pub refused: Group,
    /// Those of `refused` that can still be updated and applied once stored: ratcheting spares them until the field is edited.
    pub spared: Group,
    pub losing_fields: Group,
    pub gaining_default: Group,
    /// These lose a default that OLD gave them, when they are next created.
    pub losing_default: Group,
    /// These use the version that the change deprecates.
    pub warned: Group,
}

/// Some resources.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub count: usize,
    /// The first thousand, in the order of the source.
    pub named: Vec<Resource>,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: String,
    /// `namespace/name`, or the name alone.
    pub name: String,
    pub origin: Origin,
    /// The field and what happens to it, on one line. It may quote users' text as it is.
    pub detail: String,
}

impl Affected {
    /// Whether a resource that OLD stores is refused or loses data.
    pub fn is_broken(&self) -> bool {
        self.refused.count > 0 || self.losing_fields.count > 0
    }

    pub fn is_none(&self) -> bool {
        [&self.refused, &self.losing_fields, &self.gaining_default, &self.losing_default, &self.warned]
            .iter()
            .all(|group| group.count == 0)
    }
}

impl Group {
    pub(super) fn add(&mut self, resource: impl FnOnce() -> Resource) {
        self.count += 1;
        if self.named.len() < MOST_NAMED {
            self.named.push(resource());
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoResources => "no valid resource has this kind and version",
            Self::NoStatus => "the resources have no status",
            Self::NeedsUpdates => "the rule judges updates, and a replay sees each resource once",
            Self::UnknownRule => "a rule here cannot be evaluated offline",
            Self::HiddenRule => "other errors keep the server from running the rule",
            Self::HiddenFault => "another change refuses the same field, which can hide this fault",
            Self::AcrossVersions => "it compares two versions, and a replay does not convert resources",
            Self::NotInResources => "resources do not show this kind of change",
        })
    }
}
