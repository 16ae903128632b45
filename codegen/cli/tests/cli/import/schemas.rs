//! `crdsmith convert` to JSON Schema and OpenAPI, judged by an independent validator.

use crdsmith_fixtures::widgets;
use serde_json::{Value, json};

use super::{files, snapshot, with_fixtures};
use crate::support::Sandbox;

/// Compiling checks the schema against its draft's own schema.
fn validator(document: Value, pointer: &str, draft: boon::Draft) -> impl Fn(&Value) -> bool + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.set_default_draft(draft);
    compiler.add_resource("urn:schema", document).unwrap();
    let index =
        compiler.compile(&format!("urn:schema#{pointer}"), &mut schemas).unwrap_or_else(|error| panic!("{error:#}"));
    move |value| schemas.validate(value, index).is_ok()
}

fn kiln(spec: Value) -> Value {
    json!({"apiVersion": "workshop.example.com/v1", "kind": "Kiln", "metadata": {"name": "a", "labels": {"b": "c"}}, "spec": spec})
}

#[test]
fn each_served_version_has_a_file_that_a_validator_takes() {
    let sandbox = with_fixtures();
    sandbox
        .run(&["convert", "workshop.yaml", "hostile.yaml", "legacy.yaml", "--to", "json-schema", "--out", "out"])
        .exits(0);
    let files = files(&sandbox.path("out"));
    assert_eq!(files.len(), 7);
    assert!(files.contains_key("workshop.example.com/kiln_v1beta1.json"));
    for text in files.values() {
        assert!(!validator(serde_json::from_str(text).unwrap(), "", boon::Draft::V7)(&json!({})));
    }
}

#[test]
fn json_schema_judges_as_the_server_does() {
    let (text, defaulted) = (json!({"type": "string"}), json!({"type": "string", "default": "x"}));
    let either = |one_of| json!({"type": "object", "properties": {"a": defaulted, "b": text}, "oneOf": one_of});
    let a_is = |value| json!({"a": {"enum": [value]}});
    let cases = [
        (either(json!([{"required": ["a"]}, {"required": ["b"]}])), json!({}), json!({"b": ""})),
        (either(json!([{"properties": a_is("x")}, {"properties": a_is("y")}])), json!({}), json!({"a": "z"})),
        (json!({"type": "integer", "minimum": 1, "exclusiveMinimum": true}), json!(2), json!(1)),
        (json!({"type": "string", "nullable": true, "not": {"maxLength": 1}}), json!(null), json!("a")),
        (json!({"type": "string", "format": "duration"}), json!("5m"), json!(5)),
        (json!({"x-kubernetes-int-or-string": true}), json!("5%"), json!(true)),
        (json!({"type": "object", "properties": {"a": {"type": "string"}}}), json!({"a": ""}), json!({"b": ""})),
        (json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}), json!({"b": ""}), json!([])),
        (
            json!({"type": "object", "required": ["a"], "properties": {"a": {"type": "string", "default": "b"}}}),
            json!({}),
            json!({"a": 1}),
        ),
        (
            json!({"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"spec": {"type": "string"}}}),
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}),
            json!({"spec": "a"}),
        ),
    ];
    for (schema, good, bad) in cases {
        let sandbox = Sandbox::new();
        let run = sandbox.write_json("crd.json", &widgets(schema.clone())).run(&[
            "convert",
            "crd.json",
            "--to",
            "json-schema",
        ]);
        let accepts = validator(run.exits(0).json(), "", boon::Draft::V7);
        let widget =
            |spec| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
        assert_eq!((accepts(&widget(good)), accepts(&widget(bad))), (true, false), "{schema}");
    }
}

#[test]
fn several_schemas_need_a_folder() {
    with_fixtures().run(&["convert", "workshop.yaml", "--to", "json-schema"]).exits(2).tells("--out DIR");
}

#[test]
fn openapi_has_each_shape_once_and_every_request() {
    let document = with_fixtures().run(&["convert", "workshop.yaml", "--to", "openapi"]).exits(0).json();
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let paths =
        document["paths"].as_object().unwrap().iter().map(|(path, item)| format!("{path}: {}\n", keys(item).join(" ")));
    let schemas = &document["components"]["schemas"];
    let wheel = serde_yaml::to_string(&schemas["WheelSpec"]).unwrap();
    snapshot("openapi", &format!("{}\n{}\n\n{wheel}", paths.collect::<String>(), keys(schemas).join(" ")));
}

#[test]
fn openapi_components_resolve_and_validate() {
    let sandbox = with_fixtures();
    let document = sandbox.run(&["convert", "workshop.yaml", "hostile.yaml", "--to", "openapi"]).exits(0).json();
    // OpenAPI 3.0's schemas are draft 4's, with additions that a validator passes over.
    let component = |name: &str| validator(document.clone(), &format!("/components/schemas/{name}"), boon::Draft::V4);
    for (name, schema) in document["components"]["schemas"].as_object().unwrap() {
        assert_eq!(component(name)(&json!("text")), schema["type"].is_null(), "{name}");
    }
    let accepts = component("Kiln");
    assert!(accepts(&kiln(json!({"fuel": "gas", "steps": [{"name": "a", "hold": "1h"}], "sensor": {"host": "b"}}))));
    assert!(!accepts(&kiln(json!({"fuel": "gas", "steps": [{"name": "a"}], "sensor": {"host": "b", "port": 70000}}))));
    assert!(!accepts(&kiln(json!({"fuel": "gas", "steps": [{"name": "a", "degrees": 1400.5}]}))));
}
