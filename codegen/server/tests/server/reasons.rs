//! `check` refuses a CRD for the server's reason: at the fields that the server names, and at no others.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::check::{cases, problems};

/// Where `check` blames another field for the same mistake: the case, and how the server's field and ours end.
const ELSEWHERE: [(&str, &str, &str); 13] = [
    // The marker, not the type that it does not fit.
    ("list-type-on-string", "[f].type", "[f].x-kubernetes-list-type"),
    ("map-type-on-list", "[f].type", "[f].x-kubernetes-map-type"),
    ("map-type-untyped", "[spec].type", "[spec].x-kubernetes-map-type"),
    ("branch-list-type", "allOf[0].type", "allOf[0].x-kubernetes-list-type"),
    // What is written in the branch, not what is missing outside it.
    ("root-all-of-field-only-in-branch", "Schema.properties[z]", "allOf[0].properties[z]"),
    ("root-branch-items-undeclared", "Schema.properties[spec].items", "anyOf[0].properties[spec].items"),
    ("root-branch-nested-undeclared", "Schema.properties[spec].properties[a]", "not.properties[spec].properties[a]"),
    // Once for the whole.
    ("conversion-none-with-config", "", ".webhook"),
    ("cost-over-schema-budget", ".rule", "openAPIV3Schema"),
    // Once for what the server also finds in another field.
    ("group-upper-case", "metadata.name", "spec.group"),
    ("plural-upper-case", "metadata.name", "names.plural"),
    ("embedded-map", "[f].properties", "[f].additionalProperties"),
    // The server swaps these two in its messages.
    ("webhook-service-unnamed", "service.namespace", "service.name"),
];

/// The server's fields are those of its inner type, and it lifts out of the versions what all of them share.
const INNER_NAMES: [(&str, &str); 8] = [
    ("spec.validation.", "spec.versions.schema."),
    ("spec.additionalPrinterColumns", "spec.versions.additionalPrinterColumns"),
    ("spec.selectableFields", "spec.versions.selectableFields"),
    ("spec.subresources", "spec.versions.subresources"),
    (".JSONPath", ".jsonPath"),
    (".webhookClientConfig", ".webhook.clientConfig"),
    ("conversion.conversionReviewVersions", "conversion.webhook.conversionReviewVersions"),
    // It fills this in from the storage version.
    ("status.storedVersions", "spec.versions"),
];

#[test]
fn every_refusal_is_for_the_reason_of_the_server() {
    let refused: Vec<_> = cases().filter(|case| case["server"]["accepted"] == false).collect();
    let wrong: Vec<_> = refused.iter().filter_map(disagreement).collect();
    assert!(refused.len() > 200 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_for_another_reason_is_noticed() {
    let [mut case, other] =
        ["array-without-items", "cel-message-with-newline"].map(|id| cases().find(|case| case["id"] == id).unwrap());
    case["crd"] = other["crd"].clone();
    assert!(disagreement(&case).is_some());
}

fn disagreement(case: &Value) -> Option<String> {
    let errors = problems(&case["crd"]).into_iter().filter(|problem| problem.is_error());
    let ours: BTreeSet<_> = errors.map(|error| without_version(&error.subject.field)).collect();
    let theirs: BTreeSet<_> = case["server"]["errors"].as_array().unwrap().iter().map(Named::new).collect();
    let is_listed = |theirs: &Named, ours: &str| {
        let Named::Field(theirs) = theirs else { return false };
        ELSEWHERE.iter().any(|&(id, its, our)| case["id"] == id && theirs.ends_with(its) && ours.ends_with(our))
    };
    let agree = |theirs: &Named, ours: &str| theirs.covers(ours) || is_listed(theirs, ours);
    let none_missed = theirs.iter().all(|theirs| ours.iter().any(|ours| agree(theirs, ours)));
    let none_added = ours.iter().all(|ours| theirs.iter().any(|theirs| agree(theirs, ours)));
    (!none_missed || !none_added).then(|| format!("{}: the server has {theirs:?}, and crdsmith {ours:?}", case["id"]))
}

/// As much of a place as an error of the server gives.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Field(String),
    /// Of a value that cannot be decoded, the server names only the key, and not always that.
    Key(String),
    Nothing,
}

impl Named {
    fn new(error: &Value) -> Self {
        let Some(field) = error["field"].as_str().filter(|field| !field.is_empty()) else {
            let path = error["message"].as_str().unwrap().split_once("Go struct field ").map(|(_, rest)| rest);
            let key = path.and_then(|path| path.split(' ').next()?.rsplit('.').next());
            return key.map_or(Self::Nothing, |key| Self::Key(key.to_owned()));
        };
        // This copies the name of the first version.
        let field = if field == "spec.version" { "spec.versions.name" } else { field };
        let field =
            INNER_NAMES.iter().fold(without_version(field), |field, (inner, outer)| field.replace(inner, outer));
        // `check` gives the place within a default in its message.
        Self::Field(field.split_inclusive(".default.").next().unwrap().trim_end_matches('.').to_owned())
    }

    /// `check` may be more precise than the server.
    fn covers(&self, ours: &str) -> bool {
        match self {
            Self::Field(field) => {
                ours.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            }
            Self::Key(key) => ours.split(['.', '[']).any(|part| part == key),
            Self::Nothing => true,
        }
    }
}

fn without_version(field: &str) -> String {
    let within = field.strip_prefix("spec.versions[").and_then(|rest| rest.split_once(']'));
    within.map_or_else(|| field.to_owned(), |(_, rest)| format!("spec.versions{rest}"))
}
