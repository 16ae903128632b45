//! What each lint finds, what it leaves alone, and that its fix works.

use crdsmith_fixtures::{widgets, yaml};
use crdsmith_model::{Definition, Diagnostic, Level};
use crdsmith_server::check::check;
use crdsmith_server::lint::{Rule, lint, retain_new};
use crdsmith_server::validate::Validator;
use serde_json::{Value, json};

/// A CRD whose root has these keywords, and which the server accepts.
fn crd(root: &str) -> Definition {
    let mut crd = widgets(Value::Null);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = yaml(&format!("{{type: object, {root}}}"));
    let crd = Definition::from_json(&crd).unwrap();
    assert_eq!(check(&crd), [], "{root}");
    crd
}

fn spec(keywords: &str) -> Definition {
    crd(&format!("required: [spec], properties: {{spec: {{type: object, {keywords}}}}}"))
}

fn field(name: &str, schema: &str) -> Definition {
    spec(&format!("properties: {{'{name}': {schema}}}"))
}

fn usual(crd: &Definition) -> Vec<Diagnostic> {
    lint(crd, &|rule| rule.level() == Level::Warning)
}

fn found(crd: &Definition) -> String {
    let place = |it: &Diagnostic| format!("{} {}", it.rule.unwrap(), it.subject.path.as_ref().unwrap());
    usual(crd).iter().map(place).collect::<Vec<_>>().join(", ")
}

const FIXED: &str = "{type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}";

#[test]
fn an_immutable_field_must_not_be_removable() {
    let rule = |rule: &str| format!("x-kubernetes-validations: [{{rule: '{rule}'}}]");
    let flat = |more: &str| spec(&format!("properties: {{a: {FIXED}}}, {more}"));
    let nested = |more: &str| {
        spec(&format!("properties: {{a: {{type: object, required: [b], properties: {{b: {FIXED}}}}}}}, {more}"))
    };
    for (crd, expected) in [
        (flat(""), "removable-immutable .spec.a"),
        (flat("required: [a]"), ""),
        (flat(&rule("has(self.a) == has(oldSelf.a)")), ""),
        (flat(&rule("self.?a == oldSelf.?a")), ""),
        (field("a", &FIXED.replace("type:", "default: 1, type:")), ""),
        (nested(""), "removable-immutable .spec.a.b"),
        (nested(&rule("self == oldSelf")), ""),
        (nested(&rule("!has(oldSelf.a) || has(self.a)")), ""),
        (field("a", &format!("{{type: object, maxProperties: 9, additionalProperties: {FIXED}}}")), ""),
    ] {
        assert_eq!(found(&crd), expected, "{}", crd.to_yaml());
    }
    let other =
        spec(&format!("properties: {{a: {FIXED}, b: {{type: string}}}}, {}", rule("has(self.b) == has(oldSelf.b)")));
    assert_eq!(found(&other), "removable-immutable .spec.a");
}

#[test]
fn the_rule_in_the_remedy_stops_the_removal() {
    let fields = format!("properties: {{a-b: {{type: object, properties: {{c: {FIXED}}}}}}}");
    let can_remove = |crd: &Definition| {
        let widget =
            |spec| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": spec});
        let old = widget(json!({"a-b": {"c": "x"}}));
        [json!({}), json!({"a-b": {}})].map(|spec| Validator::new([crd]).update(widget(spec), &old).is_valid())
    };
    let open = spec(&fields);
    let remedy = usual(&open).into_iter().find(|it| it.rule == Some("removable-immutable")).unwrap().remedy.unwrap();
    let closed =
        spec(&format!("{fields}, x-kubernetes-validations: [{{rule: '{}'}}]", remedy.split('`').nth(3).unwrap()));
    assert_eq!([can_remove(&open), can_remove(&closed)], [[true; 2], [false; 2]]);
    assert!(!found(&closed).contains("immutable"));
}

