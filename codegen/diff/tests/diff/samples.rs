//! Generated resources meet every kind of constraint.

use std::collections::BTreeSet;

use crdsmith_diff::sample::Sampler;
use crdsmith_fixtures::{definitions, read};
use crdsmith_model::Definition;
use crdsmith_server::validate::Validator;
use serde_json::{Value, json};

fn demanding() -> Vec<Definition> {
    definitions(&read("proof/demanding.yaml"))
}

#[test]
fn the_minimal_resource_has_only_what_is_demanded() {
    let crds = demanding();
    let minimal = Sampler::new(&crds[0], "v1").unwrap().minimal().unwrap();
    let spec = json!({
        "digest": "sha256:aaaaa",
        "filter": {"type": "Redirect", "redirect": {"code": 301}},
        "labels": {"key1": "a", "key2": "a"},
        "listeners": [{"name": "a", "address": "192.0.2.1"}, {"name": "b", "address": "192.0.2.1"}],
        "port": 1030,
        "ratio": 0.5,
        "since": "2024-01-01T00:00:00Z",
        "source": {"git": "example"},
        "template": {"apiVersion": "v1", "kind": "ConfigMap"},
        "timeout": "5m",
    });
    let metadata = json!({"name": "w-a"});
    assert_eq!(minimal, json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec}));
}

#[test]
fn random_resources_are_valid_varied_and_repeatable() {
    let crds = demanding();
    let (sampler, validator) = (Sampler::new(&crds[0], "v1").unwrap(), Validator::new(&crds));
    let resources: Vec<_> = (0..40).map(|seed| sampler.random(seed).unwrap()).collect();
    for resource in &resources {
        let outcome = validator.create(resource.clone());
        assert!(outcome.is_valid() && outcome.pruned().is_empty(), "{resource}: {outcome:?}");
    }
    assert!(resources.iter().map(Value::to_string).collect::<BTreeSet<_>>().len() > 35);
    assert_eq!(Sampler::new(&crds[0], "v1").unwrap().random(39).as_ref(), resources.last());
}

#[test]
fn a_schema_that_nothing_meets_has_no_sample() {
    let mut crd = demanding()[0].to_json();
    let spec = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    spec["properties"]["port"]["maximum"] = 1.into();
    assert_eq!(Sampler::new(&Definition::from_json(&crd).unwrap(), "v1").unwrap().minimal(), None);
}
