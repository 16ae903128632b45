//! Versions, storage, and v1beta1 CRDs by what they mean.

use crdsmith_diff::Verdict;
use crdsmith_fixtures::{widgets, yaml};
use serde_json::{Value, json};

use crate::{diff, lines};

/// The first version is the storage version, and each has one string field.
fn crd(versions: &[(&str, &str)]) -> Value {
    let version = |(index, (name, field)): (usize, &(&str, &str))| {
        let mut version =
            widgets(json!({"type": "object", "properties": {*field: {"type": "string"}}}))["spec"]["versions"][0]
                .take();
        (version["name"], version["storage"]) = (json!(name), json!(index == 0));
        version
    };
    let mut crd = widgets(json!({}));
    crd["spec"]["versions"] = versions.iter().enumerate().map(version).collect();
    crd
}

fn legacy(fields: &str) -> Value {
    yaml(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {{name: widgets.example.com}},
          spec: {{group: example.com, version: v1, names: {{kind: Widget, plural: widgets}},
            validation: {{openAPIV3Schema: {{properties: {{spec: {{type: object, properties: {{{fields}}}}}}}}}}}}}}}"
    ))
}

#[test]
fn a_removed_version_is_compared_with_its_successor() {
    let found = lines(&diff(&crd(&[("v1alpha1", "zoneName")]), &crd(&[("v1", "zone")])));
    assert!(found[0].contains("storage-version-removed: version `v1alpha1`"), "{found:?}");
    assert!(
        found.contains(
            &"breaking/breaking field-renamed: `zoneName` was removed, and may have been renamed to `zone`".to_owned()
        ),
        "{found:?}"
    );
}

#[test]
fn an_older_crd_over_a_newer_storage_version_breaks() {
    let found = lines(&diff(&crd(&[("v2", "a"), ("v1", "a")]), &crd(&[("v1", "a")])));
    assert!(found[0].starts_with("breaking/breaking storage-version-removed"), "{found:?}");
}

#[test]
fn stored_versions_decide_an_unserved_version() {
    let mut old = crd(&[("v2", "a"), ("v1", "a")]);
    old["spec"]["versions"][1]["served"] = json!(false);
    for (stored, verdict) in
        [(json!(["v2"]), Verdict::Risky), (json!([]), Verdict::Risky), (json!(["v1", "v2"]), Verdict::Breaking)]
    {
        old["status"] = json!({"storedVersions": stored});
        assert_eq!(diff(&old, &crd(&[("v2", "a")])).verdict(), Some(verdict));
    }
}

#[test]
fn an_old_disagreement_is_not_news() {
    let old = crd(&[("v2", "a"), ("v1", "b")]);
    let mut new = old.clone();
    new["spec"]["names"]["shortNames"] = json!(["wd"]);
    assert_eq!(diff(&old, &new).verdict(), Some(Verdict::Safe));
}

