//! One set of types yields every release.

use crdsmith::{Crd, Definition, Project, Schema};
use serde::Serialize;
use serde_json::{Value, json};

use super::root;

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1", since = "v2")]
#[crd(when(since = "v3", short_names = ["wd"]))]
struct Widget {
    #[crd(when(until = "v2", name = "maximumClusters", required), when(since = "v3", maximum = 9))]
    maximum: Option<i64>,
    #[crd(since = "v3")]
    added: bool,
    #[crd(until = "v2")]
    retired: Option<bool>,
    #[crd(since = "v3")]
    #[serde(flatten)]
    extra: Extra,
    mode: Mode,
}

#[derive(Schema, Serialize)]
struct Extra {
    flattened: bool,
}

#[derive(Schema, Serialize)]
#[expect(dead_code, reason = "only its schema is used")]
enum Mode {
    #[crd(when(until = "v2", name = "Quick"))]
    Fast,
    #[crd(since = "v3")]
    Safe,
    #[crd(until = "v2")]
    Legacy,
}

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1", kind = "Widget", until = "v1")]
struct FirstWidget {
    reshaped: bool,
}

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1", since = "v3")]
struct Gadget {}

fn project() -> Project {
    Project::new("widgets").releases(["v1", "v2", "v3"]).crd::<Widget>().crd::<FirstWidget>().crd::<Gadget>()
}

fn widget(release: &str) -> Definition {
    project().generate(release).unwrap().definitions.pop().unwrap()
}

fn fields(root: &Value) -> Vec<&str> {
    let names = root["properties"].as_object().unwrap().keys().map(String::as_str);
    names.filter(|name| !["apiVersion", "kind", "metadata"].contains(name)).collect()
}

#[test]
fn an_earlier_release_has_its_own_names_fields_and_variants() {
    let root = root(&widget("v2"));
    assert_eq!(fields(&root), ["maximumClusters", "mode", "retired"]);
    assert_eq!(root["required"], json!(["maximumClusters", "mode"]));
    assert_eq!(root["properties"]["mode"]["enum"], json!(["Quick", "Legacy"]));
    assert_eq!(root["properties"]["maximumClusters"].get("maximum"), None);
    assert_eq!(widget("v2").to_json()["spec"]["names"].get("shortNames"), None);
}

#[test]
fn the_last_release_is_what_serde_writes() {
    let root = root(&widget("v3"));
    assert_eq!(fields(&root), ["added", "flattened", "maximum", "mode"]);
    assert_eq!(root["required"], json!(["added", "flattened", "mode"]));
    assert_eq!(root["properties"]["mode"]["enum"], json!(["Fast", "Safe"]));
    assert_eq!(root["properties"]["maximum"]["maximum"], 9);
    assert_eq!(widget("v3").to_json()["spec"]["names"]["shortNames"], json!(["wd"]));
    assert_eq!(Widget::definition().unwrap(), widget("v3"));
}

#[test]
fn a_range_of_releases_can_have_a_root_type_of_its_own() {
    assert_eq!(fields(&root(&widget("v1"))), ["reshaped"]);
}

#[test]
fn a_resource_arrives_with_its_release() {
    let count = |release| project().generate(release).unwrap().definitions.len();
    assert_eq!(["v1", "v2", "v3"].map(count), [1, 1, 2]);
}

#[test]
fn others_get_todays_shape_from_schemars() {
    let schema = schemars::schema_for!(Widget).to_value();
    assert_eq!(fields(&schema), ["added", "maximum", "mode"]);
    assert_eq!(schema["allOf"], json!([{"$ref": "#/$defs/Extra"}]));
    assert!(!schema.to_string().contains("crdsmith"));
}
