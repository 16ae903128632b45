//! Witnesses and replays, through `crdsmith diff`.

mod cases;
mod replay;
#[path = "../support/mod.rs"]
mod support;
mod witnesses;

use serde_json::Value;
use support::Sandbox;

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

/// The JSON report on two CRDs.
fn report(sandbox: &Sandbox, old: &Value, new: &Value, flags: &[&str]) -> Value {
    sandbox.write_json("old.json", old).write_json("new.json", new);
    sandbox
        .run(&[&["diff", "old.json", "new.json", "--format=json", "--fail-on=never"], flags].concat())
        .exits(0)
        .json()
}

/// The schema of a CRD's first version.
fn root(crd: &mut Value) -> &mut Value {
    &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
}
