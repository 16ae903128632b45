//! Every shape and marker: its schema, and that serde and the offline validator agree on its values.

use crdsmith::validate::Validator;
use crdsmith_tests::shapes::{self, resource};
use serde_json::Value;

use super::{root, snapshot};

#[test]
fn schemas() {
    for case in shapes::all() {
        let root = root(&(case.definition)().unwrap());
        snapshot(case.name, &compact(root["properties"]["spec"].pointer(case.shown).unwrap(), 0));
    }
}

#[test]
fn what_serde_writes_is_stored_whole_and_what_is_stored_serde_reads() {
    let mut faults = Vec::new();
    for case in shapes::all() {
        let definitions = [(case.definition)().unwrap()];
        let validator = Validator::new(&definitions);
        let resource = |spec| resource("example.com", "sample", spec);
        let trials = case.trials(1, 400);
        let found = trials.iter().filter_map(|trial| {
            let outcome = match &trial.old {
                Some(old) => validator.update(resource(&trial.spec), &resource(old)),
                None => validator.create(resource(&trial.spec)),
            };
            assert!(outcome.unchecked().is_empty(), "{}: {}", case.name, outcome.unchecked()[0]);
            let refusal = outcome.errors().first().map(ToString::to_string);
            case.fault(trial, refusal.map_or(Ok(&outcome.stored()["spec"]), Err))
        });
        faults.extend(found.take(3).collect::<Vec<_>>());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// JSON with whatever fits on one line kept there.
fn compact(value: &Value, depth: usize) -> String {
    let line = |text: String| format!("\n{}{text}", "  ".repeat(depth + 1));
    match value {
        _ if value.to_string().len() <= 100 => value.to_string(),
        Value::Object(entries) => {
            entries.iter().map(|(key, entry)| line(format!("{key}: {}", compact(entry, depth + 1)))).collect()
        }
        Value::Array(items) => items.iter().map(|item| line(format!("- {}", compact(item, depth + 1)))).collect(),
        _ => value.to_string(),
    }
    .replace(" \n", "\n")
}
