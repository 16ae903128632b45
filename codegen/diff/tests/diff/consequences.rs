//! The consequence of a change, and how a CEL rule is worded.

use crdsmith_diff::{Change, Consequence};
use crdsmith_fixtures::widgets;
use crdsmith_model::Definition;
use serde_json::{Value, json};

fn change(ty: &str, old: Value, new: Value) -> Change {
    let [old, new] = [old, new].map(|mut field| {
        field["type"] = ty.into();
        let crd = widgets(json!({"type": "object", "properties": {"a": field}}));
        [Definition::from_json(&crd).unwrap()]
    });
    crdsmith_diff::diff(&old, &new).changes.remove(0)
}

#[test]
fn edge_values_are_negative_empty_or_very_large() {
    use Consequence::{RefusesEdgeValues as Edge, RefusesWrites as Ordinary};
    for (ty, old, new, expected) in [
        ("integer", json!({}), json!({"minimum": 0}), Edge),
        ("integer", json!({}), json!({"minimum": 0, "exclusiveMinimum": true}), Ordinary),
        ("integer", json!({}), json!({"minimum": 1}), Ordinary),
        ("integer", json!({}), json!({"maximum": 65535}), Edge),
        ("integer", json!({}), json!({"maximum": 65534}), Ordinary),
        ("string", json!({}), json!({"minLength": 1, "maxLength": 253}), Edge),
        ("string", json!({}), json!({"minLength": 1, "maxLength": 252}), Ordinary),
        ("string", json!({}), json!({"minLength": 2}), Ordinary),
        ("string", json!({"maxLength": 5}), json!({"minLength": 1, "maxLength": 9}), Edge),
        ("string", json!({}), json!({"default": "x"}), Consequence::ChangesBehaviour),
        ("string", json!({"minLength": 1}), json!({}), Consequence::None),
    ] {
        assert_eq!(change(ty, old, new.clone()).consequence(), expected, "{new}");
    }
}

#[test]
fn a_new_rule_is_shown_by_its_message_and_a_changed_one_by_what_differs() {
    let ruled = |rule: &str| json!({"x-kubernetes-validations": [{"rule": rule, "message": "not that one"}]});
    let added = change("string", json!({}), ruled("self != 'b'"));
    assert_eq!(added.summary(), "`a` has a new rule: `not that one`");
    assert_eq!(added.notes(), ["It must meet `self != 'b'`."]);
    let starts =
        |last: &str| ruled(&format!("self.startsWith('one') || self.startsWith('two') || self.size() > {last}"));
    let changed = change("string", starts("3"), starts("5"));
    assert_eq!(
        changed.summary(),
        "`a` has a changed rule: `not that one`, with `… self.size() > 5` for `… self.size() > 3`"
    );
}
