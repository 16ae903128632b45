//! What witnesses hold, and what they decide.

use crdsmith_diff::Verdict::{Breaking, Risky, Safe};
use crdsmith_diff::{Change, Proof, Witness};
use crdsmith_fixtures::{definitions, read, root, widgets, yaml};
use crdsmith_server::validate::Validator;
use serde_json::{Value, json};

fn changes(old: &Value, new: &Value) -> Vec<Change> {
    crate::diff(old, new).changes
}

/// The only change when `spec` gains some keywords.
#[track_caller]
fn adding(spec: &str, keywords: &str) -> Change {
    let mut changes =
        changes(&widgets(yaml(&format!("{{{spec}}}"))), &widgets(yaml(&format!("{{{spec}, {keywords}}}"))));
    assert_eq!(changes.len(), 1, "{changes:#?}");
    changes.remove(0)
}

#[track_caller]
fn adding_rule(spec: &str, rule: &str) -> Change {
    adding(spec, &format!("x-kubernetes-validations: [{}]", json!({"rule": rule})))
}

/// The witness of a breaking change.
#[track_caller]
fn witness(change: &Change) -> &Witness {
    assert!(change.verdict == Breaking && change.undecided.is_none(), "{change:#?}");
    let Proof::Found(witness) = &change.proof else { panic!("no witness: {change:#?}") };
    witness
}

/// The `spec` of that witness.
#[track_caller]
fn shown_by(change: &Change) -> Value {
    witness(change).object["spec"].clone()
}

const FIELDS: &str = "type: object, properties: {kind: {type: string, enum: [A, B, C]}, min: {type: integer}, \
                      max: {type: integer}, host: {type: string, maxLength: 99}, \
                      ports: {type: array, maxItems: 9, items: {type: integer}}}";

#[test]
fn a_new_rule_is_refuted_from_its_constants_and_absent_fields() {
    let refuted = |rule| shown_by(&adding_rule(FIELDS, rule));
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
    let change = adding_rule(FIELDS, "!has(self.min) || self.min % 1 == 0");
    assert!(
        change.verdict == Risky && matches!(change.proof, Proof::NotFound) && change.undecided.is_some(),
        "{change:#?}"
    );
}

#[test]
fn a_transition_rule_gets_a_pair() {
    let pair = |change: Change| json!([witness(&change).old.as_ref().unwrap()["spec"], shown_by(&change)]);
    assert_eq!(pair(adding_rule("type: integer", "self >= oldSelf")), json!([1, 0]));
    assert_eq!(pair(adding_rule(FIELDS, "!has(oldSelf.host) || has(self.host)")), json!([{"host": "example"}, {}]));
}

#[test]
fn an_undecided_rollback_is_searched_too() {
    let with_rule = |rule: &str| widgets(json!({"type": "integer", "x-kubernetes-validations": [{"rule": rule}]}));
    for rule in ["self % 2 == 0", "self == oldSelf"] {
        let changes = changes(&with_rule(rule), &widgets(json!({"type": "integer"})));
        assert_eq!((changes[0].verdict, changes[0].rollback), (Safe, Breaking), "{rule}");
    }
}

#[test]
fn each_of_several_changes_gets_a_witness_that_only_it_refuses() {
    let old = "{type: object, required: [name], properties: {name: {type: string}, gone: {type: string}}}";
    let new = "{type: object, required: [name], properties: {name: {type: string, maxLength: 3, pattern: '^a*$'}}, \
               x-kubernetes-validations: [{rule: self.name != 'aa'}, {rule: self.name != 'aaa'}]}";
    let changes = changes(&widgets(yaml(old)), &widgets(yaml(new)));
    let found: Vec<_> = changes.iter().map(|change| (change.rule(), shown_by(change))).collect();
    let expected = json!([
        ["rule-tightened", {"name": "aa"}],
        ["rule-tightened", {"name": "aaa"}],
        ["field-removed", {"name": "a", "gone": "example"}],
        // The server stops at the length, and never gets to the pattern.
        ["length-tightened", {"name": "example"}],
        ["pattern-tightened", {"name": "b"}],
    ]);
    assert_eq!(json!(found), expected);
}

#[test]
fn a_witness_meets_everything_else_on_its_way() {
    let old = yaml(&read("proof/demanding.yaml"));
    let mut new = old.clone();
    let fields = &mut root(&mut new)["properties"];
    fields["spec"]["properties"]["filter"]["properties"]["mirror"]["minLength"] = 1.into();
    fields["status"]["properties"]["phase"]["enum"] = json!(["Ready"]);
    let [in_spec, in_status] = &changes(&old, &new)[..] else { panic!("two changes") };

    assert_eq!(shown_by(in_spec)["filter"], json!({"type": "Mirror", "mirror": ""}));
    assert!(!witness(in_spec).needs_status_subresource);
    assert_eq!(witness(in_status).object["status"], json!({"phase": "Pending"}));
    assert!(witness(in_status).needs_status_subresource);

    let create = |crd: &Value| Validator::new(&definitions(&crd.to_string())).create(witness(in_spec).object.clone());
    assert!(create(&old).is_valid() && create(&old).pruned().is_empty());
    assert_eq!(create(&new).errors()[0].field(), "spec.filter.mirror");
}

#[test]
fn a_break_that_no_resource_can_show_keeps_its_verdict() {
    let impossible = "type: object, required: [a], properties: {a: {type: string, minLength: 2, maxLength: 1}";
    let (old, new) = (format!("{{{impossible}, b: {{type: string}}}}}}"), format!("{{{impossible}}}}}"));
    let changes = changes(&widgets(yaml(&old)), &widgets(yaml(&new)));
    assert!(changes[0].verdict == Breaking && matches!(changes[0].proof, Proof::NotFound), "{changes:#?}");
}
