//! The CRD's own `metadata`: its name, the approval annotation, and what every object must meet.

use crdsmith_model::Definition;
use crdsmith_model::prose::code;
use serde_json::Value;

use super::findings::{Findings, Spot};
use super::{Rule, conversion, decoding};
use crate::validate::judge_metadata;

const APPROVAL: &str = "api-approved.kubernetes.io";
const LONGEST_NAME: usize = 253;

#[rustfmt::skip]
pub(super) const OBJECT_META_KEYS: [&str; 15] = [
    "name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences", "managedFields",
    "uid", "resourceVersion", "generation", "selfLink",
    "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
];

pub(super) fn check(definition: &Definition, spot: &Spot, findings: &mut Findings) {
    if decoding::is_mistyped(&definition.extras, "metadata") {
        return;
    }
    name(definition, spot, findings);
    approval(definition, spot.key("annotations").entry(APPROVAL), findings);
    // The server ignores the namespace of a CRD, but only after reading it.
    if let Some(namespace) = definition.metadata.get("namespace").filter(|value| !value.is_string() && !value.is_null())
    {
        decoding::mistyped("namespace", namespace, "a string", spot.key("namespace"), findings);
    }
    let outcome = judge_metadata(definition.metadata.clone().into());
    for (rule, found) in [(Rule::Metadata, outcome.errors), (Rule::UnknownKeyword, outcome.pruned)] {
        for finding in found {
            let message = format!("{}: {}", code(&finding.field), finding.message);
            findings.report(rule, Spot { field: finding.field, ..spot.clone() }, message);
        }
    }
}

fn name(definition: &Definition, spot: &Spot, findings: &mut Findings) {
    let (plural, group) = (&definition.spec.names.plural, &definition.spec.group);
    if plural.is_empty() || group.is_empty() {
        return;
    }
    let expected = format!("{plural}.{group}");
    let prefix = definition.metadata.get("generateName").and_then(Value::as_str).filter(|prefix| !prefix.is_empty());
    if definition.name() != expected {
        let message = format!("the CRD's name must be {}, its plural and its group", code(&expected));
        findings.report(Rule::Metadata, spot.key("name"), message);
    } else if expected.len() > LONGEST_NAME {
        let message = format!("the CRD's name has {} characters, and the most is {LONGEST_NAME}", expected.len());
        findings.report(Rule::Metadata, spot.key("name"), message).help("shorten the plural or the group");
    }
    if prefix.is_some_and(|prefix| prefix != expected) {
        findings
            .report(Rule::Metadata, spot.key("generateName"), "a CRD's name cannot be generated")
            .help("remove the key");
    }
}

fn approval(definition: &Definition, spot: Spot, findings: &mut Findings) {
    let group = &definition.spec.group;
    let is_under = |domain| group.strip_suffix(domain).is_some_and(|rest: &str| rest.is_empty() || rest.ends_with('.'));
    if !is_under("k8s.io") && !is_under("kubernetes.io") {
        return;
    }
    let message = match definition.metadata.get("annotations").and_then(|all| all.get(APPROVAL)?.as_str()) {
        Some(text) if text.starts_with("unapproved") || conversion::scheme_and_authority(text).is_some() => return,
        Some(_) => format!("`{APPROVAL}` is not a URL, and does not start with `unapproved`"),
        None => format!("the group {} belongs to Kubernetes, and needs the annotation `{APPROVAL}`", code(group)),
    };
    let remedy = "give the URL of the API review, or a reason that starts with `unapproved`, or use your own domain";
    findings.report(Rule::Approval, spot, message).help(remedy);
}
