//! What witnesses hold, and what they decide.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, fixture, widgets};
use crate::{report, root, yaml};

fn changes(old: &Value, new: &Value) -> Vec<Value> {
    serde_json::from_value(report(&Sandbox::new(), old, new, &[])["changes"].take()).unwrap()
}

/// The only change when `spec` gains some keywords.
#[track_caller]
fn adding(spec: &str, keywords: &str) -> Value {
    let mut changes =
        changes(&widgets(yaml(&format!("{{{spec}}}"))), &widgets(yaml(&format!("{{{spec}, {keywords}}}"))));
    assert_eq!(changes.len(), 1, "{changes:#?}");
    changes.remove(0)
}

#[track_caller]
fn adding_rule(spec: &str, rule: &str) -> Value {
    adding(spec, &format!("x-kubernetes-validations: [{}]", json!({"rule": rule})))
}

/// The `spec` of a breaking change's witness.
#[track_caller]
fn shown_by(change: Value) -> Value {
    assert!(change["verdict"] == "breaking" && change["undecided"].is_null(), "{change:#}");
    change["witness"]["object"]["spec"].clone()
}

const FIELDS: &str = "type: object, properties: {kind: {type: string, enum: [A, B, C]}, min: {type: integer}, \
                      max: {type: integer}, host: {type: string, maxLength: 99}, \
                      ports: {type: array, maxItems: 9, items: {type: integer}}}";

#[test]
fn a_new_rule_is_refuted_from_its_constants_and_absent_fields() {
    let refuted = |rule| shown_by(adding_rule(FIELDS, rule));
    assert_eq!(refuted("self.min > 0"), json!({}));
    assert_eq!(refuted("!has(self.min) || self.min != 4711"), json!({"min": 4711}));
    assert_eq!(refuted("!has(self.host) || !self.host.endsWith('.local')"), json!({"host": ".local"}));
    assert_eq!(refuted("!has(self.host) || !self.host.matches('^x[0-9]y$')"), json!({"host": "x1y"}));
    assert_eq!(refuted("!has(self.ports) || size(self.ports) < 3"), json!({"ports": [1, 2, 3]}));
    assert_eq!(refuted("!has(self.ports) || self.ports.all(p, p != 80)"), json!({"ports": [80]}));
    let three_at_once = "!(has(self.kind) && self.kind == 'C' && has(self.min) && self.min == 7 && has(self.host))";
    let found = refuted(three_at_once);
    assert!(found["kind"] == "C" && found["min"] == 7 && found.as_object().unwrap().len() == 3, "{found}");
    let crossed = refuted("!has(self.min) || !has(self.max) || self.min <= self.max");
    assert!(crossed["min"].as_i64().unwrap() > crossed["max"].as_i64().unwrap(), "{crossed}");
}

#[test]
fn a_rule_without_a_counterexample_stays_risky_and_says_so() {
    let change = adding_rule(FIELDS, "!has(self.min) || self.min * 0 == 0");
    assert!(
        change["verdict"] == "risky" && change["proof"] == "not-found" && change["undecided"].is_string(),
        "{change:#}"
    );
}

#[test]
fn a_transition_rule_gets_a_pair() {
    let witness = adding_rule("type: integer", "self >= oldSelf")["witness"].take();
    assert_eq!((&witness["old"]["spec"], &witness["object"]["spec"]), (&json!(1), &json!(0)));
    let witness = adding_rule(FIELDS, "!has(oldSelf.host) || has(self.host)")["witness"].take();
    assert_eq!((&witness["old"]["spec"], &witness["object"]["spec"]), (&json!({"host": "example"}), &json!({})));
}

#[test]
fn an_undecided_rollback_is_searched_too() {
    let with_rule = |rule: &str| widgets(json!({"type": "integer", "x-kubernetes-validations": [{"rule": rule}]}));
    for rule in ["self % 2 == 0", "self == oldSelf"] {
        let changes = changes(&with_rule(rule), &widgets(json!({"type": "integer"})));
        assert_eq!((&changes[0]["verdict"], &changes[0]["rollback"]), (&json!("safe"), &json!("breaking")), "{rule}");
    }
}

#[test]
fn each_of_several_changes_gets_a_witness_that_only_it_refuses() {
    let old = "{type: object, required: [name], properties: {name: {type: string}, gone: {type: string}}}";
    let new = "{type: object, required: [name], properties: {name: {type: string, maxLength: 3, pattern: '^a*$'}}, \
               x-kubernetes-validations: [{rule: self.name != 'aa'}, {rule: self.name != 'aaa'}]}";
    let changes = changes(&widgets(yaml(old)), &widgets(yaml(new)));
    let found: Vec<_> = changes.into_iter().map(|change| (change["rule"].clone(), shown_by(change))).collect();
    let expected = json!([
        ["field-removed", {"name": "a", "gone": "example"}],
        // The server stops at the length, and never gets to the pattern.
        ["length-tightened", {"name": "example"}],
        ["pattern-tightened", {"name": "b"}],
        ["rule-tightened", {"name": "aa"}],
        ["rule-tightened", {"name": "aaa"}],
    ]);
    assert_eq!(json!(found), expected);
}

#[test]
fn a_witness_meets_everything_else_on_its_way() {
    let old = yaml(&fs::read_to_string(fixture("proof/demanding.yaml")).unwrap());
    let mut new = old.clone();
    let fields = &mut root(&mut new)["properties"];
    fields["spec"]["properties"]["filter"]["properties"]["mirror"]["minLength"] = 1.into();
    fields["status"]["properties"]["phase"]["enum"] = json!(["Ready"]);
    let [in_spec, in_status] = &changes(&old, &new)[..] else { panic!("two changes") };

    assert_eq!(shown_by(in_spec.clone())["filter"], json!({"type": "Mirror", "mirror": ""}));
    assert_eq!(in_spec["witness"]["needsStatusSubresource"], false);
    assert_eq!(in_status["witness"]["object"]["status"], json!({"phase": "Pending"}));
    assert_eq!(in_status["witness"]["needsStatusSubresource"], true);

    let sandbox = Sandbox::new();
    sandbox
        .write_json("old.json", &old)
        .write_json("new.json", &new)
        .write_json("w.json", &in_spec["witness"]["object"]);
    sandbox.run(&["validate", "--strict", "--crds", "old.json", "w.json"]).exits(0);
    sandbox.run(&["validate", "--crds", "new.json", "w.json"]).exits(1).prints("spec.filter.mirror");
}

#[test]
fn a_break_that_no_resource_can_show_keeps_its_verdict() {
    let impossible = "type: object, required: [a], properties: {a: {type: string, minLength: 2, maxLength: 1}";
    let (old, new) = (format!("{{{impossible}, b: {{type: string}}}}}}"), format!("{{{impossible}}}}}"));
    let changes = changes(&widgets(yaml(&old)), &widgets(yaml(&new)));
    assert_eq!((&changes[0]["verdict"], &changes[0]["proof"]), (&json!("breaking"), &json!("not-found")));
}
