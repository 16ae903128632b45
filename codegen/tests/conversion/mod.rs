//! Older API versions: their schemas, the converter, its laws and the webhook.

mod carried;
mod converter;
mod laws;
mod mistakes;
mod review;
mod schemas;
mod webhook;

use serde_json::{Value, json};

fn snapshot(name: &str, text: &str) {
    let folder = crdsmith_fixtures::fixture("snapshots/conversion");
    insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn backup(version: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("example.com/{version}"), "kind": "Backup", "metadata": {"name": "a"}, "spec": spec})
}
