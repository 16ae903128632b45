//! The target version of `check`, `validate` and `diff`.

use crdsmith_fixtures::read;
use serde_json::json;

use crate::support::Sandbox;

fn newer() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("newer.yaml", read("check/newer.yaml"));
    sandbox
}

#[test]
fn check_names_the_oldest_version() {
    let run = newer().run(&["check", "newer.yaml"]).exits(0);
    let manual = read("../docs/kubernetes.md");
    assert!(manual.contains(&format!("$ crdsmith check newer.yaml\n{}```", run.stdout)), "{}", run.stdout);

    let report = newer().run(&["check", "newer.yaml", "--kubernetes", "1.29", "--format", "json"]).exits(1).json();
    let crd = &report["crds"][0];
    assert_eq!(json!([report["kubernetes"], crd["accepted"], crd["oldest"]]), json!(["1.29", false, "1.31"]));
    assert_eq!(crd["because"][0]["path"], ".spec.address");
}

#[test]
fn the_flag_comes_before_the_settings() {
    let sandbox = newer();
    sandbox.write("crdsmith.yaml", "kubernetes: 1.30\n");
    sandbox.run(&["check", "newer.yaml"]).exits(1).prints("Kubernetes 1.30 would refuse");
    sandbox.run(&["check", "newer.yaml", "--kubernetes", "1.36"]).exits(0).prints("not confirmed by a server");
    assert!(sandbox.run(&["check", "newer.yaml", "--kubernetes", "1.28"]).exits(2).stderr.contains("1.29 to 1.36"));
}

#[test]
fn validate_ratchets_from_1_30_on() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", read("check/newer.yaml").replace("isIP(self)", "self != 'x'"));
    sandbox.write("w.yaml", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {address: x}}");
    for (version, status) in [("1.29", 1), ("1.30", 0)] {
        sandbox
            .run(&["validate", "--crds", "crd.yaml", "--old", "w.yaml", "w.yaml", "--kubernetes", version])
            .exits(status);
    }
}
