//! Cluster API's MachineHealthCheck. One root type gives v1beta2, v1beta1 and the conversions between them.

mod health_check;
mod status;

use crdsmith::Project;
pub use health_check::*;
pub use status::*;

/// The one release of Cluster API that is modelled.
pub fn project() -> Project {
    Project::new("cluster-api").releases(["v1.14"]).crd::<MachineHealthCheck>()
}

/// An optional DNS name and a slash, and then a word.
const CONDITION_TYPE: &str =
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$";
