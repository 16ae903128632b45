//! The markers of a root type, and several root types in one CRD.

use crdsmith::{Crd, Project, Schema, TypeMeta};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{root, snapshot};

const GROUP: &str = "example.com";

#[derive(Crd, Serialize)]
#[crd(group = GROUP, version = "v1", kind = "Octopus", plural = "octopodes", singular = "octo", list_kind = "School")]
#[crd(scope = "Cluster", short_names = ["oc"], short_names = ["op"], categories = ["all"])]
#[crd(labels = {"app": "sea"}, annotations = {"example.com/owner": "reef"})]
#[crd(column(name = "Arms", path = ".spec.arms", description = "How many.", format = "int32", priority = 1))]
#[crd(column(name = "Fed", path = ".status.fed"), column(name = "Age", path = ".metadata.creationTimestamp"))]
#[crd(column(name = "Text", path = ".status.arms", type = "string"))]
#[crd(status_subresource, selectable_fields = [".spec.color"], conversion = "None")]
#[crd(scale(spec_replicas = ".spec.arms", status_replicas = ".status.arms", label_selector = ".status.selector"))]
#[crd(rule = "self.metadata.name != self.spec.color", property("kind", enum = ["Octopus"], required))]
#[crd(max_description_length = 0)]
struct Everything {
    /// The server allows no description here.
    #[crd(optional, property("name", max_length = 63))]
    metadata: ObjectMeta,
    spec: Spec,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

#[derive(Schema, Serialize)]
struct Spec {
    arms: i32,
    color: String,
}

#[derive(Schema, Serialize)]
struct Status {
    arms: i32,
    selector: String,
    fed: Time,
}

#[test]
fn every_resource_marker() {
    snapshot("resource_markers", &Everything::definition().unwrap().to_yaml());
}

#[test]
fn a_bare_root_has_the_standard_names_and_fields() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", categories = [], extend_version = {"subresources": {}})]
    struct NetworkPolicy {
        status: bool,
    }

    snapshot("resource_defaults", &NetworkPolicy::definition().unwrap().to_yaml());
}

#[test]
fn borrowed_associated_and_macro_made_types_derive() {
    trait Backend {
        type Settings: Serialize;
    }

    struct Local;

    impl Backend for Local {
        type Settings = bool;
    }

    macro_rules! bounded {
        ($name:ident, $ty:ty, $most:expr) => {
            #[derive(Schema, Serialize)]
            struct $name(#[crd(max_length = $most)] $ty);
        };
    }

    bounded!(Short, String, 3);

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Store<'a, B: Backend> {
        name: &'a str,
        settings: B::Settings,
        short: Short,
    }

    let fields = root(&Store::<Local>::definition().unwrap())["properties"].take();
    assert_eq!([&fields["name"]["type"], &fields["settings"]["type"]], ["string", "boolean"]);
    assert_eq!(fields["short"], json!({"type": "string", "maxLength": 3}));
}

#[test]
fn type_meta_writes_once_beside_a_flattened_map() {
    #[derive(Crd, Serialize, Deserialize)]
    #[crd(group = "example.com", version = "v2")]
    struct Free {
        #[serde(flatten)]
        type_meta: TypeMeta<Self>,
        #[serde(flatten)]
        rest: Map<String, Value>,
    }

    let manifest = json!({"apiVersion": "example.com/v2", "kind": "Free", "a": 1});
    let free: Free = serde_json::from_value(manifest.clone()).unwrap();
    assert_eq!(Value::from(free.rest.clone()), json!({"a": 1}));
    assert_eq!(serde_json::to_value(&free).unwrap(), manifest);
    assert_eq!(root(&Free::definition().unwrap())["x-kubernetes-preserve-unknown-fields"], true);
}

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1beta1", kind = "Cron", deprecated = "use v1", short_names = ["cr"])]
#[crd(column(name = "When", path = ".when"), max_description_length = 0)]
struct Beta {
    when: String,
    retries: String,
}

#[derive(Crd, Serialize)]
#[crd(group = "example.com", version = "v1", kind = "Cron", storage, max_description_length = 0)]
#[crd(when(
    since = "webhook",
    conversion_webhook(service(namespace = "ops", name = "cron", path = "/convert", port = 8443))
))]
struct Stable {
    schedule: String,
    retries: i64,
}

#[derive(Crd, Serialize)]
#[crd(
    group = "example.com",
    version = "v1alpha1",
    kind = "Cron",
    served = false,
    deprecated,
    max_description_length = 0
)]
struct Alpha {
    never_served: bool,
}

fn cron() -> Project {
    Project::new("cron").releases(["plain", "webhook"]).crd::<Alpha>().crd::<Beta>().crd::<Stable>()
}

#[test]
fn root_types_of_one_kind_are_its_versions() {
    let generated = cron().generate("webhook").unwrap();
    assert_eq!(generated.warnings, []);
    let [definition] = generated.definitions.as_slice() else { panic!("expected one CRD") };
    snapshot("versions", &definition.to_yaml());
}

#[test]
fn without_a_webhook_the_lost_fields_are_listed() {
    let warnings: Vec<_> = cron().generate("plain").unwrap().warnings.iter().map(ToString::to_string).collect();
    snapshot("versions_lost_fields", &warnings.join("\n"));
}

#[test]
fn a_webhook_can_be_a_url() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    #[crd(conversion_webhook(url = "https://example.com/convert", review_versions = ["v1", "v1beta1"]))]
    struct Remote {}

    let webhook =
        json!({"clientConfig": {"url": "https://example.com/convert"}, "conversionReviewVersions": ["v1", "v1beta1"]});
    assert_eq!(
        Remote::definition().unwrap().to_json()["spec"]["conversion"],
        json!({"strategy": "Webhook", "webhook": webhook})
    );
}

#[test]
fn an_external_crd_is_listed_in_order_among_ours() {
    let external = Everything::definition().unwrap().to_json();
    let generated = cron().external(&external).generate_latest().unwrap();
    let names: Vec<_> = generated.definitions.iter().map(|definition| definition.name()).collect();
    assert_eq!(names, ["crons.example.com", "octopodes.example.com"]);
    assert_eq!(generated.definitions[1].to_json(), external);
}

#[test]
fn a_map_keyed_by_an_enum_keeps_its_nulls() {
    #[derive(crdsmith::Schema, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
    enum Side {
        Up,
        Down,
    }

    #[derive(crdsmith::Crd, serde::Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        spec: std::collections::BTreeMap<Side, Option<i32>>,
    }

    let mut resource = serde_json::to_value(Widget { spec: [(Side::Up, None), (Side::Down, Some(1))].into() }).unwrap();
    resource["apiVersion"] = "example.com/v1".into();
    resource["kind"] = "Widget".into();
    resource["metadata"]["name"] = "a".into();
    let outcome = crdsmith::validate::Validator::new(&[Widget::definition().unwrap()]).create(resource.clone());
    assert!(outcome.is_valid());
    assert_eq!(outcome.stored()["spec"], resource["spec"]);
}
