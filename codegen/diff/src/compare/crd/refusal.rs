//! A CRD that the server refuses breaks everyone, whatever else changed.

use std::collections::BTreeSet;

use crdsmith_model::{Definition, Diagnostic};
use crdsmith_server::check;

use super::place;
use crate::change::Place;
use crate::compare::finding::{Finding, Findings};
use crate::edit::{Edit, Note};
use crate::rules::Rule;

pub(super) fn report(old: Option<&Definition>, new: &Definition, findings: &mut Findings) {
    // The check speaks for today's server, and a v1beta1 CRD was written for another.
    if new.legacy {
        return;
    }
    let errors = |crd: &Definition| check::check(crd).into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
    let refusals = errors(new);
    if refusals.is_empty() {
        return;
    }
    let known: BTreeSet<_> = old.filter(|old| !old.legacy).map(errors).iter().flatten().map(identity).collect();
    for problem in refusals.into_iter().filter(|problem| !known.contains(&identity(problem))) {
        let finding = Finding::new(Rule::CrdRefused, Edit::Refusal(problem.message));
        let old_origin = old.map(|old| old.origin.clone()).unwrap_or_default();
        let place = Place {
            path: problem.subject.path,
            ..place(new, problem.subject.version.as_deref(), &problem.origin, &old_origin)
        };
        findings.push(finding.note(problem.remedy.map(Note::Remedy)), place);
    }
}

/// Leaves out the index of the version, which a reordering changes.
fn identity(problem: &Diagnostic) -> (Option<&'static str>, Option<String>, String) {
    let within_version = problem.subject.version.as_ref().and_then(|_| problem.subject.field.split_once(']'));
    (
        problem.rule,
        problem.subject.version.clone(),
        within_version.map_or(&*problem.subject.field, |(_, rest)| rest).to_owned(),
    )
}
