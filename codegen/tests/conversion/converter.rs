//! What the converter makes of particular objects. The annotations here are stored in clusters, and must never change.

use crdsmith::conversion::Converter;
use crdsmith_tests::versioned::Backup;
use serde_json::{Value, json};

use super::backup;

fn convert(object: &Value, version: &str) -> Value {
    Converter::of::<Backup>().unwrap().convert(object.clone(), version).unwrap().object
}

fn full() -> Value {
    let spec = json!({
        "timing": {"schedule": "@daily", "timeoutSeconds": 90},
        "copies": 3,
        "databases": ["shop", "crm"],
        "level": "9",
        "targets": [{"name": "east", "port": 443, "tls": {"verify": true}}],
        "hooks": [{"command": "a"}, {"command": "b", "retries": 2}],
        "checks": {"a.b": {"command": "c", "retries": 1}},
        "mode": "Differential",
        "retryModes": ["Full"],
        "store": {"bucket": {"name": "b"}},
        "cipher": {"type": "Aes", "bits": 256},
        "email": "ops@example.com",
    });
    backup("v1", spec)
}

#[test]
fn a_stored_object_keeps_its_form() {
    let mut stored = backup(
        "v1alpha1",
        json!({
            "cron": "@daily",
            "limits": {"timeout": "1m30s", "level": 9},
            "database": "shop",
            "targets": [{"id": "east", "port": "443"}],
            "hooks": [{"exec": "a"}, {"exec": "b"}],
            "checks": {"a.b": {"exec": "c"}},
            "mode": "Incremental",
            "retryModes": ["All"],
            "store": {"s3": {"bucket": "b"}},
            "cipher": {"type": "AES", "bits": 256},
            "notify": {"email": "ops@example.com"},
        }),
    );
    stored["metadata"]["annotations"] = json!({
        "v1.conversion.example.com/spec.copies": "3",
        "v1.conversion.example.com/spec.databases": r#"["shop","crm"]"#,
        "v1.conversion.example.com/spec.mode": r#""Differential""#,
        "v1.conversion.example.com/spec.hooks.1.retries": "2",
        "v1.conversion.example.com/spec.hooks.items": r#"["c6756331","d47578a4"]"#,
        "v1.conversion.example.com/spec.checks.a.b.retries-f35ca39e389c9926": "1",
        "v1beta1.conversion.example.com/spec.targets.east.tls.verify": "true",
    });
    assert_eq!(convert(&full(), "v1alpha1"), stored);
    assert_eq!(convert(&stored, "example.com/v1"), full());
}

#[test]
fn a_spelling_is_restored_only_while_it_means_the_value() {
    let old = backup("v1beta1", json!({"limits": {"timeout": "1500ms"}}));
    let mut new = convert(&old, "v1");
    assert_eq!(new["spec"], json!({"timing": {"timeoutSeconds": 1}}));
    assert_eq!(convert(&new, "v1beta1"), old);
    new["spec"]["timing"]["timeoutSeconds"] = 60.into();
    assert_eq!(convert(&new, "v1beta1"), backup("v1beta1", json!({"limits": {"timeout": "1m0s"}})));
}

#[test]
fn kept_values_follow_their_items() {
    let mut old = convert(&full(), "v1alpha1");
    old["spec"]["hooks"] = json!([{"exec": "b"}, {"exec": "new"}, {"exec": "a"}]);
    old["spec"]["targets"] = json!([{"id": "west"}, {"id": "east"}]);
    let spec = convert(&old, "v1")["spec"].take();
    assert_eq!(spec["hooks"], json!([{"command": "b", "retries": 2}, {"command": "new"}, {"command": "a"}]));
    assert_eq!(spec["targets"], json!([{"name": "west"}, {"name": "east", "tls": {"verify": true}}]));
}

#[test]
fn a_kept_variant_gives_way_to_another() {
    let new = backup("v1", json!({"store": {"tape": {"slot": 1}}, "cipher": {"type": "Age", "recipients": 2}}));
    let mut old = convert(&new, "v1beta1");
    assert_eq!(old["spec"], json!({"store": {}, "cipher": {"type": "None"}}));
    assert_eq!(convert(&old, "v1"), new);
    old["spec"] = json!({"store": {"volume": "v"}, "cipher": {"type": "AES", "bits": 1}});
    assert_eq!(
        convert(&old, "v1"),
        backup("v1", json!({"store": {"volume": "v"}, "cipher": {"type": "Aes", "bits": 1}}))
    );
}

#[test]
fn an_annotation_that_serde_could_not_read_is_ignored() {
    for garbled in ["{", "", "\"3\"", "256", "-1", "1.5", "{\"a\":1}"] {
        let mut old = backup("v1beta1", json!({}));
        old["metadata"]["annotations"] = json!({"v1.conversion.example.com/spec.copies": garbled});
        assert_eq!(convert(&old, "v1"), backup("v1", json!({})), "{garbled}");
    }
}

#[test]
fn drops_are_reported() {
    let converted = Converter::of::<Backup>()
        .unwrap()
        .convert(backup("v1", json!({"chat": "#ops", "mode": "Dry"})), "v1beta1")
        .unwrap();
    assert_eq!(converted.object, backup("v1beta1", json!({})));
    assert_eq!(converted.dropped, ["/spec/chat", "/spec/mode"]);
}

#[test]
fn too_much_for_annotations_sheds_spellings_and_never_data() {
    let converter = Converter::of::<Backup>().unwrap();
    let long = backup("v1beta1", json!({"limits": {"timeout": format!("{}1s", "0".repeat(300_000))}}));
    let converted = converter.convert(long, "v1").unwrap();
    assert_eq!(
        (&converted.object["spec"], &converted.dropped[..]),
        (&json!({"timing": {"timeoutSeconds": 1}}), &["/spec/limits/timeout".to_owned()][..])
    );
    let error = converter.convert(backup("v1beta1", json!({"owner": "x".repeat(300_000)})), "v1").unwrap_err();
    assert!(error.to_string().ends_with("and the server takes 262144"), "{error}");
}

#[test]
fn what_is_unknown_is_an_error() {
    let error = |object, version| Converter::of::<Backup>().unwrap().convert(object, version).unwrap_err().to_string();
    assert_eq!(error(backup("v1", json!({})), "v2"), r#"Backup has no version "v2", only v1alpha1, v1beta1, v1"#);
    assert_eq!(error(json!([]), "v1"), r#"this converter has no kind "" of """#);
}
