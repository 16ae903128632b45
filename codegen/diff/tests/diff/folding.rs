//! One change is reported once, and renames and moves are named.

use crate::{diff_specs, lines};

fn object(fields: &str) -> String {
    format!("{{type: object, properties: {{{fields}}}}}")
}

#[test]
fn parents_of_one_shape_fold_whatever_their_wording() {
    let release = |added: &str| {
        let helm = |wording: &str| object(&format!("chart: {{type: string, description: {wording}}}, {added}"));
        let other = object(&format!("path: {{type: string}}, {added}"));
        object(&format!("a: {}, b: {{type: array, items: {}}}, c: {other}", helm("One."), helm("Two.")))
    };
    let added = "safe/breaking field-added: `version` (string) was added";
    assert_eq!(lines(&diff_specs(&release(""), &release("version: {type: string}"))), [added, added]);
}

#[test]
fn a_change_inside_list_items_is_reported_once() {
    let release =
        |ty: &str| object(&format!("ports: {{type: array, items: {}}}", object(&format!("port: {{type: {ty}}}"))));
    assert_eq!(
        lines(&diff_specs(&release("string"), &release("integer"))),
        ["breaking/breaking type-changed: `port` changed from string to integer"]
    );
}

#[test]
fn renames_pair_by_likeness() {
    let old = object("maximumClusters: {type: integer}, minimumClusters: {type: integer}, zone: {type: string}");
    let new = object("maximum: {type: integer}, minimum: {type: integer}, paused: {type: boolean}");
    assert_eq!(
        lines(&diff_specs(&old, &new)),
        [
            "breaking/breaking field-renamed: `maximumClusters` was removed, and may have been renamed to `maximum`",
            "breaking/breaking field-renamed: `minimumClusters` was removed, and may have been renamed to `minimum`",
            "breaking/safe field-removed: `zone` (string) was removed",
            "safe/breaking field-added: `paused` (boolean) was added",
        ]
    );
}

#[test]
fn a_move_to_a_sibling_is_one_change() {
    let old = object(&format!("a: {}, b: {{type: object}}", object("port: {type: integer}")));
    let new = object(&format!("a: {{type: object}}, b: {}", object("port: {type: integer}")));
    assert_eq!(
        lines(&diff_specs(&old, &new)),
        ["breaking/breaking field-moved: `port` was removed, and may have moved from `spec.a.port` to `spec.b.port`"]
    );
}
