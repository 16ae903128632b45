//! `crdsmith diff` and `crdsmith explain`: formats, the gate, and git baselines.

mod baselines;
mod docs;
mod dyff;
mod formats;
mod gate;
mod hostile;
mod long;
mod overview;
mod replay;
mod resources;
mod steps;

use std::fs;

use crdsmith_fixtures::{fixture, widgets};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const FORMATS: [&str; 8] = ["text", "markdown", "json", "html", "dyff", "github", "sarif", "changelog"];

/// Holds `old.yaml`, `new.yaml` and `resources.yaml` of `fixtures/report`.
fn releases() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["old.yaml", "new.yaml", "resources.yaml"] {
        sandbox.write(name, fs::read(fixture("report").join(name)).unwrap());
    }
    sandbox
}

fn pair(old: &Value, new: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json("old.yaml", old).write_json("new.yaml", new);
    sandbox
}

fn with_fields(fields: Value) -> Value {
    widgets(json!({"type": "object", "properties": fields}))
}

fn diff(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["diff", "old.yaml", "new.yaml"], flags].concat())
}

/// The JSON report, which must match the published schema and hold no field that the schema lacks.
#[track_caller]
fn report(sandbox: &Sandbox, flags: &[&str]) -> Value {
    fn close(schema: &mut Value) {
        match schema {
            Value::Array(items) => items.iter_mut().for_each(close),
            Value::Object(keywords) => {
                keywords.values_mut().for_each(close);
                if keywords.contains_key("properties") {
                    keywords.insert("additionalProperties".into(), false.into());
                }
            }
            _ => {}
        }
    }
    let mut schema = serde_json::from_slice(&fs::read(fixture("../docs/diff.schema.json")).unwrap()).unwrap();
    close(&mut schema);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:diff", schema).unwrap();
    let index = compiler.compile("urn:diff", &mut schemas).unwrap();
    let run = diff(sandbox, &[flags, &["--format=json"]].concat());
    let report = run.json();
    schemas.validate(&report, index).unwrap_or_else(|error| panic!("{error:#}"));
    run.exits(if report["gate"]["passed"] == true { 0 } else { 1 });
    report
}

#[track_caller]
fn change<'a>(report: &'a Value, rule: &str) -> &'a Value {
    let found = report["changes"].as_array().unwrap().iter().find(|change| change["rule"] == rule);
    found.unwrap_or_else(|| panic!("no {rule} in {report:#}"))
}

fn snapshot(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => fixture("snapshots/report"), prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}
