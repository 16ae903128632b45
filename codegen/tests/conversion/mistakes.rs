//! Marks that fail generation, each at its Rust field.

use std::collections::BTreeMap;

use crdsmith::conversion::lens::{DurationToSeconds, OneToList};
use crdsmith::{Crd, Project, Schema};
use serde::Serialize;

use super::assert_refused;

/// Generates a resource whose `spec` and `status` have these fields.
macro_rules! generate {
    ($(#[$marker:meta])* spec { $($spec:tt)* } $(status { $($status:tt)* })?) => {{
        #[derive(Crd, Serialize)]
        #[crd(group = "example.com", version = "v1", storage, older_version("v1beta1"), conversion_webhook(url = "https://localhost"))]
        struct Job { spec: Spec, status: Status }

        #[derive(Schema, Serialize)]
        $(#[$marker])*
        struct Spec { $($spec)* }

        #[derive(Schema, Serialize)]
        struct Status { $($($status)*)? }

        Project::new("jobs").crd::<Job>().generate_latest().map(drop).map_err(|error| error.to_string())
    }};
}

#[track_caller]
fn assert_fails(result: Result<(), String>, field: &str, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(&format!("({field})")) && error.contains(cause), "{error}");
}

#[derive(Schema, Serialize)]
struct Limits {
    #[crd(was("v1beta1", at = "../cpu"))]
    cpu: i32,
    memory: Option<i32>,
}

#[test]
fn a_difference_needs_a_fate() {
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1"))]
            size: Option<i32>
        }),
        "Spec::size",
        "no mark says what becomes of it",
    );
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1"))]
            limits: Limits
        }),
        "Limits::memory",
        "no place for `.spec.limits.memory`",
    );
    assert_fails(
        generate!(spec {
            #[crd(was("v1beta1", type = "string", unset(format)))]
            size: i32
        }),
        "Spec::size",
        "another type",
    );
    assert_eq!(
        generate!(spec {
            #[crd(added_in("v1", keep = "drop"))]
            limits: Limits
        }),
        Ok(())
    );
}

