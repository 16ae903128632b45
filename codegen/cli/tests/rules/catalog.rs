//! Every rule has a fixture pair that shows it, and an entry in the reference.

use std::collections::BTreeMap;
use std::fs;

use crdsmith::Definition;
use crdsmith::diff::Change;

use crate::lines;
use crate::support::{Sandbox, fixture};

fn pairs() -> BTreeMap<String, [Vec<Definition>; 2]> {
    let folders = fs::read_dir(fixture("rules")).unwrap().map(Result::unwrap);
    let sides = |folder: &fs::DirEntry| {
        ["old.yaml", "new.yaml"].map(|side| Definition::read(folder.path().join(side)).unwrap())
    };
    folders.map(|folder| (folder.file_name().into_string().unwrap(), sides(&folder))).collect()
}

fn reference() -> String {
    Sandbox::new().run(&["explain", "--markdown"]).exits(0).stdout
}

#[test]
fn the_reference_is_current() {
    let committed = fs::read_to_string(fixture("../docs/rules.md")).unwrap();
    assert!(committed == reference(), "run `cargo run -p crdsmith-cli -- explain --markdown > docs/rules.md`");
}

#[test]
fn each_fixture_shows_its_rule_with_the_documented_verdicts() {
    let (reference, pairs) = (reference(), pairs());
    assert_eq!(reference.matches("\n## ").count(), pairs.len(), "one fixture folder per rule");
    for (id, [old, new]) in pairs {
        let diff = crdsmith::diff(&old, &new);
        let change = diff
            .changes()
            .iter()
            .find(|change| change.rule() == id)
            .unwrap_or_else(|| panic!("{id}: {:?}", lines(&diff)));
        let row = reference.lines().find(|row| row.starts_with(&format!("| [`{id}`]"))).unwrap();
        assert!(
            row.ends_with(&format!("| {} | {} |", change.verdict(), change.rollback())),
            "{row}: {:?}",
            lines(&diff)
        );
    }
}

#[test]
fn a_release_is_silent_against_itself() {
    for (id, sides) in pairs() {
        for side in sides {
            assert_eq!(crdsmith::diff(&side, &side).verdict(), None, "{id}");
        }
    }
}

#[test]
fn a_rollback_is_the_diff_the_other_way() {
    // Only NEW is checked against the server, and only NEW's versions against each other.
    for (id, [old, new]) in pairs().into_iter().filter(|(id, _)| id != "crd-refused") {
        let rollback = crdsmith::diff(&old, &new).changes().iter().map(Change::rollback).max();
        assert_eq!(rollback, crdsmith::diff(&new, &old).verdict(), "{id}");
    }
}

#[test]
fn what_each_fixture_reports() {
    let report = |(id, [old, new]): (String, [Vec<Definition>; 2])| {
        format!("{id}\n  {}\n", lines(&crdsmith::diff(&old, &new)).join("\n  "))
    };
    let reports: String = pairs().into_iter().map(report).collect();
    insta::with_settings!({snapshot_path => fixture("snapshots/rules"), prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!("fixtures", reports);
    });
}
