//! Karmada's PropagationPolicy, from before the project's first tag.

pub mod placement;
pub mod policy;
pub mod selector;

use crdsmith::Project;

pub use self::policy::PropagationPolicy;

/// Two states of the API, named by their dates. The second renames two fields.
pub fn project() -> Project {
    Project::new("karmada").releases(["2020-11-13", "2020-12-01"]).crd::<PropagationPolicy>()
}
