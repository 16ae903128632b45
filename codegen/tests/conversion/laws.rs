//! The laws hold for marks, and each catches a faulty pair of functions.

use std::sync::atomic::{AtomicI32, Ordering};

use crdsmith::conversion::lens::Lens;
use crdsmith::conversion::{Annotations, Converter, Laws};
use crdsmith::{Crd, Project, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[test]
fn every_kind_of_mark_obeys_the_laws() {
    Laws::of(&Project::new("backups").crd::<crdsmith_tests::versioned::Backup>()).cases(40).check().unwrap();
}

#[test]
fn machine_health_checks_obey_the_laws() {
    let warnings = Laws::of(&crdsmith_schemas::cluster_api::project()).cases(100).check().unwrap();
    assert!(warnings.iter().any(|warning| warning.to_string().contains("(TemplateRef::kind)")), "{warnings:#?}");
}

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v2", storage, conversion_webhook(url = "https://localhost"))]
struct Pool {
    spec: Option<PoolSpec>,
}

#[derive(Schema, Serialize, Deserialize)]
struct PoolSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    replicas: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spare: Option<i32>,
}

fn rename(object: &mut Value, from: &str, to: &str) {
    if let Some(value) = take(object, from) {
        object["spec"][to] = value;
    }
}

fn take(object: &mut Value, field: &str) -> Option<Value> {
    object.get_mut("spec")?.as_object_mut()?.remove(field)
}

fn up(object: &mut Value, annotations: &mut Annotations) {
    rename(object, "size", "replicas");
    if let Some(spare) = annotations.restore("/spec/spare").filter(|_| object["spec"].is_object()) {
        object["spec"]["spare"] = spare;
    }
}

fn down(object: &mut Value, annotations: &mut Annotations) {
    rename(object, "replicas", "size");
    if let Some(spare) = take(object, "spare") {
        annotations.keep("/spec/spare", spare);
    }
}

/// A project whose v1 has these functions, and these markers on its one field.
macro_rules! pools {
    ($up:expr, $down:expr $(, $($markers:tt)*)?) => {{
        fn to_v2(object: &mut Value, annotations: &mut Annotations) {
            (($up) as fn(&mut Value, &mut Annotations))(object, annotations)
        }

        fn to_v1(object: &mut Value, annotations: &mut Annotations) {
            (($down) as fn(&mut Value, &mut Annotations))(object, annotations)
        }

        #[derive(Crd, Serialize, Deserialize)]
        #[crd(group = "example.com", version = "v1", kind = "Pool", converts_to("v2", up = to_v2, down = to_v1))]
        struct Old {
            spec: Option<OldSpec>,
        }

        #[derive(Schema, Serialize, Deserialize)]
        struct OldSpec {
            #[crd($($($markers)*)?)]
            #[serde(skip_serializing_if = "Option::is_none")]
            size: Option<i32>,
        }

        Project::new("pools").crd::<Old>().crd::<Pool>()
    }};
}

/// What the laws say, whether as an error or as warnings.
fn verdict(project: Project) -> Result<String, String> {
    let found = Laws::of(&project).cases(60).check().map_err(|error| error.to_string())?;
    Ok(found.iter().map(|warning| format!("{warning}\n")).collect())
}

#[track_caller]
fn assert_has(text: String, expected: &[&str]) {
    expected.iter().for_each(|expected| assert!(text.contains(expected), "no {expected:?} in:\n{text}"));
}

#[test]
fn sound_functions_pass() {
    assert_eq!(verdict(pools!(up, down)), Ok(String::new()));
    let dropping = pools!(up, |object, annotations| {
        take(object, "spare").into_iter().for_each(|spare| annotations.discard("/spec/spare", spare));
        down(object, annotations);
    });
    assert_eq!(verdict(dropping), Ok(String::new()));
}

#[test]
fn round_trip_catches_a_silent_loss_and_shrinks_it() {
    let error = verdict(pools!(up, |object, annotations| {
        take(object, "spare");
        down(object, annotations);
    }));
    assert_has(
        error.unwrap_err(),
        &[
            "(PoolSpec::spare)",
            "\"round trip\": `.spec.spare` of v2 is",
            "comes back as nothing",
            r#""spec":{"spare":"#,
        ],
    );
}

#[test]
fn total_catches_a_function_that_needs_a_valid_object() {
    let error = verdict(pools!(up, |object, annotations| {
        assert!(object["spec"]["replicas"].is_null() || object["spec"]["replicas"].is_i64(), "not a number");
        down(object, annotations);
    }));
    assert_has(error.unwrap_err(), &["(PoolSpec::replicas)", "\"total\"", "panicked: not a number"]);
}

#[test]
fn closed_catches_a_field_that_is_left_behind() {
    let error = verdict(pools!(up, |object, _| rename(object, "replicas", "size")));
    assert_has(error.unwrap_err(), &["\"closed\": `.spec.spare` of v1 is written"]);
}

