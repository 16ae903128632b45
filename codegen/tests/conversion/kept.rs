//! What comes back from annotations after an edit in the other version.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use crdsmith::Crd;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::{Value, json};

use super::{assert_lawful, job, to};

/// The `spec` of v1, after it has been replaced in v1beta1.
fn edited<T: Crd>(new: Value, edit: Value) -> Value {
    let mut old = to::<T>("v1beta1", &job("v1", new));
    old["spec"] = edit;
    let mut new = to::<T>("v1", &old);
    assert_eq!(to::<T>("v1beta1", &new)["spec"], old["spec"]);
    new["spec"].take()
}

#[test]
fn editing_one_entry_spares_the_kept_words_of_the_others() {
    job! {
        struct Spec {
            #[crd(max_items = 8)] #[serde(default)] list: Vec<Mode>,
            #[crd(max_properties = 8)] #[serde(default)] map: BTreeMap<String, Mode>,
        }
        #[crd(had("v1beta1", name = "Former", keep = "annotation", fallback = "B"))]
        enum Mode {
            A,
            B,
            #[crd(added_in("v1", keep = "annotation"))] Hidden,
            #[crd(added_in("v1", keep = "annotation", fallback = "A"))] LikeA,
        }
    }
    let map = |new, edit| edited::<Job>(json!({"map": new}), json!({"map": edit}))["map"].take();
    assert_eq!(map(json!({"k": "Hidden", "j": "A"}), json!({"j": "B"})), json!({"k": "Hidden", "j": "B"}));
    assert_eq!(map(json!({"k": "Hidden", "j": "LikeA"}), json!({"k": "B", "j": "A"})), json!({"k": "B", "j": "LikeA"}));
    assert_eq!(map(json!({"k": "LikeA", "j": "LikeA"}), json!({"j": "A"})), json!({"j": "LikeA"}));
    for (new, edit, expected) in [
        ("LikeA B", "A B B", "LikeA B B"),
        ("LikeA B", "A B Former", "LikeA B B"),
        ("LikeA A", "B A A", "B LikeA A"),
        ("LikeA A", "B A", "B A"),
        ("LikeA B A", "B A", "B A"),
        ("LikeA B", "B A", "B LikeA"),
        ("A Hidden B", "A B A", "A Hidden B A"),
        ("Hidden A Hidden", "B", "Hidden B Hidden"),
    ] {
        let list = |words: &str| json!({"list": words.split(' ').collect::<Vec<_>>()});
        assert_eq!(edited::<Job>(list(new), list(edit)), list(expected), "{new} as {edit}");
    }
    assert_eq!(edited::<Job>(json!({"list": ["Hidden"]}), json!({})), json!({}));
    assert_lawful::<Job>();
}

#[test]
fn a_struct_goes_with_the_field_that_it_needs() {
    job! {
        struct Spec { #[crd(added_in("v1"))] image: Option<Image> }
        struct Image {
            #[crd(was("v1beta1", at = "../image"))] name: String,
            #[crd(added_in("v1", keep = "annotation"), max_length = 9)] tag: Option<String>,
        }
    }
    let whole = json!({"image": {"name": "n", "tag": "t"}});
    assert_eq!(edited::<Job>(whole.clone(), json!({})), json!({}));
    assert_eq!(edited::<Job>(whole, json!({"image": "m"})), json!({"image": {"name": "m", "tag": "t"}}));
    let partial = json!({"image": {"tag": "t"}});
    assert_eq!(edited::<Job>(partial.clone(), json!({})), partial);
    assert_lawful::<Job>();
}

#[test]
fn a_garbled_annotation_gives_nothing_that_serde_cannot_read() {
    job! {
        struct Spec {
            #[crd(added_in("v1", keep = "annotation"))] at: Option<Time>,
            #[crd(added_in("v1", keep = "annotation"))] ip: Option<Ipv4Addr>,
            #[crd(added_in("v1", keep = "annotation"))] pair: Option<Pair>,
        }
        struct Pair { a: u8, b: Option<u8>, side: Option<Side> }
        enum Side { Left, Right }
    }
    let restored = |address: &str, value: &Value| {
        let mut old = job("v1beta1", json!({}));
        old["metadata"]["annotations"] =
            json!({format!("v1.conversion.example.com/spec.{address}"): value.to_string()});
        let new = to::<Job>("v1", &old);
        serde_json::from_value::<Job>(new.clone()).unwrap();
        new["spec"] != json!({})
    };
    for time in ["tomorrow", "2023-02-29T00:00:00Z", "2024-01-01T24:00:00Z", "2024-01-01T00:00:00", "2024-01-01"] {
        assert!(!restored("at", &time.into()), "{time}");
    }
    assert!(restored("at", &"2024-02-29T23:59:59.5-01:30".into()) && restored("ip", &"192.0.2.1".into()));
    assert!(!restored("ip", &"x".into()) && !restored("pair.b", &1.into()) && restored("pair.a", &1.into()));
    assert_lawful::<Job>();
}

#[test]
fn an_enum_that_is_written_as_null_is_bounded_and_no_free_text() {
    job! {
        struct Spec { #[crd(added_in("v1", keep = "annotation"))] side: Option<Side> }
        enum Side { Left, Right }
    }
    assert_lawful::<Job>();
}