#[test]
fn a_pattern_is_anchored_in_every_branch_or_in_none() {
    let is_found = |pattern| !found(&field("a", &format!("{{type: string, pattern: '{pattern}'}}"))).is_empty();
    for pattern in ["^a|b$", "^(ab)|(cd)$", "^ab$|cd", "^ab|^cd$", "(^0|[0-9]+B)$", "^$|ab"] {
        assert!(is_found(pattern), "{pattern}");
    }
    for pattern in ["^(a|b)$", "^ab$|^cd$", "ab|cd", "^ab|^cd", "(^|,)a(,|$)", "^[|]$", "^$|^(a|b)+$"] {
        assert!(!is_found(pattern), "{pattern}");
    }
}

#[test]
fn fields_are_judged_by_name_and_shape() {
    let list = |item: &str, more: &str| {
        format!(
            "{{type: array, items: {{type: object, required: [name], properties: {{name: {{type: string}}, {item}}}}}, {more}}}"
        )
    };
    for (name, schema, expected) in [
        ("metadata", "{type: object}", "empty-metadata .spec.metadata"),
        ("metadata", "{type: object, x-kubernetes-preserve-unknown-fields: true}", ""),
        ("pod", "{type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object}}}", ""),
        ("ports", &list("", ""), "named-list .spec.ports"),
        ("ports", &list("", "x-kubernetes-list-type: atomic"), ""),
        ("refs", &list("kind: {type: string}", ""), ""),
        ("max_size", "{type: integer}", "field-case .spec.max_size"),
        ("MaxSize", "{type: integer}", "field-case .spec.MaxSize"),
        ("podCIDR", "{type: string}", ""),
        ("-Xmx", "{type: string}", ""),
        ("a", "{type: object, properties: {jwks_uri: {type: string}, jwksUri: {type: string}}}", ""),
    ] {
        assert_eq!(found(&field(name, schema)), expected, "{name}: {schema}");
    }
}

#[test]
fn spec_and_status_are_judged_at_the_root() {
    let demanding = "spec: {type: object, required: [a], properties: {a: {type: string}}}";
    assert_eq!(found(&crd(&format!("properties: {{{demanding}}}"))), "optional-spec .spec");
    assert_eq!(found(&crd(&format!("required: [spec], properties: {{{demanding}}}"))), "");
    assert_eq!(found(&crd("properties: {spec: {type: object}, metadata: {type: object}}")), "");

    let status = |more: &str| {
        let items = "{type: object, required: [type], properties: {type: {type: string}, status: {type: string}}}";
        crd(&format!(
            "properties: {{status: {{type: object, properties: {{conditions: {{type: array, items: {items}, {more}}}}}}}}}"
        ))
    };
    assert_eq!(found(&status("")), "status-without-subresource .status, conditions-list .status.conditions");
    let mut fixed = status("x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type]").to_json();
    fixed["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    assert_eq!(found(&Definition::from_json(&fixed).unwrap()), "");
}

#[test]
fn missing_bounds_are_found_only_when_asked_for() {
    let crd = spec("properties: {a: {type: array, items: {type: string}}, b: {type: string, enum: [x]}}");
    let rules: Vec<_> = lint(&crd, &|_| true).iter().map(|it| it.rule.unwrap()).collect();
    assert_eq!((rules, found(&crd)), (vec![Rule::UnboundedList.id(), Rule::UnboundedString.id()], String::new()));
}

#[test]
fn a_finding_is_new_at_another_place_or_in_another_version() {
    let before = usual(&field("a_b", "{type: string}"));
    let mut now = spec("properties: {a_b: {type: string}, c_d: {type: string}}");
    let new = |crd: &Definition| {
        let mut found = usual(crd);
        retain_new(&mut found, &before);
        found.len()
    };
    assert_eq!(new(&now), 1);
    now.spec.versions[0].name = "v2".to_owned();
    assert_eq!(new(&now), 2);
}
