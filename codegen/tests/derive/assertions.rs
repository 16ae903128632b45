//! Rules tested from typed values. Each assertion must be able to fail.

use crdsmith::{Crd, Definition, Schema};
use serde::Serialize;
use serde_json::json;

#[derive(Crd, Default, Serialize)]
#[crd(group = "example.com", version = "v1", status_subresource)]
struct Disk {
    #[crd(minimum = 1, rule("self >= oldSelf", message = "cannot shrink"))]
    size: i32,
    #[crd(until = "v1")]
    #[serde(skip_serializing_if = "Option::is_none")]
    legacy: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

#[derive(Schema, Serialize)]
struct Status {
    #[crd(maximum = 100)]
    percent: i32,
}

fn disk(size: i32) -> Disk {
    Disk { size, ..Disk::default() }
}

fn failure(assertion: impl Fn(&Definition)) -> String {
    let crd = Disk::definition().unwrap();
    *std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| assertion(&crd))).unwrap_err().downcast().unwrap()
}

#[test]
fn what_holds_passes() {
    let crd = Disk::definition().unwrap();
    crd.assert_accepts(&disk(1));
    crd.assert_refuses(&disk(0), "size: ");
    crd.assert_refuses(&Disk { status: Some(Status { percent: 101 }), ..disk(1) }, "status.percent");
    crd.assert_refuses(&Disk { legacy: Some(true), ..disk(1) }, "legacy: unknown field");
    crd.assert_refuses(&json!({"apiVersion": "example.com/v1", "kind": "Disk", "size": "big"}), "size: ");
    crd.assert_accepts_update(&disk(1), &disk(2));
    crd.assert_refuses_update(&disk(2), &disk(1), "cannot shrink");
}

#[test]
fn what_does_not_hold_says_why() {
    for (said, expected) in [
        (failure(|crd| crd.assert_accepts(&disk(0))), "the resource is refused:\n  size: "),
        (failure(|crd| crd.assert_accepts(&Disk { legacy: Some(true), ..disk(1) })), "unknown field"),
        (failure(|crd| crd.assert_refuses(&disk(1), "size")), "is accepted"),
        (failure(|crd| crd.assert_refuses(&disk(0), "too large")), "but not with \"too large\""),
        (failure(|crd| crd.assert_refuses(&Disk { legacy: Some(true), ..disk(0) }, "size")), "unknown field"),
        (failure(|crd| crd.assert_accepts_update(&disk(2), &disk(1))), "cannot shrink"),
        (failure(|crd| crd.assert_refuses_update(&disk(0), &disk(0), "size")), "the old resource is refused"),
    ] {
        assert!(said.contains(expected), "{said}");
    }
}
