//! What a reference says when it is written from Rust types.

use super::repository::{Repository, assert_says};

fn page(types: &'static str) -> String {
    let mut repository = Repository::new("v1 v2");
    repository.types = types;
    repository.run("docs --out api", 0);
    repository.read("api/widget.md")
}

#[test]
fn types_have_their_rust_names_and_kubernetes_own_are_links() {
    let page = page("documented");
    let link = "**`resources`**: [ResourceRequirements](https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.34/#resourcerequirements-v1-core)";
    assert_says(&page, &["list of [Part](#part)", "### Finish\n", link]);
    // A type that markers have changed is no longer what the link would describe.
    assert_says(&page, &["**`limits`**: [ResourceRequirements](#resourcerequirements)"]);
    assert_eq!(page.matches("### Resource").count(), 1, "{page}");
}

#[test]
fn the_example_has_the_valid_examples() {
    let page = page("documented");
    assert_says(&page, &["  name: left-wheel\n", "      coats: 2\n"]);
    assert!(!page.contains("size: 0"), "{page}");
}

#[test]
fn a_deprecated_field_says_so() {
    assert_says(&page("deprecated"), &["since v1, **deprecated**", "Deprecated since v2: use `name` instead."]);
}

#[test]
fn a_table_says_what_moved_between_versions() {
    let mut repository = Repository::new("v1");
    repository.types = "versioned";
    repository.run("docs --out api", 0);
    let rows = [
        "## From v1beta1 to v1\n",
        "| `.spec.limits.timeout` | `.spec.timing.timeoutSeconds` | converted |",
        "| None | `.spec.copies` | kept in an annotation |",
        "| `.spec.debug` | None | dropped |",
    ];
    assert_says(&repository.read("api/backup.md"), &rows);
}
