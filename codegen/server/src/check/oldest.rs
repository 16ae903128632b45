//! Which versions of Kubernetes take a CRD, or a part of it.

use std::collections::HashSet;

use crdsmith_model::{Definition, Diagnostic, Schema, Version};

use super::{Rule, judge};
use crate::Kubernetes;

/// The kinds of refusal that a later version may not make.
const LIFTED: [Rule; 3] = [Rule::CelCompile, Rule::CelCost, Rule::CelOldSelf];

/// The first version that accepts a CRD, of those that crdsmith knows.
pub struct Oldest {
    pub version: Kubernetes,
    /// Why the version before it does not. Empty for [`Kubernetes::OLDEST`].
    pub refusals: Vec<Diagnostic>,
}

/// `None` if no version accepts it. `known` spares a check: a version, and whether that accepts the CRD.
pub fn oldest(definition: &Definition, known: Option<(Kubernetes, bool)>) -> Option<Oldest> {
    // Only CEL ever makes an older server stricter than a newer one.
    let has_rules = definition.spec.versions.iter().filter_map(Version::root).any(Schema::has_rules);
    let mut refusals = Vec::new();
    for version in Kubernetes::all() {
        let is_accepted = known.is_some_and(|(known, is_accepted)| is_accepted && (known == version || !has_rules));
        let found = if is_accepted { Vec::new() } else { errors(definition, version) };
        if found.is_empty() {
            return Some(Oldest { version, refusals });
        } else if !found.iter().all(may_be_lifted) {
            return None;
        }
        refusals = found;
    }
    None
}

fn errors(definition: &Definition, target: Kubernetes) -> Vec<Diagnostic> {
    judge(definition, target).into_iter().filter(Diagnostic::is_error).collect()
}

fn may_be_lifted(problem: &Diagnostic) -> bool {
    problem.is_error() && LIFTED.iter().any(|rule| problem.rule == Some(rule.id()))
}

/// Adds to each refusal the first later version that has nothing against its place, unless it names that already.
pub(super) fn name_first_to_accept(definition: &Definition, target: Kubernetes, problems: &mut [Diagnostic]) {
    let mut open: Vec<_> = problems.iter_mut().filter(|problem| may_be_lifted(problem)).collect();
    for version in Kubernetes::all().filter(|version| *version > target) {
        if open.is_empty() {
            return;
        }
        let refused: HashSet<_> = errors(definition, version).into_iter().map(|error| error.subject.field).collect();
        for problem in open.extract_if(.., |problem| !refused.contains(&problem.subject.field)) {
            if !problem.message.contains(&format!("needs Kubernetes {version}")) {
                problem.message += &format!("; {} is the first to accept it", version.labelled());
            }
        }
    }
}
