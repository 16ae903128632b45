//! Marks that fail generation, each at its Rust field.

use std::collections::BTreeMap;

use crdsmith::conversion::lens::{DurationToSeconds, OneToList};
use crdsmith::{Crd, Project, Schema};
use serde::Serialize;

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
    memory: i32,
}

#[test]
fn a_difference_needs_a_fate() {
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1"))]
            size: i32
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
            note: String
        }),
        "Spec::note",
        r#"`despite = ["unbounded"]`"#,
    );
    assert_fails(
        generate!(spec {
            #[crd(added_in("v1", keep = "annotation"), immutable)]
            id: i32
        }),
        "Spec::id",
        r#"["transition_rule"]"#,
    );
    assert_fails(
        generate!(spec {} status { #[crd(added_in("v1", keep = "annotation"))] ready: bool }),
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
            id: i32
        }
    );
    assert_fails(guarded, "Spec::id", r#"["transition_rule"]"#);
    assert_eq!(
        generate!(
            #[crd(rule = "self.a >= oldSelf.a")]
            spec {
                a: i32,
                #[crd(added_in("v1", keep = "annotation"))]
                b: i32
            }
        ),
        Ok(())
    );
    assert_eq!(
        generate!(spec {} status { #[crd(added_in("v1", keep = "annotation", despite = ["status", "unbounded"]))] why: String }),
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
