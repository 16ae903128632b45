//! Markers and serde attributes that disagree.

use crdsmith::{Crd, Project, Schema};
use serde::{Deserialize, Serialize};

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1")]
struct Widget {
    #[crd(optional)]
    metadata: kube::core::ObjectMeta,
    first: Trapped,
    second: Trapped,
    sound: Sound,
    whole: Whole,
}

#[derive(Schema, Serialize, Deserialize)]
struct Trapped {
    #[crd(until = "v1")]
    retired: Option<i32>,
    #[crd(optional)]
    demanded: i32,
    #[crd(default = 1)]
    #[serde(default)]
    zero: i32,
    #[crd(default = 1)]
    #[serde(default = "two")]
    two: i32,
}

#[derive(Schema, Default, Serialize, Deserialize)]
#[serde(default)]
struct Whole {
    #[crd(default = "a")]
    name: String,
}

#[derive(Schema, Serialize, Deserialize)]
struct Sound {
    #[crd(until = "v1")]
    #[serde(skip_serializing_if = "Option::is_none")]
    retired: Option<i32>,
    #[crd(optional, default = 1)]
    filled: i32,
    #[crd(default = 2)]
    #[serde(default = "two")]
    two: i32,
    #[crd(default = 0)]
    #[serde(default)]
    ratio: f64,
    #[crd(default = 1)]
    #[serde(default)]
    unset: Option<i32>,
    #[crd(default = {})]
    #[serde(default)]
    nested: Whole,
}

/// Neither `Default` nor `Serialize` may be demanded for the sake of a warning.
#[derive(Schema)]
#[serde(default)]
#[expect(dead_code, reason = "it only has to compile")]
struct Bare {
    #[crd(default = {})]
    #[serde(default)]
    inner: Inner,
    #[crd(default = 1)]
    size: i32,
}

#[derive(Schema)]
struct Inner {}

fn two() -> i32 {
    2
}

#[test]
fn each_trap_is_named_once() {
    let generated = Project::new("widgets").releases(["v1", "v2"]).crd::<Widget>().generate_latest().unwrap();
    let said: Vec<_> = generated.warnings.iter().map(ToString::to_string).collect();
    let expected = [
        "(Trapped::retired): this field is retired, but serde still writes it as null",
        "(Trapped::demanded): this field is `optional`, but serde demands it",
        "(Trapped::zero): the server defaults this field to `1`, and serde to `0`",
        "(Trapped::two): the server defaults this field to `1`, and serde to `2`",
        "(Whole::name): the server defaults this field to `\"a\"`, and serde to `\"\"`",
    ];
    assert!(expected.iter().all(|phrase| said.iter().any(|warning| warning.contains(phrase))), "{said:#?}");
    assert_eq!(said.len(), expected.len(), "{said:#?}");
}

#[test]
fn a_type_and_its_field_that_are_both_immutable_give_one_rule() {
    #[derive(Crd, Serialize, Deserialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Volume {
        #[crd(immutable)]
        source: Source,
    }

    #[derive(Schema, Serialize, Deserialize)]
    #[crd(immutable)]
    struct Source {
        size: i32,
    }

    assert_eq!(Volume::definition().unwrap().to_yaml().matches("rule: self == oldSelf").count(), 1);
}
