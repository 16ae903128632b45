//! A field is deprecated, and some releases later removed.

use super::repository::{Repository, assert_says};

#[test]
fn the_gate_accepts_a_removal_after_enough_releases() {
    let mut repository = Repository::shipped();
    (repository.types, repository.releases) = ("deprecated", "v1 v2 v3 v4");
    assert_eq!(repository.rules("diff", 0), ["field-deprecated"]);
    assert_says(&repository.run("diff", 0), &["is deprecated since v2: use `name` instead"]);

    repository.run("release v2", 0);
    repository.types = "retired";
    assert_says(&repository.run("diff", 1), &["It was deprecated since v2", "(WidgetSpec::size)"]);
    repository.write("crdsmith.yaml", "deprecation: {remove-after: 2}");
    repository.run("diff", 1);
    repository.run("diff v3 v4", 0);

    repository.run("release v3", 0);
    assert_says(&repository.run("diff", 0), &["policy for deprecated fields"]);
    repository.write("crdsmith.yaml", "deprecation: {remove-after: 3}");
    repository.run("diff", 1);
}

#[test]
fn the_policy_accepts_no_other_removal() {
    let mut repository = Repository::shipped();
    repository.write("crdsmith.yaml", "deprecation: {remove-after: 1}");
    repository.types = "removed";
    repository.run("diff", 1);
}

#[test]
fn a_deprecation_cannot_be_dated_back_into_a_frozen_release() {
    let mut repository = Repository::shipped();
    repository.run("release v2", 0);
    (repository.types, repository.releases) = ("deprecated", "v1 v2 v3");
    assert_says(
        &repository.run("gen-crds", 2),
        &["alters the frozen release widgets/v2", r#"`deprecated(since = "v3")`"#],
    );
}
