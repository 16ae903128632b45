//! The schemas of older versions, and their life across releases.

use crdsmith::{Crd, Project, Schema};
use crdsmith_tests::versioned::Backup;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[test]
fn marks_give_the_older_schemas() {
    let generated = Project::new("backups").crd::<Backup>().generate_latest().unwrap();
    assert_eq!(generated.warnings, []);
    super::snapshot("backup", &generated.definitions[0].outline());
    assert_eq!(Backup::definition().unwrap(), generated.definitions[0]);
}

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", since = "2", when(since = "3", storage))]
#[crd(older_version(
    "v1beta1",
    until = "4",
    when(until = "2", storage),
    when(since = "3", deprecated),
    when(since = "4", served = false)
))]
#[crd(when(since = "2", until = "4", conversion_webhook(url = "https://localhost/convert")))]
pub struct Job {
    spec: JobSpec,
}

#[derive(Schema, Serialize, Deserialize)]
struct JobSpec {
    #[crd(was("v1beta1", name = "cron"))]
    schedule: String,
}

/// The same before v1 was thought of.
mod first {
    use super::*;

    #[derive(Crd, Serialize, Deserialize)]
    #[crd(group = "example.com", version = "v1beta1")]
    pub struct Job {
        spec: JobSpec,
    }

    #[derive(Schema, Serialize, Deserialize)]
    struct JobSpec {
        cron: String,
    }
}

#[test]
fn a_version_arrives_is_stored_is_deprecated_and_goes() {
    let project = Project::new("jobs").releases(["1", "2", "3", "4", "5"]).crd::<Job>();
    let state = |release| {
        let spec = project.generate(release).unwrap().definitions[0].to_json()["spec"].take();
        let flags = |version: &Value| {
            ["served", "storage", "deprecated"]
                .into_iter()
                .filter(|flag| version[flag] == true)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let versions =
            spec["versions"].as_array().unwrap().iter().map(|version| json!([version["name"], flags(version)]));
        json!([versions.collect::<Value>(), spec["conversion"]["strategy"]])
    };
    assert_eq!(project.generate("1").unwrap().definitions[0], first::Job::definition().unwrap());
    assert_eq!(state("2"), json!([[["v1beta1", "served storage"], ["v1", "served"]], "Webhook"]));
    assert_eq!(state("3"), json!([[["v1beta1", "served deprecated"], ["v1", "served storage"]], "Webhook"]));
    assert_eq!(state("4"), json!([[["v1beta1", "deprecated"], ["v1", "served storage"]], "Webhook"]));
    assert_eq!(state("5"), json!([[["v1", "served storage"]], null]));
    let error = crdsmith::conversion::Laws::of(&project).check().unwrap_err().to_string();
    assert!(error.contains("remove this test"), "{error}");
}

#[test]
fn a_kind_without_the_older_version_can_share_a_marked_type() {
    #[derive(Crd, Serialize, Deserialize)]
    #[crd(group = "example.com", version = "v1alpha1")]
    struct Plan {
        spec: crdsmith_tests::versioned::Timing,
    }

    let outline = Project::new("both").crd::<Backup>().crd::<Plan>().definition::<Plan>().unwrap().outline();
    assert!(outline.contains("timeoutSeconds: integer format=int32 minimum=0"), "{outline}");
}