#[test]
fn a_field_needs_a_place_of_its_own() {
    assert_fails(
        generate!(spec {
            #[crd(was("v1beta1", name = "b"))]
            a: i32,
            b: i32
        }),
        "Spec::b",
        "another field there",
    );
    assert_fails(generate!(spec { #[crd(was("v1beta1", at = "b/a"))] a: i32, b: Vec<i32> }), "Spec::a", "no struct");
    assert_fails(generate!(spec { all: Vec<Limits> }), "Limits::cpu", "leads out of the item");
    assert_fails(
        generate!(spec {
            #[crd(was("v1beta1", at = "/kind"))]
            a: String
        }),
        "Spec::a",
        "no conversion change",
    );
    assert_eq!(
        generate!(spec {
            #[crd(was("v1beta1", name = "b"))]
            a: i32,
            #[crd(was("v1beta1", name = "a"))]
            b: bool
        }),
        Ok(())
    );
}

#[test]
fn unsafe_keeping_is_asked_for_outright() {
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1", keep = "annotation"))]
            note: Option<String>
        }),
        "Spec::note",
        r#"`max_items` or `max_properties`, or give both versions the field, or drop it, or accept this with `despite = ["unbounded"]`"#,
    );
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1", keep = "annotation"), immutable)]
            id: Option<i32>
        }),
        "Spec::id",
        r#"["transition_rule"]"#,
    );
    assert_fails(
        generate!(spec {} status { #[crd(added_in("v1", keep = "annotation"))] ready: Option<bool> }),
        "Status::ready",
        r#"["status"]"#,
    );
    assert_fails(
        generate!(spec { #[crd(was("v1beta1", via = OneToList<i32>))] all: Vec<i32> }),
        "Spec::all",
        r#"["unbounded"]"#,
    );
    let guarded = generate!(
        #[crd(when(since_version = "v1", rule = "self.id >= oldSelf.id"))]
        spec {
            #[crd(added_in("v1", keep = "annotation"))]
            id: Option<i32>
        }
    );
    assert_fails(guarded, "Spec::id", r#"["transition_rule"]"#);
    assert_eq!(
        generate!(
            #[crd(rule = "self.a >= oldSelf.a")]
            spec {
                a: i32,
                #[crd(added_in("v1", keep = "annotation"))]
                b: Option<i32>
            }
        ),
        Ok(())
    );
    assert_eq!(
        generate!(spec {} status { #[crd(added_in("v1", keep = "annotation", despite = ["status", "unbounded"]))] why: Option<String> }),
        Ok(())
    );
}

#[test]
fn a_mark_that_cannot_work_is_no_mark_that_does_nothing() {
    #[derive(Schema, Serialize, PartialEq, Eq, PartialOrd, Ord)]
    enum Zone {
        #[crd(was("v1beta1", name = "E"))]
        East,
    }

    #[derive(Schema, Serialize)]
    enum Tier {
        Gold,
        #[crd(added_in("v1", keep = "drop", fallback = "gold"))]
        Platinum,
    }

    #[derive(Schema, Serialize)]
    #[crd(max_depth = 2)]
    struct Tree {
        #[crd(was("v1beta1", name = "below"))]
        children: Vec<Tree>,
    }

    let _ = (Zone::East, Tier::Gold, Tier::Platinum);
    assert_fails(
        generate!(spec {
            #[crd(was("v1beta2", name = "b"))]
            a: i32
        }),
        "Spec::a",
        "write `v1beta1`",
    );
    assert_fails(
        generate!(spec {
            #[crd(was("v1beta1", via = DurationToSeconds))]
            a: u64
        }),
        "Spec::a",
        "`New` type of this lens",
    );
    assert_fails(generate!(spec { zones: BTreeMap<Zone, i32> }), "Zone::East", "keys of a map");
    assert_fails(generate!(spec { tier: Tier }), "Tier::Platinum", "fallback `gold`");
    assert_fails(generate!(spec { tree: Tree }), "Tree::children", "contains itself");
}

#[test]
fn versions_that_differ_need_a_webhook() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", storage, older_version("v1beta1"))]
    struct Job {
        spec: Limits,
    }

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", storage, older_version("v2"))]
    struct Backwards {}

    assert_fails(Job::definition().map(drop).map_err(|error| error.to_string()), "Job", "no webhook");
    assert_fails(
        Backwards::definition().map(drop).map_err(|error| error.to_string()),
        "Backwards",
        "`v2` does not come before `v1`",
    );
}

#[test]
fn a_new_field_has_to_be_one_that_serde_can_do_without() {
    {
        job! { struct Spec { #[crd(added_in("v1", keep = "annotation"), default = 1)] copies: u8 } }
        assert_refused::<Job>("Spec::copies", "serde cannot read an object that lacks `copies`");
    }
    {
        job! {
            struct Spec { #[crd(added_in("v1", keep = "drop"))] image: Option<Image> }
            struct Image { #[crd(was("v1beta1", at = "../image"))] name: String, tag: u8 }
        }
        assert_refused::<Job>("Image::tag", "`#[serde(default)]`");
    }
    job! {
        struct Spec {
            #[crd(added_in("v1", keep = "annotation"))] #[serde(default)] copies: u8,
            #[crd(added_in("v1", keep = "annotation"))] quota: Option<Quota>,
        }
        struct Quota { most: u8 }
    }
    Job::definition().unwrap();
}

#[test]
fn the_rules_of_a_struct_do_not_vanish_with_it() {
    #[derive(Schema, Serialize, serde::Deserialize)]
    struct Range {
        #[crd(was("v1beta1", at = "../least"))]
        least: u8,
    }
    {
        job! { struct Spec { #[crd(added_in("v1"), immutable)] range: Range } }
        assert_refused::<Job>("Spec::range", "escape its rules");
    }
    {
        job! {
            struct Spec { #[crd(added_in("v1"))] range: Ruled }
            #[crd(rule = "self.least > 0")]
            struct Ruled { #[crd(was("v1beta1", at = "../least"))] least: u8 }
        }
        assert_refused::<Job>("Ruled", r#"when(since_version = "v1""#);
    }
    job! { struct Spec { #[crd(added_in("v1"), when(since_version = "v1", immutable))] range: Range } }
    Job::definition().unwrap();
}

#[test]
fn a_mistake_is_told_once_and_with_its_own_remedy() {
    {
        job! { struct Spec { #[crd(was("v1beta1", at = "/metadata/labels/a"))] a: String } }
        assert_refused::<Job>("Spec::a", "no conversion change");
    }
    job! { struct Spec { #[crd(was("v1", name = "b"))] a: String } }
    assert_refused::<Job>("Spec::a", "the older of two versions: write `v1beta1`");
}

#[test]
fn a_replacement_has_to_be_a_field() {
    job! {
        struct Spec {
            #[crd(deprecated(since = "1", replacement = "nope"))] a: u8,
            #[crd(deprecated(since = "1", replacement = "spec.a"))] b: u8,
        }
    }
    let warnings = Project::new("jobs").releases(["1"]).crd::<Job>().generate_latest().unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.to_string().contains("`nope` is no field")), "{warnings:?}");
}
