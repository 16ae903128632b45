//! Features, the channels that turn them on, and promotion.

#![expect(dead_code, reason = "only the schemas of these types are used")]

use crdsmith::{Crd, Project, Schema};
use serde::Serialize;
use serde_json::json;

use super::root;

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1")]
#[crd(when(feature = "retry", rule = "!has(self.attempts) || self.attempts != 7"))]
struct Route {
    #[crd(feature = "retry")]
    #[serde(skip_serializing_if = "Option::is_none")]
    attempts: Option<i32>,
    #[crd(when(without_feature = "mirror", max_length = 8))]
    host: String,
    filter: Filter,
}

#[derive(Schema, Serialize)]
enum Filter {
    Redirect,
    #[crd(feature = "mirror")]
    Mirror,
}

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1", feature = "mirror")]
struct Mirror {}

fn project() -> Project {
    let project = Project::new("routes").releases(["v1", "v2", "v3"]).crd::<Route>().crd::<Mirror>();
    let project = project.channel("beta", ["retry"]).channel("alpha", ["retry", "mirror"]);
    project.promote("mirror", "beta", "v2").promote("retry", "standard", "v3")
}

#[test]
fn each_channel_has_its_features_in_each_release() {
    for (channel, release, retry, mirror) in [
        ("standard", "v2", false, false),
        ("standard", "v3", true, false),
        ("beta", "v1", true, false),
        ("beta", "v2", true, true),
        ("alpha", "v1", true, true),
    ] {
        let generated = project().in_channel(channel).generate(release).unwrap();
        let route = root(generated.definitions.last().unwrap());
        let fields = &route["properties"];
        let of_retry = [fields.get("attempts").is_some(), route.get("x-kubernetes-validations").is_some()];
        let of_mirror = [
            generated.definitions.len() == 2,
            fields["filter"]["enum"] == json!(["Redirect", "Mirror"]),
            fields["host"].get("maxLength").is_none(),
        ];
        assert_eq!((of_retry, of_mirror), ([retry; 2], [mirror; 3]), "{channel} {release}");
        assert_eq!(generated.warnings, [], "{channel} {release}");
    }
}

#[test]
fn an_ungated_rule_may_not_read_a_gated_field_in_any_channel() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", rule = "!has(self.attempts) || self.attempts > 0")]
    struct Route {
        #[crd(feature = "retry")]
        attempts: Option<i32>,
    }

    let project = Project::new("routes").crd::<Route>().channel("beta", ["retry"]);
    for project in [project.clone(), project.in_channel("beta")] {
        let error = project.generate_latest().unwrap_err().to_string();
        assert!(error.contains("attempts") && error.contains(r#"`when(feature = "retry", …)`"#), "{error}");
    }
}

#[test]
fn a_wider_channel_that_breaks_is_warned_of() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Route {
        #[crd(when(feature = "short", max_length = 8))]
        host: String,
    }

    let project = Project::new("routes").crd::<Route>().channel("beta", ["short"]).in_channel("beta");
    let [warning] = &project.generate_latest().unwrap().warnings[..] else { panic!("one warning") };
    assert!(
        warning.to_string().contains("(Route::host): moving from the standard channel to `beta` breaks"),
        "{warning}"
    );
}

#[test]
fn mistaken_names_are_errors() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Strict {
        #[crd(feature = "retry")]
        attempts: i32,
    }

    for (project, expected) in [
        (Project::new("p").crd::<Mirror>().channel("beta", ["mirrors"]), "write `mirrors`"),
        (project().in_channel("gamma"), "`gamma` is no channel"),
        (project().promote("retry", "stable", "v1"), "`stable` is no channel"),
        (project().promote("mirror", "standard", "v9"), "`v9` is no release"),
        (project().channel("standard", ["retry"]), "has the channel `standard` already"),
        (project().crd::<Strict>(), "needs a feature, and serde cannot read an object that lacks it"),
    ] {
        let error = project.generate_latest().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
