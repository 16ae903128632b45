//! The group, the scope and the names of the resource.

use crdsmith_model::prose::code;
use crdsmith_model::{Names, Spec};

use super::findings::{Findings, Spot};
use super::{Rule, decoding};
use crate::string_format::name::{is_dns_1035_label, is_dns_subdomain};

/// Completes "it must be …".
pub(super) const LABEL: &str =
    "at most 63 lower-case letters, digits and `-`, starting with a letter and not ending with `-`";

pub(super) fn check(spec: &Spec, spot: &Spot, findings: &mut Findings) {
    let is_readable = |key| !decoding::is_mistyped(&spec.extras, key);
    if is_readable("group") {
        group(&spec.group, spot.key("group"), findings);
    }
    if spec.scope.is_none() && is_readable("scope") {
        findings.report(Rule::Names, spot.key("scope"), "`scope` is missing").help("set it to Namespaced or Cluster");
    }
    if is_readable("names") {
        names(&spec.names, &spot.key("names").at(&spec.names.origin), findings);
    }
}

fn group(group: &str, spot: Spot, findings: &mut Findings) {
    let message = if group.is_empty() {
        "`group` is missing".to_owned()
    } else if !is_dns_subdomain(group) {
        format!("the group {} is not a domain name of lower-case letters, digits, `-` and dots", code(group))
    } else if !group.contains('.') {
        format!("the group {} has no dot", code(group))
    } else {
        return;
    };
    findings.report(Rule::Names, spot, message).help("use a domain that you control, in the form `example.com`");
}

fn names(names: &Names, spot: &Spot, findings: &mut Findings) {
    let Names { origin: _, kind, list_kind, plural, singular, short_names, categories, extras } = names;
    decoding::extras(extras, spot, findings);
    for (key, name) in [("kind", kind), ("plural", plural)] {
        if name.is_empty() && !decoding::is_mistyped(extras, key) {
            findings.report(Rule::Names, spot.key(key), format!("`{key}` is missing"));
        }
    }
    for (key, name) in [("plural", Some(plural).filter(|plural| !plural.is_empty())), ("singular", singular.as_ref())] {
        if let Some(name) = name {
            label(name, spot.key(key), findings);
        }
    }
    for (key, list) in [("shortNames", short_names), ("categories", categories)] {
        for (index, name) in list.iter().enumerate() {
            label(name, spot.key(key).entry(index), findings);
        }
    }

    // The default list kind is at fault only where the kind is not.
    let is_kind_valid = !kind.is_empty() && kind_name(kind, spot.key("kind"), findings);
    if is_kind_valid || list_kind.is_some() {
        kind_name(&names.list_kind_or_default(), spot.key("listKind"), findings);
    }
    if list_kind.as_ref() == Some(kind) {
        findings
            .report(Rule::Names, spot.key("listKind"), "`listKind` is the same as `kind`")
            .help(format!("leave it out to get {}", code(&format!("{kind}List"))));
    }
}

fn label(name: &str, spot: Spot, findings: &mut Findings) {
    if !is_dns_1035_label(name) {
        findings.report(Rule::Names, spot, format!("the name {} must be {LABEL}", code(name)));
    }
}

fn kind_name(kind: &str, spot: Spot, findings: &mut Findings) -> bool {
    let is_valid = is_dns_1035_label(&kind.to_lowercase());
    if !is_valid {
        let form = "at most 63 letters, digits and `-`, starting with a letter and not ending with `-`";
        findings.report(Rule::Names, spot, format!("the kind {} must be {form}", code(kind)));
    }
    is_valid
}
