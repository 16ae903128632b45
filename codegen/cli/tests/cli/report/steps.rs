//! Migration steps are ready to run.

use serde_json::json;

use super::{change, pair, report, with_fields};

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
