//! `crdsmith import`. `round_trip` compiles the output that is compared here.

use std::fs;

use crdsmith_fixtures::{fixture, widgets};
use serde_json::json;

use super::{files, manual_shows, with_fixtures};
use crate::support::Sandbox;

#[test]
fn the_committed_output_is_current() {
    for name in ["workshop", "hostile", "choices"] {
        let sandbox = with_fixtures();
        sandbox.run(&["import", &format!("{name}.yaml"), "--out", name]).exits(0);
        assert!(
            files(&sandbox.path(name)) == files(&fixture("import").join(name)),
            "in fixtures/import, run `crdsmith import {name}.yaml --out {name}` and read the difference"
        );
    }
}

#[test]
fn the_manual_shows_real_output() {
    let sandbox = with_fixtures();
    let run = sandbox.run(&["import", "workshop.yaml", "--out", "src/api"]).exits(0);
    manual_shows(
        "import.md",
        &format!("$ crdsmith import workshop.yaml --out src/api\n{}{}```", run.stderr, run.stdout),
    );
    let wheel = sandbox.read("src/api/wheel.rs");
    let spec = wheel.split("\n\n").find(|item| item.contains("pub struct WheelSpec")).unwrap();
    manual_shows("import.md", spec);
}

#[test]
fn a_raw_schema_is_counted_and_located() {
    with_fixtures()
        .run(&["import", "hostile.yaml", "--out", "api"])
        .exits(0)
        .prints("with 1 raw schema.")
        .tells("hostile.yaml:45:");
}

#[test]
fn a_crate_depends_on_the_versions_of_this_workspace() {
    let sandbox = with_fixtures();
    sandbox.run(&["import", "workshop.yaml", "--out", "pottery", "--crate", "--name", "Pottery \"Shop\""]).exits(0);
    let (manifest, workspace) =
        (sandbox.read("pottery/Cargo.toml"), fs::read_to_string(fixture("../Cargo.toml")).unwrap());
    let k8s_openapi = workspace.lines().find_map(|line| line.strip_prefix("k8s-openapi = ")).unwrap();
    assert!(manifest.contains("name = \"pottery-shop-crds\""), "{manifest}");
    assert!(manifest.contains(&format!("k8s-openapi = {{ version = {k8s_openapi},")), "{manifest}");
    assert!(manifest.contains(&format!("crdsmith = {{ version = \"{}\",", env!("CARGO_PKG_VERSION"))), "{manifest}");
    assert!(sandbox.read("pottery/src/main.rs").contains("pottery_shop_crds::project()"));
}

#[test]
fn only_its_own_unedited_files_are_replaced() {
    let sandbox = with_fixtures();
    let import = |source: &str| sandbox.run(&["import", source, "--out", "api"]);
    sandbox.write("api/mod.rs", "// mine");
    import("workshop.yaml").exits(2).tells("mod.rs");
    assert_eq!(files(&sandbox.path("api")).into_values().collect::<Vec<_>>(), ["// mine"]);

    fs::remove_file(sandbox.path("api/mod.rs")).unwrap();
    import("workshop.yaml").exits(0);
    let edited = sandbox.read("api/kiln.rs") + "// mine\n";
    sandbox.write("api/kiln.rs", &edited);
    import("workshop.yaml").exits(2).tells("kiln.rs");
    import("hostile.yaml").exits(0);
    assert_eq!(sandbox.read("api/kiln.rs"), edited);
    assert!(!sandbox.path("api/wheel.rs").exists());
}

#[test]
fn a_legacy_crd_is_converted_first() {
    let sandbox = with_fixtures();
    sandbox.run(&["import", "legacy.yaml", "--out", "kept"]).exits(0).tells("added `type: object`");
    sandbox.run(&["import", "legacy.yaml", "--out", "pruned", "--prune"]).exits(0);
    let open_structs = |folder: &str| sandbox.read(&format!("{folder}/loom.rs")).matches("pub other_fields").count();
    assert_eq!((open_structs("kept"), open_structs("pruned")), (4, 1));
}

#[test]
fn a_crd_that_the_server_refuses_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox.write_json("crd.json", &widgets(json!({"type": "array"})));
    sandbox.run(&["import", "crd.json", "--out", "api"]).exits(1).tells("the server would refuse");
}

#[test]
fn a_repeated_marker_is_allowed_whatever_its_numbers() {
    let text = |most: u8| json!({"type": "string", "maxLength": most});
    let list = |most: u8| json!({"type": "array", "maxItems": most, "items": {"type": "string"}});
    let alias = json!({"type": "object", "required": ["ip"], "properties": {"ip": text(39), "hostnames": list(8)}});
    let fields = json!({"level": text(1), "role": text(2), "type": text(3), "user": text(4)});
    for (node, repeats) in [(json!({"type": "object", "properties": fields}), true), (alias, false)] {
        let sandbox = Sandbox::new();
        sandbox.write_json("crd.json", &widgets(json!({"type": "object", "properties": {"options": node}})));
        sandbox.run(&["import", "crd.json", "--out", "api"]).exits(0);
        let source = sandbox.read("api/widget.rs");
        assert_eq!(source.contains("#[allow(clippy::duplicated_attributes)]"), repeats, "{source}");
    }
}

#[test]
fn a_crate_comes_with_the_way_to_build_it_from_a_checkout() {
    with_fixtures()
        .run(&["import", "workshop.yaml", "--out", "pottery", "--crate"])
        .exits(0)
        .tells("[patch.crates-io]");
}
