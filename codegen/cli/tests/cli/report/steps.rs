//! Migration steps are ready to run.

use serde_json::json;

use super::{change, diff, pair, report, with_fields};

#[test]
fn json_steps_name_each_crd() {
    let release = |version: &str| {
        let mut widgets = with_fields(json!({}));
        widgets["spec"]["versions"][0]["name"] = version.into();
        let kilns = widgets.to_string().replace("widgets", "kilns").replace("Widget", "Kiln");
        json!({"apiVersion": "v1", "kind": "List", "items": [widgets, kilns.parse::<serde_json::Value>().unwrap()]})
    };
    let report = report(&pair(&release("v1alpha1"), &release("v1")), &[]);
    let steps = change(&report, "storage-version-removed")["steps"].to_string();
    assert!(!steps.contains("NAME"), "{steps}");
    for crd in ["kilns.example.com", "widgets.example.com"] {
        assert!(steps.contains(&format!("kubectl patch crd {crd} ")), "{steps}");
    }
}

#[test]
fn steps_that_two_removals_share_are_printed_once() {
    let new = with_fields(json!({}));
    let mut old = new.clone();
    for name in ["v1alpha1", "v1beta1"] {
        let mut version = new["spec"]["versions"][0].clone();
        (version["name"], version["storage"]) = (name.into(), false.into());
        old["spec"]["versions"].as_array_mut().unwrap().push(version);
    }
    let text = diff(&pair(&old, &new), &[]).stdout;
    let counts = ["kubectl patch crd ", "The steps above cover this too."].map(|part| text.matches(part).count());
    assert_eq!(counts, [1, 1], "{text}");
}
