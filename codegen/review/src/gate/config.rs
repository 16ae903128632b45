//! What `crdsmith.yaml` can say. Users commit this format, so keys are only ever added.

use std::collections::BTreeMap;

use crdsmith_diff::Verdict;
use crdsmith_server::Kubernetes;
use serde::Serialize;

use super::deprecation::DeprecationPolicy;
use super::released::Released;
use super::waiver::Waiver;

#[derive(Debug, Default)]
pub struct Config {
    /// The file that was read, if there is one.
    pub file: Option<String>,
    pub fail_on: Threshold,
    pub kubernetes: Option<Kubernetes>,
    /// The verdict that the gate takes a rule's changes to have.
    pub(super) rules: BTreeMap<RuleId, Verdict>,
    /// What fails in alpha versions.
    pub(super) alpha: Option<Threshold>,
    pub(super) unaffected: Unaffected,
    pub deprecation: DeprecationPolicy,
    /// Whether the replayed resources are all that there are.
    pub(super) is_complete: bool,
    pub(super) passes_edge_values: bool,
    /// Whether a change that is undecided counts as breaking.
    pub(super) fails_undecided: bool,
    pub waivers: Vec<Waiver>,
    /// From `--released`.
    pub(crate) released: Option<Released>,
}

/// The mildest verdict that fails. Stricter is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Threshold {
    Never,
    #[default]
    Breaking,
    Risky,
    Any,
}

/// What becomes of a finding that affects none of the replayed resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unaffected {
    #[default]
    Fail,
    Pass,
}

/// The id of a rule that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RuleId(pub &'static str);

impl Threshold {
    pub const ALL: [Self; 4] = [Self::Never, Self::Breaking, Self::Risky, Self::Any];

    pub(super) fn fails(self, verdict: Verdict) -> bool {
        match self {
            Self::Never => false,
            Self::Breaking => verdict == Verdict::Breaking,
            Self::Risky => verdict >= Verdict::Risky,
            Self::Any => true,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Breaking => "breaking",
            Self::Risky => "risky",
            Self::Any => "any",
        }
    }
}
