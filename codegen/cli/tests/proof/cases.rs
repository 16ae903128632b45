//! The recorded cases of `fixtures/cases/diff.jsonl`.

use std::fs;

use serde_json::Value;

use crate::report;
use crate::support::{Sandbox, fixture};

#[test]
fn every_case_gets_its_verdict_and_a_witness_where_it_has_one() {
    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    let cases = fs::read_to_string(fixture("cases/diff.jsonl")).unwrap();
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let report = report(&sandbox, &case["old"], &case["new"], &[]);
        let verdict = report["verdict"].as_str().unwrap().replace("none", "safe");
        if !case["allowed"].as_array().unwrap().contains(&verdict.as_str().into()) {
            wrong.push(format!("{} is {verdict}, not {}", case["id"], case["allowed"]));
        }
        let has_witness = report["changes"].as_array().unwrap().iter().any(|change| change["witness"].is_object());
        if case["witness"].is_object() && !has_witness {
            wrong.push(format!("{} has no witness", case["id"]));
        }
    }
    assert!(cases.lines().count() > 100 && wrong.is_empty(), "{}", wrong.join("\n"));
}