#[test]
fn what_the_server_fills_in_is_no_change() {
    let old = crd(&[("v1", "a")]);
    let mut new = old.clone();
    new["spec"]["preserveUnknownFields"] = json!(false);
    new["spec"]["conversion"] = json!({"strategy": "None"});
    new["spec"]["names"]["singular"] = json!("widget");
    new["metadata"]["annotations"] = json!({"kubectl.kubernetes.io/last-applied-configuration": "{}"});
    new["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["metadata"] = json!({"type": "object"});
    assert_eq!(lines(&diff(&old, &new)), [""; 0]);
}

#[test]
fn v1beta1_stores_what_it_does_not_declare() {
    let (without, with) = (legacy(""), legacy("size: {type: integer}"));
    assert!(lines(&diff(&without, &with))[0].starts_with("breaking/safe field-declared"));
    assert_eq!(diff(&with, &without).verdict(), Some(Verdict::Safe));
    let pruning = widgets(yaml("{type: object, properties: {size: {type: integer}}}"));
    assert!(lines(&diff(&with, &pruning))[0].starts_with("breaking/safe pruning-enabled"));
}

#[test]
fn a_status_subresource_breaks_only_a_status_that_was_stored() {
    let mut old = crd(&[("v1", "a")]);
    for verdict in [Verdict::Safe, Verdict::Breaking] {
        let mut new = old.clone();
        new["spec"]["versions"][0]["subresources"] = json!({"status": {}});
        assert_eq!(diff(&old, &new).verdict(), Some(verdict));
        old["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = json!({"type": "object"});
    }
}

#[test]
fn a_version_that_is_neither_served_nor_stored_cannot_break_a_request() {
    let [mut old, mut new] = [crd(&[("v2", "a"), ("v1", "a")]), crd(&[("v2", "a"), ("v1", "other")])];
    (old["spec"]["versions"][1]["served"], new["spec"]["versions"][1]["served"]) = (json!(false), json!(false));
    assert_eq!(diff(&old, &new).verdict(), Some(Verdict::Risky));
}

#[test]
fn an_object_name_is_never_longer_than_253() {
    let old = crd(&[("v1", "a")]);
    for (most, verdict) in [(253, Verdict::Safe), (63, Verdict::Breaking)] {
        let mut new = old.clone();
        let metadata = json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": most}}});
        new["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["metadata"] = metadata;
        assert_eq!(diff(&old, &new).verdict(), Some(verdict));
    }
}

#[test]
fn a_cluster_gets_only_the_steps_that_it_needs() {
    let mut old = crd(&[("v2", "a"), ("v1", "a")]);
    old["spec"]["versions"][1]["served"] = json!(false);
    for (stored, needs_storing) in [(json!([]), true), (json!(["v1", "v2"]), true), (json!(["v2"]), false)] {
        old["status"] = json!({"storedVersions": stored});
        let steps = diff(&old, &crd(&[("v2", "a")])).changes()[0].steps().concat();
        assert!(steps.contains("managedFields"), "{steps}");
        assert_eq!(["Store every object", "storedVersions"].map(|step| steps.contains(step)), [needs_storing; 2]);
    }
}

#[test]
fn a_version_that_neither_side_serves_matters_only_to_what_is_stored_in_it() {
    let mut old = crd(&[("v2", "a"), ("v1", "a")]);
    old["spec"]["versions"][1]["served"] = json!(false);
    let verdict = |pointer: &str, key: &str, value| {
        let mut new = old.clone();
        new["spec"]["versions"][1].pointer_mut(pointer).unwrap()[key] = value;
        diff(&old, &new).verdict().unwrap()
    };
    let spec = "/schema/openAPIV3Schema/properties/spec";
    assert_eq!(verdict("", "deprecated", json!(true)), Verdict::Safe);
    assert_eq!(verdict("", "subresources", json!({"status": {}})), Verdict::Safe);
    assert_eq!(verdict(spec, "required", json!(["a"])), Verdict::Safe);
    assert_eq!(verdict(spec, "properties", json!({})), Verdict::Risky);
}

#[test]
fn wording_that_turns_the_guess_at_a_rename_is_no_new_disagreement() {
    let described = |texts: [&str; 2]| {
        let mut crd = crd(&[("v2", "rollout"), ("v1", "strategy")]);
        for (index, (field, text)) in ["rollout", "strategy"].into_iter().zip(texts).enumerate() {
            let spec = &mut crd["spec"]["versions"][index]["schema"]["openAPIV3Schema"]["properties"]["spec"];
            spec["properties"][field]["description"] = text.into();
        }
        crd
    };
    let alike = "How machines are replaced when the template changes.";
    let (guessed, unrelated) = (described([alike; 2]), described([alike, "Something else."]));
    assert_eq!(diff(&guessed, &unrelated).verdict(), None);
    assert_eq!(diff(&unrelated, &guessed).verdict(), None);
}
