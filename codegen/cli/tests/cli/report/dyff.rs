//! The `dyff` format.

use serde_json::{Value, json};

use super::{diff, pair, releases, snapshot, with_fields};

/// The lines for an object whose `spec` changes, after its path and name.
fn details(old: Value, new: Value) -> String {
    let release = |spec| {
        let object = json!({"apiVersion": "a/v1", "kind": "Thing", "metadata": {"name": "t"}, "spec": spec});
        json!({"apiVersion": "v1", "kind": "List", "items": [with_fields(json!({})), object]})
    };
    diff(&pair(&release(old), &release(new)), &["--format=dyff"]).exits(0).stdout.replace("# a/v1/Thing/t\n", "")
}

#[test]
fn a_release_reads_as_the_snapshot() {
    snapshot("dyff", &diff(&releases(), &["--format=dyff", "--namespace=shop"]).stdout);
}

#[test]
fn scalars_say_how_they_changed() {
    assert_eq!(details(json!(1), json!("1")), "@@ spec @@\n! ± type change from int to string\n- 1\n+ 1\n");
    assert_eq!(details(json!("a b"), json!("a b\n")), "@@ spec @@\n! ± whitespace only change\n- a·b\n+ a·b↵\n");
}

#[test]
fn long_unchanged_runs_are_cut() {
    let text: String = (1..=12).map(|line| format!("{line}\n")).collect();
    assert_eq!(
        details(json!(text), json!(format!("{text}end\n"))),
        "@@ spec @@\n! ± value change in multiline text (one insert, no deletions)\n  1\n  2\n  3\n  4\n  \
         [four lines unchanged)]\n  9\n  10\n  11\n  12\n+ end\n"
    );
}

#[test]
fn lists_pair_by_name_by_position_or_not_at_all() {
    let named = details(json!([{"id": "a", "v": 1}, {"id": "b"}]), json!([{"id": "b"}, {"id": "a", "v": 2}]));
    assert_eq!(named, "@@ spec @@\n! ⇆ order changed\n- a, b\n+ b, a\n\n@@ spec.a.v @@\n! ± value change\n- 1\n+ 2\n");
    assert_eq!(details(json!(["a"]), json!(["b"])), "@@ spec.0 @@\n! ± value change\n- a\n+ b\n");
    assert_eq!(
        details(json!(["a", "a"]), json!(["a", "1.5", "true"])),
        "@@ spec @@\n! - one list entry removed:\n- - a\n! + two list entries added:\n+   - \"1.5\"\n+   - \"true\"\n"
    );
}

#[test]
fn a_single_document_is_not_named() {
    let sandbox = pair(&with_fields(json!({"a": {"type": "string"}})), &with_fields(json!({"a": {"type": "integer"}})));
    assert!(diff(&sandbox, &["--format=dyff"]).stdout.ends_with(".a.type @@\n! ± value change\n- string\n+ integer\n"));
}
