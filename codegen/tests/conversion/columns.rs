//! The printer columns that an older version inherits.

use crdsmith::Crd;
use crdsmith::conversion::lens::{OneToList, TextToNumber};

#[test]
fn columns_follow_marks_through_lists_or_are_left_out() {
    job! {
        [
            column(name = "All", path = ".spec.ports[*].number"),
            column(name = "Named", path = r#".spec.ports[?(@.name=="a.b@c]")].number"#),
            column(name = "Numbered", path = ".spec.ports[?(@.number==80)].name"),
            column(name = "Secure", path = ".spec.ports[0].tls"),
            column(name = "Host", path = ".spec.hosts[0]"),
            column(name = "App", path = r".metadata.labels.example\.com/app")
        ]
        struct Spec {
            #[crd(was("v1beta1", name = "listeners"))] ports: Vec<Port>,
            #[crd(was("v1beta1", name = "host", via = OneToList<String>, despite = ["unbounded"]))] hosts: Vec<String>,
        }
        struct Port {
            #[crd(was("v1beta1", name = "id"))] name: String,
            #[crd(was("v1beta1", name = "port", via = TextToNumber<u16>))] number: u16,
            #[crd(added_in("v1", keep = "drop"))] tls: Option<bool>,
        }
    }
    let crd = Job::definition().unwrap().to_json();
    let columns = crd["spec"]["versions"][0]["additionalPrinterColumns"].as_array().unwrap();
    assert_eq!(
        columns.iter().map(|column| &column["jsonPath"]).collect::<Vec<_>>(),
        [".spec.listeners[*].port", r#".spec.listeners[?(@.id=="a.b@c]")].port"#, r".metadata.labels.example\.com/app"]
    );
}
