//! The diff's rules: their fixtures, verdicts that depend on several keywords, and folding.

mod catalog;
mod folding;
mod judgements;
#[path = "../support/mod.rs"]
mod support;
mod versions;

use crdsmith::Definition;
use crdsmith::diff::Diff;
use serde_json::Value;

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn diff(old: &Value, new: &Value) -> Diff {
    let [old, new] = [old, new].map(|crd| [Definition::from_json(crd).unwrap()]);
    crdsmith::diff(&old, &new)
}

/// Between two schemas of `spec`.
fn diff_specs(old: &str, new: &str) -> Diff {
    diff(&support::widgets(yaml(old)), &support::widgets(yaml(new)))
}

/// `verdict/rollback rule: summary` for each change.
fn lines(diff: &Diff) -> Vec<String> {
    let line = |change: &crdsmith::diff::Change| {
        format!("{}/{} {}: {}", change.verdict(), change.rollback(), change.rule(), change.summary())
    };
    diff.changes().iter().map(line).collect()
}
