//! The first screen: its order, one fact once, and the answer about the user's own resources.

use crdsmith_fixtures::widgets;
use serde_json::{Value, json};

use super::{diff, pair, report, with_fields};
use crate::support::Sandbox;

const MINE: &str = "--resources=mine.yaml";

fn of_kind(kind: &str, fields: Value) -> Value {
    with_fields(fields)
        .to_string()
        .replace("widgets", &format!("{}s", kind.to_lowercase()))
        .replace("Widget", kind)
        .parse()
        .unwrap()
}

fn bundle(crds: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": Value::from_iter(crds)})
}

fn with_widget(sandbox: &Sandbox, spec: Value) -> &Sandbox {
    sandbox.write_json(
        "mine.yaml",
        &json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "one"}, "spec": spec}),
    )
}

fn first_screen(text: &str) -> String {
    text.lines().take(25).collect::<Vec<_>>().join("\n")
}

#[test]
fn changes_go_by_consequence_after_those_that_hit_a_resource() {
    let text = json!({"type": "string"});
    let old = json!({"a": text, "b": text, "c": text, "d": {"type": "integer"}});
    let new = json!({"a": {"type": "string", "minLength": 1}, "b": {"type": "string", "default": "x"}, "c": {"type": "string", "enum": ["x"]}});
    let sandbox = pair(&with_fields(old), &with_fields(new));
    let order = |flags: &[&str]| {
        Vec::from_iter(
            report(&sandbox, flags)["changes"].as_array().unwrap().iter().map(|it| it["consequence"].clone()),
        )
    };
    assert_eq!(order(&[]), ["loses-data", "refuses-writes", "changes-behaviour", "refuses-edge-values"]);
    with_widget(&sandbox, json!({"a": "", "b": "y"}));
    assert_eq!(order(&[MINE]), ["refuses-edge-values", "loses-data", "refuses-writes", "changes-behaviour"]);
    let opening = first_screen(&diff(&sandbox, &[MINE]).stdout);
    assert!(opening.contains("Your 1 resource is affected") && opening.contains("`Widget one` at"), "{opening}");
}

#[test]
fn one_fact_stands_once_across_crds_and_parents() {
    let release = |field: Value| {
        bundle(["Bolt", "Nut", "Screw"].map(|kind| of_kind(kind, json!({"period": field, kind.to_lowercase(): field}))))
    };
    let sandbox = pair(&release(json!({"type": "string"})), &release(json!({"type": "string", "default": "10m"})));
    let text = diff(&sandbox, &[]).prints("1 change in 3 CRDs").prints("Bolt, Nut, Screw").stdout;
    assert_eq!(text.matches("10m").count(), 2, "once in the opening and once in detail:\n{text}");
}

#[test]
fn the_rules_that_one_node_gains_stand_together() {
    let rules = ["a", "b", "c"].map(|it| json!({"rule": format!("self != '{it}'"), "message": format!("not {it}")}));
    let new = with_fields(json!({"a": {"type": "string", "x-kubernetes-validations": rules}}));
    let sandbox = pair(&with_fields(json!({"a": {"type": "string"}})), &new);
    diff(&sandbox, &[]).prints("has 3 new or changed rules, such as `not a`").prints("has a new rule: `not c`");
}

#[test]
fn a_removed_crd_is_on_the_first_screen_however_much_else_breaks() {
    let fields = (0..300).map(|n| (format!("field{n}"), json!({"type": "integer"})));
    let old = bundle([of_kind("Anvil", Value::from_iter(fields)), of_kind("Zebra", json!({}))]);
    let sandbox = pair(&old, &of_kind("Anvil", json!({})));
    for format in ["--format=text", "--format=markdown"] {
        let opening = first_screen(&diff(&sandbox, &[format]).stdout);
        assert!(opening.contains("the CRD of `Zebra` was removed") && opening.contains("Helm keeps"), "{opening}");
    }
}

#[test]
fn namesakes_get_their_whole_group_except_in_the_column() {
    let in_group = |group| with_fields(json!({})).to_string().replace("example.com", group).parse::<Value>().unwrap();
    let sandbox = pair(&bundle(["a.example.com", "b.example.com"].map(in_group)), &in_group("b.example.com"));
    diff(&sandbox, &[]).exits(1).prints("the objects of Widget.a.example.com. ").prints("\n  Widget.a…  the CRD");
}

