//! `gen-crds` and its `--check`, where nothing frozen is at stake.

use std::fs;

use super::repository::{Repository, V1, V2, assert_says};

#[test]
fn check_shows_what_is_stale_missing_or_left_over_and_writes_nothing() {
    let mut repository = Repository::new("v1 v2");
    repository.run("gen-crds", 0);
    assert_eq!(repository.run("gen-crds --check", 0), "2 files up to date.\n");

    (repository.types, repository.releases) = ("tightened", "v2 v3");
    let before = repository.files();
    assert_says(
        &repository.run("gen-crds --check", 1),
        &[&format!("left over  {V1}\n"), &format!("stale      {V2}\n"), "missing    crds/widgets/v3/", "maxLength: 8"],
    );
    assert_eq!(repository.files(), before);

    repository.run("gen-crds", 0);
    repository.run("gen-crds --check", 0);
    assert!(!repository.path("crds/widgets/v1").exists());
}

#[test]
fn a_failed_generation_leaves_the_files_as_they_were() {
    let mut repository = Repository::new("v1 v2");
    repository.run("gen-crds", 0);
    let before = repository.files();
    repository.types = "refused";
    let output = repository.run("gen-crds", 2);
    assert_eq!(output.matches("WidgetSpec::name").count(), 1, "{output}");
    assert_eq!(repository.files(), before);
}

#[test]
fn an_unknown_release_in_a_mark_lists_the_known_ones() {
    let mut repository = Repository::new("one two");
    repository.types = "marked";
    assert_says(&repository.run("gen-crds", 2), &["WidgetSpec::colour", "v2", "one", "two"]);
}

#[test]
fn a_crd_that_someone_else_left_is_reported_and_kept() {
    let repository = Repository::new("v1");
    repository.run("gen-crds", 0);
    repository.write("crds/widgets/v1/kustomization.yaml", "resources: [widgets.example.com.yaml]\n");
    repository.run("gen-crds --check", 0);

    repository.write("crds/widgets/v1/copy.yml", &repository.read(V1));
    assert_says(&repository.run("gen-crds --check", 1), &["left over  crds/widgets/v1/copy.yml"]);
    assert_says(&repository.run("gen-crds", 0), &["warning: crds/widgets/v1/copy.yml"]);
    assert_says(&repository.run("release v1", 2), &["copy.yml"]);
    assert!(repository.path("crds/widgets/v1/copy.yml").exists());
}

#[test]
fn one_release_leaves_the_others_alone() {
    let mut repository = Repository::new("v1 v2");
    repository.run("gen-crds", 0);
    (repository.types, repository.extras) = ("added", "bundle");
    assert_eq!(repository.run("gen-crds --release v2", 0), format!("wrote      {V2}\n1 file up to date.\n"));
    assert!(!repository.read(V1).contains("colour"));
    assert_says(&repository.run("gen-crds --release v22", 2), &["did you mean `v2`?", "widgets has `v1` and `v2`"]);
}

#[test]
fn out_writes_frozen_releases_afresh_and_nothing_else() {
    let mut repository = Repository::shipped();
    (repository.types, repository.extras) = ("added", "bundle");
    let before = repository.files();
    repository.run("gen-crds --out fresh", 0);
    assert!(repository.read("fresh/widgets/v1/widgets.example.com.yaml").contains("colour"));

    repository.run("gen-crds --out legacy --release v1 --v1beta1", 0);
    assert!(repository.read("legacy/widgets/v1/widgets.example.com.yaml").contains("apiextensions.k8s.io/v1beta1"));

    assert_says(&repository.run("gen-crds --out crds", 2), &["frozen release widgets/v1"]);
    let mut after = repository.files();
    after.retain(|name, _| !name.starts_with("fresh/") && !name.starts_with("legacy/"));
    assert_eq!(after, before);
}

#[test]
fn a_crlf_checkout_is_up_to_date() {
    let mut repository = Repository::shipped();
    for (name, text) in repository.files() {
        repository.write(&name, &text.replace('\n', "\r\n"));
    }
    assert_eq!(repository.run("gen-crds --check", 0), "1 file up to date, 1 frozen release intact.\n");
    repository.types = "marked";
    repository.run("gen-crds", 0);
}

#[test]
fn the_tasks_work_from_any_folder() {
    let mut repository = Repository::shipped();
    fs::create_dir(repository.path("src")).unwrap();
    (repository.types, repository.working_folder) = ("marked", "src");
    repository.run("gen-crds", 0);
    assert!(repository.read(V2).contains("colour"));
    assert_eq!(repository.rules("diff", 0), ["field-added"]);
}

#[test]
fn docs_say_when_a_field_arrived_and_rules_are_explained() {
    let mut repository = Repository::shipped();
    repository.types = "marked";
    repository.run("docs --out api", 0);
    let files = repository.files();
    let mut pages = files.iter().filter(|(name, _)| name.starts_with("api/")).map(|(_, text)| text);
    assert!(pages.any(|page| page.lines().any(|line| line.contains("colour") && line.contains("v2"))), "{files:#?}");

    assert_says(&repository.run("explain field-removed", 0), &["field-removed", "breaking"]);
}
