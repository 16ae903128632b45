//! Mistakes that show when generating: all at once, each with its Rust field and a way out.

#![expect(dead_code, reason = "only the schemas of these types are used")]

use std::collections::BTreeMap;

use crdsmith::{Crd, Project, Schema};
use serde::Serialize;
use serde_json::json;

use super::snapshot;

fn errors(name: &str, project: Project) {
    snapshot(name, &project.generate_latest().unwrap_err().to_string());
}

#[test]
fn shapes_that_no_crd_can_express() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        tree: Tree,
        again: Tree,
        tagged: Tagged,
        never: Never,
        shared: Shared,
        defaulted: Defaulted,
    }

    #[derive(Schema, Serialize)]
    struct Tree {
        children: Vec<Tree>,
    }

    #[derive(Schema, Serialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Count(u8),
    }

    #[derive(Schema, Serialize)]
    enum Never {}

    #[derive(Schema, Serialize)]
    #[serde(tag = "type")]
    enum Shared {
        Plain {
            size: i64,
        },
        Checked {
            #[crd(rule = "self > 0")]
            size: i64,
        },
    }

    #[derive(Schema, Serialize)]
    enum Defaulted {
        Count(#[crd(default = 1)] u8),
        Name(String),
    }

    errors("error_shapes", Project::new("widgets").crd::<Widget>());
}

#[test]
fn recursion_that_explodes() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        wide: Wide,
    }

    #[derive(Schema, Serialize)]
    #[crd(max_depth = 16)]
    struct Wide(Vec<(Wide, Wide, Wide)>);

    errors("error_too_large", Project::new("widgets").crd::<Widget>());
}

#[test]
fn markers_that_do_not_fit() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", exactly_one_of = ["first_name", "size"])]
    #[serde(rename_all = "camelCase")]
    struct Widget {
        #[crd(minimum = 1, items(max_length = 1))]
        first_name: String,
        #[crd(max_length = 63)]
        names: Vec<String>,
        #[crd(pattern = "a")]
        labels: BTreeMap<String, String>,
        #[crd(maximum = "ten".to_owned())]
        size: i64,
        #[crd(schema = "{oops")]
        raw: String,
    }

    errors("error_markers", Project::new("widgets").crd::<Widget>());
}

#[test]
fn what_the_server_would_refuse() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        first: Part,
        second: Part,
    }

    #[derive(Schema, Serialize)]
    struct Part {
        #[crd(minimum = 1, default = 0)]
        size: i64,
        #[crd(pattern = "(?=a)")]
        name: String,
    }

    errors("error_refused", Project::new("widgets").crd::<Widget>());
}

#[test]
fn releases_that_do_not_add_up() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        #[crd(since = "v1.10")]
        misspelt: bool,
        #[crd(items(when(until = "beta", max_length = 1)))]
        nested: Vec<String>,
        #[crd(since = "v1.1", until = "v1.0")]
        backwards: Option<bool>,
        #[crd(until = "v1.0")]
        retired: bool,
    }

    let project = Project::new("widgets").releases(["v1.0", "v1.1", "v1.1"]).crd::<Widget>();
    assert!(project.generate("v2").unwrap_err().to_string().contains("`v2` is no release: the project has `v1.0`"));
    errors("error_releases", project);
}

#[test]
fn root_types_that_disagree() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1", kind = "Widget")]
    struct One {}

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v2", kind = "Widget", scope = "Cluster")]
    struct Two {}

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Gadget {}

    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Gizmo {}

    let project = Project::new("widgets").crd::<One>().crd::<Two>().crd::<Gadget>().crd::<Gadget>().crd::<Gizmo>();
    errors("error_roots", project.external(Gizmo::definition().unwrap().to_json()).external(json!({"kind": "Pod"})));
}

#[test]
fn markers_that_no_value_can_meet_are_warned_of() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Widget {
        #[crd(minimum = 5, maximum = 1.5)]
        range: f64,
        #[crd(minimum = 1, maximum = 1, exclusive_maximum)]
        open: i32,
        #[crd(min_length = 2, max_length = 1)]
        text: String,
        #[crd(min_items = 2, max_items = 1)]
        list: Vec<bool>,
        #[crd(min_properties = 2, max_properties = 1)]
        map: BTreeMap<String, bool>,
        #[crd(enum = [1, "two"])]
        member: Option<i32>,
        #[crd(minimum = 1, maximum = 1, enum = [1])]
        exact: i32,
        mixed: Mixed,
    }

    #[derive(Schema, Serialize)]
    #[serde(untagged)]
    enum Mixed {
        Text(String),
        List(Vec<bool>),
    }

    let warnings = Project::new("widgets").crd::<Widget>().generate_latest().unwrap().warnings;
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).filter(|text| text.contains("no value")).collect();
    let expected = [
        ("list", "`min_items = 2` and `max_items = 1`"),
        ("map", "`min_properties = 2` and `max_properties = 1`"),
        ("member", "two"),
        ("open", "exclusive"),
        ("range", "`minimum = 5` and `maximum = 1.5`"),
        ("text", "`min_length = 2` and `max_length = 1`"),
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, (field, phrase)) in warnings.iter().zip(expected) {
        assert!(warning.contains(&format!("Widget::{field}")) && warning.contains(phrase), "{warning}");
    }
}

#[test]
fn a_problem_in_generated_crds_names_the_rust_fields() {
    #[derive(Crd, Serialize)]
    #[crd(group = "example.com", version = "v1")]
    struct Route {
        metadata: k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta,
        first: Hosts,
        second: Hosts,
    }

    #[derive(Schema, Serialize)]
    struct Hosts {
        #[crd(max_items = 1000, rule = "self.all(host, host.contains('.'))")]
        host_names: Vec<String>,
    }

    let error = Route::definition().unwrap_err().to_string();
    assert_eq!(error.matches("estimated cost").count(), 1, "{error}");
    assert!(error.contains("(Hosts::host_names): routes.example.com v1 .first.host_names: the rule's"), "{error}");
    assert!(error.contains("set `max_length` on `.first.host_names[*]` (`Hosts::host_names` at "), "{error}");
}
