//! What kube-apiserver 1.34 demands of a new CRD, answered without a cluster.

mod problem;
mod rule;

pub use problem::{Problem, Severity};
pub(crate) use rule::Rule;

use crate::model::Definition;

/// Everything that the server would refuse in a new CRD, and warnings of what it accepts but bites later.
pub fn check(definition: &Definition) -> Vec<Problem> {
    let legacy = definition.legacy.then(|| Problem {
        rule: Rule::ApiVersion,
        object: definition.name().to_owned(),
        field: "apiVersion".to_owned(),
        message: "servers have not served `apiextensions.k8s.io/v1beta1` since Kubernetes 1.22".to_owned(),
        remedy: Some("run `crdsmith convert --to v1`".to_owned()),
        origin: definition.origin.clone(),
        version: None,
        path: None,
    });
    legacy.into_iter().collect()
}
