//! The recorded cases of `fixtures/cases/diff.jsonl`.

use crdsmith_diff::{Proof, Verdict};
use serde_json::Value;

use crate::diff;

#[test]
fn every_case_gets_its_verdict_and_a_witness_where_it_has_one() {
    let (cases, mut wrong) = (crdsmith_fixtures::cases::<Value>(&["diff"]), Vec::new());
    for case in &cases {
        let diff = diff(&case["old"], &case["new"]);
        let verdict = diff.verdict().unwrap_or(Verdict::Safe);
        if !case["allowed"].as_array().unwrap().contains(&verdict.as_str().into()) {
            wrong.push(format!("{} is {verdict}, not {}", case["id"], case["allowed"]));
        }
        let has_witness = diff.changes().iter().any(|change| matches!(change.proof, Proof::Found(_)));
        if case["witness"].is_object() && !has_witness {
            wrong.push(format!("{} has no witness", case["id"]));
        }
    }
    assert!(cases.len() > 100 && wrong.is_empty(), "{}", wrong.join("\n"));
}
