//! ConversionReviews, well and badly formed.

use crdsmith::conversion::Converter;
use crdsmith_tests::versioned::Backup;
use serde_json::{Value, json};

use super::backup;

pub fn request(objects: Value) -> Value {
    let request = json!({"uid": "a\"b", "desiredAPIVersion": "example.com/v1", "objects": objects});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request})
}

fn answer(request: &Value) -> Value {
    serde_json::from_slice(&Converter::of::<Backup>().unwrap().review(request.to_string().as_bytes()).unwrap()).unwrap()
}

#[test]
fn one_request_may_mix_versions() {
    let new = backup("v1", json!({"timing": {"schedule": "x"}}));
    let mut request =
        request(json!([backup("v1alpha1", json!({"cron": "x"})), new, backup("v1beta1", json!({"schedule": "x"}))]));
    for version in ["apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"] {
        request["apiVersion"] = version.into();
        let response = json!({"uid": "a\"b", "result": {"status": "Success"}, "convertedObjects": [new, new, new]});
        assert_eq!(answer(&request), json!({"apiVersion": version, "kind": "ConversionReview", "response": response}));
    }
    assert_eq!(answer(&self::request(Value::Null))["response"]["convertedObjects"], json!([]));
}

#[test]
fn an_object_that_cannot_be_converted_fails_the_review() {
    let response = answer(&request(json!([backup("v1beta1", json!({})), backup("v9", json!({}))])))["response"].take();
    let message = r#"Backup has no version "example.com/v9", only v1alpha1, v1beta1, v1"#;
    assert_eq!(response, json!({"uid": "a\"b", "result": {"status": "Failure", "message": message}}));
}

#[test]
fn a_malformed_request_gets_an_error() {
    let converter = Converter::of::<Backup>().unwrap();
    let whole =
        request(json!([backup("v1beta1", json!({"hooks": [{"exec": "a"}], "limits": {"timeout": "5m"}}))])).to_string();
    assert!((0..whole.len()).all(|length| converter.review(&whole.as_bytes()[..length]).is_err()));
    for body in [
        "null",
        "[]",
        &whole.replace("ConversionReview", "AdmissionReview"),
        &whole.replace("\"uid\"", "\"id\""),
        &"[".repeat(100_000),
    ] {
        assert!(converter.review(body.as_bytes()).is_err());
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut body = whole.clone().into_bytes();
        body[random.usize(..whole.len())] = random.u8(..);
        converter.review(&body).into_iter().for_each(|answer| drop(serde_json::from_slice::<Value>(&answer).unwrap()));
    }
}