#[test]
fn local_catches_an_invented_default() {
    let error = verdict(pools!(
        |object, annotations| {
            up(object, annotations);
            if let Some(Value::Object(spec)) = object.get_mut("spec") {
                spec.entry("replicas").or_insert(1.into());
            }
        },
        down
    ));
    assert_has(
        error.unwrap_err(),
        &["(OldSpec::size)", "\"local\": `.spec.size` of v1 is taken out, and `.spec.replicas` becomes `1`"],
    );
}

#[test]
fn edits_win_catches_a_stale_copy() {
    let error = verdict(pools!(
        |object, annotations| {
            up(object, annotations);
            if let Some(replicas) = annotations.restore("/spec/replicas") {
                object["spec"]["replicas"] = replicas;
            }
        },
        |object, annotations| {
            object["spec"]
                .get("replicas")
                .into_iter()
                .for_each(|replicas| annotations.keep("/spec/replicas", replicas.clone()));
            down(object, annotations);
        }
    ));
    assert_has(
        error.unwrap_err(),
        &["\"edits win\": `.spec.size` of v1 is edited from", "\"pure\"", "though nothing would be lost"],
    );
}

#[test]
fn pure_catches_a_clock() {
    static CLOCK: AtomicI32 = AtomicI32::new(0);
    let error = verdict(pools!(up, |object, annotations| {
        annotations.keep("/at", CLOCK.fetch_add(1, Ordering::Relaxed).into());
        down(object, annotations);
    }));
    assert_has(error.unwrap_err(), &["\"pure\"", "one time, and"]);
}

#[test]
fn a_stricter_version_and_another_default_only_warn() {
    assert_has(
        verdict(pools!(up, down, minimum = 1000000)).unwrap(),
        &["(OldSpec::size)", "\"valid\": `.spec.size` of v1 is refused"],
    );
    assert_has(verdict(pools!(up, down, default = 3)).unwrap(), &["\"defaults agree\": `.spec.size` of v1"]);
}

#[test]
fn a_project_with_nothing_to_convert_does_not_pass() {
    assert_has(verdict(Project::new("pools").crd::<Pool>()).unwrap_err(), &["no conversion to test"]);
}

#[test]
fn a_converter_joins_root_types_only_by_their_functions() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", kind = "Pool", converts_to("v2", up = up, down = down))]
    struct Joined {}

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", kind = "Pool")]
    struct Apart {}

    let converter = Converter::builder().crd::<Pool>().crd::<Joined>().build().unwrap();
    let old = json!({"apiVersion": "example.com/v1", "kind": "Pool", "spec": {"size": 2}});
    assert_eq!(converter.convert(old, "v2").unwrap().object["spec"], json!({"replicas": 2}));
    assert_has(
        Converter::builder().crd::<Pool>().crd::<Apart>().build().unwrap_err().to_string(),
        &["nothing converts Pool"],
    );
    assert_has(Converter::of::<Joined>().unwrap_err().to_string(), &["`v2`, which is no later version"]);
}

#[test]
fn total_catches_an_overflow_in_any_channel() {
    struct Milliseconds;

    impl Lens for Milliseconds {
        type Old = i32;
        type New = i32;

        fn up(old: &i32) -> Option<i32> {
            Some(old.checked_mul(1000).expect("overflow"))
        }

        fn down(new: &i32) -> Option<i32> {
            Some(new / 1000)
        }
    }

    job! {
        struct Spec {
            #[crd(feature = "wait", was("v1beta1", via = Milliseconds))]
            #[serde(skip_serializing_if = "Option::is_none")]
            wait: Option<i32>,
        }
    }
    let error = verdict(Project::new("jobs").channel("beta", ["wait"]).crd::<Job>());
    assert_has(error.unwrap_err(), &["(Spec::wait)", "\"total\"", "overflow"]);
}

#[test]
fn edits_win_catches_a_list_that_is_kept_only_whole() {
    fn plain(modes: &Value) -> Value {
        let plain = |mode: &Value| if mode == "Fast" { "Slow".into() } else { mode.clone() };
        modes.as_array().map_or(modes.clone(), |modes| modes.iter().map(plain).collect())
    }

    fn up(object: &mut Value, annotations: &mut Annotations) {
        if let Some(kept) = annotations.restore("/modes").filter(|kept| plain(kept) == object["modes"]) {
            object["modes"] = kept;
        }
    }

    fn down(object: &mut Value, annotations: &mut Annotations) {
        if let Some(modes) = object.get_mut("modes").filter(|modes| plain(modes) != **modes) {
            annotations.keep("/modes", std::mem::replace(modes, plain(modes)));
        }
    }

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", kind = "Run", converts_to("v2", up = up, down = down))]
    struct Old {
        #[crd(items(enum = ["Slow", "Off"]))]
        modes: Vec<String>,
    }

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v2", storage, conversion_webhook(url = "https://localhost"))]
    struct Run {
        #[crd(items(enum = ["Fast", "Slow", "Off"]))]
        modes: Vec<String>,
    }

    let error = verdict(Project::new("runs").crd::<Old>().crd::<Run>());
    assert_has(error.unwrap_err(), &["\"edits win\"", "`.modes` loses both"]);
}