#[test]
fn edge_values_can_pass_unless_a_resource_has_one() {
    let sandbox = pair(
        &with_fields(json!({"a": {"type": "string"}})),
        &with_fields(json!({"a": {"type": "string", "maxLength": 1024}})),
    );
    let text = diff(&sandbox, &[]).exits(1).prints("only for edge values").prints("<1025 characters>").stdout;
    assert!(text.len() < 1500 && !text.contains("ollback"), "{text}");
    diff(sandbox.write("crdsmith.yaml", "edge-values: pass"), &[]).exits(0);
    assert_eq!(report(&sandbox, &[])["changes"][0]["gate"]["accepted"][0]["by"], "edge-values");
    diff(with_widget(&sandbox, json!({"a": "short"})), &[MINE]).exits(0);
    diff(with_widget(&sandbox, json!({"a": "x".repeat(2000)})), &[MINE]).exits(1);
}

#[test]
fn complete_resources_let_the_kinds_that_they_lack_pass() {
    let release = |gadget: Value| bundle([with_fields(json!({})), gadget]);
    let old = release(of_kind("Gadget", json!({"a": {"type": "string"}})));
    let sandbox = pair(&old, &release(of_kind("Gadget", json!({}))));
    diff(with_widget(&sandbox, json!({})), &[MINE]).exits(1).prints("Not seen: any resource of Gadget");
    diff(sandbox.write("crdsmith.yaml", "replay: {complete: true}"), &[MINE]).exits(0);
    diff(&sandbox, &[]).exits(1);
    let mut refused = of_kind("Gadget", json!({}));
    refused["spec"]["scope"] = "Cluster".into();
    diff(sandbox.write_json("new.yaml", &release(refused)), &[MINE]).exits(1);
}

#[test]
fn a_deprecated_version_in_use_is_named() {
    let old = with_fields(json!({}));
    let mut new = old.clone();
    new["spec"]["versions"][0]["deprecated"] = true.into();
    for old in [&old, &new] {
        let sandbox = pair(old, &new);
        diff(with_widget(&sandbox, json!({})), &[MINE])
            .exits(0)
            .prints("`Widget one` at")
            .prints("deprecated version v1");
        assert_eq!(report(&sandbox, &[MINE])["replay"]["deprecated"]["count"], 1);
    }
}

#[test]
fn a_rollback_says_what_it_drops_and_whether_a_resource_has_it() {
    let sandbox = pair(&with_fields(json!({})), &with_fields(json!({"a": {"type": "string"}})));
    diff(with_widget(&sandbox, json!({})), &[MINE])
        .prints("A rollback would drop 1 new field. Your resources set no value");
    diff(with_widget(&sandbox, json!({"a": "x"})), &[MINE]).prints("That touches 1 of your resources");
}

#[test]
fn the_changelog_gives_the_first_sentence_of_a_new_field_as_text() {
    let field = json!({"type": "string", "description": "The *owner*, e.g. @all\nof us. Must be set."});
    let sandbox = pair(&widgets(json!({"type": "object"})), &with_fields(json!({"owner": field})));
    diff(&sandbox, &["--format=changelog"]).prints("was added. The \\*owner\\*, e.g. `@all` of us.\n");
}

#[test]
fn what_helm_cannot_apply_comes_first() {
    let sandbox = Sandbox::new();
    let rendered = |path: &str, crd: &Value| {
        format!("---\n# Source: {path}/widgets.yaml\n{}", serde_yaml::to_string(crd).unwrap())
    };
    let small = with_fields(json!({}));
    sandbox.write("old.yaml", rendered("shop/crds", &small)).write("new.yaml", rendered("shop/templates", &small));
    diff(&sandbox, &[]).exits(0).prints("Do first\n  - Helm refuses the upgrade");

    // Text that does not compress, of which Helm would store one copy from a subchart and two otherwise.
    let noise = (0..50_000_u64).map(|n| {
        format!("{:x}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(n | 0xff51_afd7_ed55_8ccd))
    });
    let large = widgets(json!({"type": "object", "description": noise.collect::<String>()}));
    for (path, is_warned) in [("shop/templates", true), ("shop/charts/base/templates", false)] {
        sandbox.write("old.yaml", rendered(path, &small)).write("new.yaml", rendered(path, &large));
        assert_eq!(
            diff(&sandbox, &["--fail-on=never"]).stdout.contains("unable to store the release"),
            is_warned,
            "{path}"
        );
    }
}
