//! Marks on flattened fields, and beside them.

use std::collections::BTreeMap;

use crdsmith::Crd;
use serde_json::{Value, json};

use super::{assert_lawful, assert_refused, job, to};

#[test]
fn a_mark_reaches_the_fields_of_a_type_that_has_none() {
    job! {
        struct Spec {
            #[crd(was("v1beta1", name = "auth"))] #[serde(flatten)] auth: Auth,
            #[crd(added_in("v1", keep = "annotation"))] #[serde(flatten)] quota: Option<Quota>,
        }
        struct Auth { user: Option<u8>, #[serde(flatten)] token: Token }
        struct Token { token: Option<u8> }
        struct Quota { most: u8 }
    }
    let old = to::<Job>("v1beta1", &job("v1", json!({"user": 1, "token": 2, "most": 3})));
    assert_eq!(old["spec"], json!({"auth": {"user": 1, "token": 2}}));
    assert_eq!(old["metadata"]["annotations"], json!({"v1.conversion.example.com/spec.most": "3"}));
    assert_lawful::<Job>();
}

#[test]
fn earlier_marks_find_the_struct_that_held_the_fields() {
    job! {
        [older_version("v1alpha1")]
        struct Spec {
            #[crd(was("v1beta1", name = "auth"), was("v1alpha1", name = "creds"))] #[serde(flatten)] auth: Auth,
        }
        struct Auth { #[crd(was("v1alpha1", name = "login"))] user: Option<u8> }
    }
    let new = job("v1", json!({"user": 1}));
    assert_eq!(to::<Job>("v1beta1", &new)["spec"], json!({"auth": {"user": 1}}));
    assert_eq!(to::<Job>("v1alpha1", &new)["spec"], json!({"creds": {"login": 1}}));
    assert_lawful::<Job>();
}

#[test]
fn tags_and_former_fields_move_with_the_others() {
    job! {
        struct Spec {
            #[crd(was("v1beta1", name = "store"))] #[serde(flatten)] store: Store,
            #[crd(was("v1beta1", name = "auth"))] #[serde(flatten)] auth: Auth,
        }
        #[serde(tag = "type")]
        enum Store { #[crd(was("v1beta1", name = "Local"))] Disk { size: u8 }, Memory }
        #[crd(had("v1beta1", name = "realm", with = u8, keep = "annotation"))]
        struct Auth { user: Option<u8> }
    }
    let old = job("v1beta1", json!({"store": {"type": "Local", "size": 1}, "auth": {"user": 2, "realm": 3}}));
    assert_eq!(to::<Job>("v1", &old)["spec"], json!({"type": "Disk", "size": 1, "user": 2}));
    assert_lawful::<Job>();
}

#[test]
fn a_flattened_enum_can_be_new() {
    job! {
        struct Spec { size: u8, #[crd(added_in("v1", keep = "annotation"))] #[serde(flatten)] store: Option<Store> }
        enum Store { Disk(u8), Memory(u8) }
    }
    let old = to::<Job>("v1beta1", &job("v1", json!({"size": 1, "Disk": 2})));
    assert_eq!(old["spec"], json!({"size": 1}));
    Job::definition().unwrap().assert_accepts(&old);
    assert_lawful::<Job>();
}

#[test]
fn a_flattened_map_takes_no_mark() {
    job! { struct Spec { #[crd(was("v1beta1", name = "rest"))] #[serde(flatten)] rest: BTreeMap<String, u8> } }
    assert_refused::<Job>("Spec::rest", "takes any key");
}

#[test]
fn a_name_cannot_be_a_field_in_one_version_and_a_free_key_in_the_other() {
    {
        job! {
            struct Spec { #[crd(was("v1beta1", name = "b"))] a: u8, #[serde(flatten)] rest: BTreeMap<String, Value> }
        }
        assert_refused::<Job>("Spec::a", "`.spec` of `v1beta1` takes any key");
    }
    {
        job! {
            #[crd(preserve_unknown_fields)]
            struct Spec { #[crd(added_in("v1", keep = "drop"))] a: Option<u8> }
        }
        assert_refused::<Job>("Spec::a", "takes any key");
    }
    job! {
        #[serde(untagged)]
        enum Spec { Named(Named), Free(BTreeMap<String, String>) }
        struct Named { #[crd(was("v1beta1", name = "y"))] x: u8 }
    }
    assert_refused::<Job>("Named::x", "takes any key");
}
