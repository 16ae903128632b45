//! Folders, bundles and charts. `cargo xtask conformance` gives the charts to Helm.

use crdsmith::Definition;

use super::repository::{Repository, V2, assert_says};

const BASE: &str = "config/bases/example.com_widgets.yaml";

#[test]
fn each_destination_gets_its_files_and_is_checked() {
    let mut repository = Repository::new("v1 v2");
    repository.extras = "gadget bases bundle legacy chart";
    repository.run("gen-crds", 0);

    assert_eq!(repository.read(BASE), format!("# Generated.\n---\n{}", repository.read(V2)));
    let bundle = Definition::parse(&repository.read("dist/crds.yaml")).unwrap();
    assert_eq!(bundle.iter().map(Definition::name).collect::<Vec<_>>(), ["gadgets.example.com", "widgets.example.com"]);
    assert_eq!(repository.read("dist/v1.yaml").matches("apiextensions.k8s.io/v1beta1").count(), 2);
    assert_says(
        &repository.read("chart/templates/crds/widgets.yaml"),
        &[r#"# Not for {{ "{{" }} editing }}."#, r#"`{{ "{{" }} .Name }}`"#, "helm.sh/resource-policy: keep"],
    );

    (repository.types, repository.extras) = ("marked", "bases bundle legacy chart");
    assert_says(
        &repository.run("gen-crds --check", 1),
        &[&format!("stale      {BASE}"), "stale      dist/crds.yaml", "left over  chart/templates/crds/gadgets.yaml"],
    );
}

#[test]
fn another_generators_file_is_adopted_once() {
    let mut repository = Repository::new("v1");
    repository.extras = "bases";
    repository.write(BASE, "# by another generator\n");
    repository.write("config/bases/kustomization.yaml", "resources: []\n");
    assert_says(&repository.run("gen-crds --check", 1), &[&format!("not ours   {BASE}")]);
    assert_says(&repository.run("gen-crds", 2), &[BASE, "--adopt"]);
    assert_eq!(repository.files().len(), 2);

    repository.run("gen-crds --adopt", 0);
    repository.types = "added";
    repository.run("gen-crds", 0);
    assert!(repository.read(BASE).contains("colour"));
    assert_eq!(repository.read("config/bases/kustomization.yaml"), "resources: []\n");
}

#[test]
fn a_bad_pattern_writes_nothing() {
    let mut repository = Repository::new("v1");
    for (pattern, phrase) in
        [("{plurals}.yaml", "{plural}"), ("{name", "placeholder"), ("../{name}", "inside the folder")]
    {
        repository.extras = pattern;
        assert_says(&repository.run("gen-crds", 2), &[phrase]);
    }
    assert!(repository.files().is_empty());
}

#[test]
fn a_destination_in_a_release_folder_is_refused() {
    let mut repository = Repository::shipped();
    let before = repository.files();
    repository.types = "marked";
    for folder in ["crds/widgets/v1/", "crds/widgets/v2/", "other/../crds/widgets/v1/below/"] {
        repository.extras = folder;
        assert_says(&repository.run("gen-crds --adopt", 2), &["in the folder of a release"]);
    }
    assert_eq!(repository.files(), before);

    repository.extras = "crds/";
    repository.run("gen-crds", 0);
    assert_eq!(repository.read("crds/widgets.example.com.yaml"), repository.read(V2));
}

#[test]
fn values_need_a_chart_and_a_plain_path() {
    let mut repository = Repository::new("v1");
    for (extras, phrase) in [("folder-values", "is no chart"), ("bad-values", "cannot name a value")] {
        repository.extras = extras;
        assert_says(&repository.run("gen-crds", 2), &[phrase]);
    }
    repository.extras = "values";
    repository.run("gen-crds", 0);
    let phrases = ["$.Values.installCRDs", "($.Values.crds).keep", r#"`{{ "{{" }} .Name }}`"#];
    assert_says(&repository.read("chart/templates/crds/widgets.yaml"), &phrases);
}
