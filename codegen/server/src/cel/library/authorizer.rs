//! The methods of the authorizer. A CRD rule has none, but may call them on a `dyn` value, which always fails.

use super::Library;
use crate::Feature;
use crate::cel::cost::Price;
use crate::cel::types::Type::{self, Bool, String};

const AUTHORIZER: Type = Type::Library("kubernetes.authorization.Authorizer");
const PATH: Type = Type::Library("kubernetes.authorization.PathCheck");
const GROUP: Type = Type::Library("kubernetes.authorization.GroupCheck");
const RESOURCE: Type = Type::Library("kubernetes.authorization.ResourceCheck");
const DECISION: Type = Type::Library("kubernetes.authorization.Decision");

pub(super) fn declare(library: &mut Library) {
    library.method("path", &[AUTHORIZER, String], PATH).only_declared();
    library.method("group", &[AUTHORIZER, String], GROUP).only_declared();
    library.method("serviceAccount", &[AUTHORIZER, String, String], AUTHORIZER).only_declared();
    library.method("resource", &[GROUP, String], RESOURCE).only_declared();
    for name in ["subresource", "namespace", "name"] {
        library.method(name, &[RESOURCE, String], RESOURCE).only_declared();
    }
    for name in ["fieldSelector", "labelSelector"] {
        library
            .method(name, &[RESOURCE, String], RESOURCE)
            .needs(Feature::Selectors)
            .costs(Price::Selector)
            .only_declared();
    }
    for subject in [PATH, RESOURCE] {
        library.method("check", &[subject, String], DECISION).costs(Price::Fixed(350_000)).only_declared();
    }
    for (name, result) in [("allowed", Bool), ("errored", Bool), ("reason", String), ("error", String)] {
        library.method(name, &[DECISION], result).only_declared();
    }
}
