//! `#[crd(kube)]`: what kube-derive's users call.

use crdsmith::{Crd, Project, Schema, TypeMeta};
use kube::core::object::{HasSpec, HasStatus};
use kube::core::{CustomResourceExt, ObjectMeta, Resource};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Schema, Debug, PartialEq, Serialize, Deserialize)]
struct Spec {
    size: i32,
}

const SHORT: &str = "dk";

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", short_names = ["d", SHORT], storage, kube)]
struct Disk {
    #[serde(flatten)]
    type_meta: TypeMeta<Self>,
    metadata: ObjectMeta,
    spec: Spec,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<String>,
}

mod renamed {
    pub use {k8s_openapi as types, kube as client};
}

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v2", kind = "Disk", kube = "renamed::client")]
struct DiskV2 {
    #[serde(flatten)]
    type_meta: TypeMeta<Self>,
    metadata: ObjectMeta,
    spec: Spec,
    /// Without a default there is no `new`, and the rest still compiles.
    extra: Spec,
}

#[derive(Crd, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", scope = "Cluster")]
#[crd(kube(crate = renamed::client, k8s_openapi = renamed::types))]
struct Pool {
    #[serde(flatten)]
    type_meta: TypeMeta<Self>,
    metadata: ObjectMeta,
}

#[test]
fn a_resource_is_made_and_read_through_kubes_traits() {
    let mut disk = Disk::new("data", Spec { size: 1 });
    assert_eq!(
        json!(disk),
        json!({"apiVersion": "example.com/v1", "kind": "Disk", "metadata": {"name": "data"}, "spec": {"size": 1}})
    );
    (disk.spec_mut().size, *disk.status_mut()) = (2, Some("ready".to_owned()));
    assert_eq!((disk.spec(), disk.status().map(String::as_str)), (&Spec { size: 2 }, Some("ready")));
    assert_eq!(DiskV2::url_path(&(), Some("prod")), "/apis/example.com/v2/namespaces/prod/disks");

    fn is_cluster_scoped<T: Resource<Scope = kube::core::ClusterResourceScope>>() {}
    is_cluster_scoped::<Pool>();
}

#[test]
fn the_engine_adds_custom_resource_ext() {
    assert_eq!((Disk::crd_name(), Disk::shortnames()), ("disks.example.com", &["d", "dk"][..]));
    assert_eq!((Pool::api_resource().plural.as_str(), Pool::shortnames().len()), ("pools", 0));
    assert_eq!(json!(Disk::crd()), Disk::definition().unwrap().to_json());
}

#[test]
fn a_project_gives_the_crd_with_every_version() {
    let project = Project::new("disks").crd::<Disk>().crd::<DiskV2>();
    assert_eq!(project.definition::<DiskV2>().unwrap().to_json()["spec"]["versions"].as_array().unwrap().len(), 2);
    assert!(project.definition::<Pool>().unwrap_err().to_string().contains("has no `Pool`"));
}

#[test]
fn markers_under_kube_derive_are_warned_of() {
    #[derive(kube::CustomResource, Schema, Clone, Debug, Serialize, Deserialize)]
    #[kube(group = "example.com", version = "v1", kind = "Tape")]
    struct TapeSpec {
        #[crd(max_length = 8)]
        label: String,
        #[crd(minimum = 1)]
        length: i32,
    }

    const CHILD: &str = "CRDSMITH_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        return drop([Tape::crd(), Tape::crd()]);
    }
    let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
    let output = this_test.arg("markers_under_kube_derive").env(CHILD, "1").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(stderr.matches("markers of `TapeSpec` are left out").count(), 1, "{stderr}");
}
