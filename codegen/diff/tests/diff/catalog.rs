//! Every rule has a fixture pair that shows it.

use std::collections::BTreeMap;
use std::fs;

use crdsmith_diff::{Change, Rule};
use crdsmith_fixtures::{definitions, fixture, read};
use crdsmith_model::Definition;

use crate::lines;

fn pairs() -> BTreeMap<String, [Vec<Definition>; 2]> {
    let folders = fs::read_dir(fixture("rules")).unwrap().map(Result::unwrap);
    let sides =
        |folder: &fs::DirEntry| ["old.yaml", "new.yaml"].map(|side| definitions(&read(folder.path().join(side))));
    folders.map(|folder| (folder.file_name().into_string().unwrap(), sides(&folder))).collect()
}

#[test]
fn each_fixture_shows_its_rule_with_the_documented_verdicts() {
    let pairs = pairs();
    assert_eq!(Rule::ALL.len(), pairs.len(), "one fixture folder per rule");
    for (id, [old, new]) in pairs {
        let diff = crdsmith_diff::diff(&old, &new);
        let change = diff
            .changes()
            .iter()
            .find(|change| change.rule() == id)
            .unwrap_or_else(|| panic!("{id}: {:?}", lines(&diff)));
        let documented = Rule::parse(&id).unwrap().usual_verdicts();
        assert_eq!((change.verdict(), change.rollback()), documented, "{id}: {:?}", lines(&diff));
    }
}

#[test]
fn a_release_is_silent_against_itself() {
    for (id, sides) in pairs() {
        for side in sides {
            assert_eq!(crdsmith_diff::diff(&side, &side).verdict(), None, "{id}");
        }
    }
}

#[test]
fn a_rollback_is_the_diff_the_other_way() {
    // Only NEW is checked against the server, and only NEW's versions against each other.
    for (id, [old, new]) in pairs().into_iter().filter(|(id, _)| id != "crd-refused") {
        let rollback = crdsmith_diff::diff(&old, &new).changes().iter().map(Change::rollback).max();
        assert_eq!(rollback, crdsmith_diff::diff(&new, &old).verdict(), "{id}");
    }
}

#[test]
fn what_each_fixture_reports() {
    let report = |(id, [old, new]): (String, [Vec<Definition>; 2])| {
        format!("{id}\n  {}\n", lines(&crdsmith_diff::diff(&old, &new)).join("\n  "))
    };
    let reports: String = pairs().into_iter().map(report).collect();
    insta::with_settings!({snapshot_path => fixture("snapshots/rules"), prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!("fixtures", reports);
    });
}
