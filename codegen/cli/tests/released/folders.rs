//! The ledgers that `convert`, `docs` and `import` wrote are still honoured.

use crate::inputs;

#[test]
fn only_what_a_ledger_lists_is_removed() {
    for command in ["docs", "import"] {
        let (inputs, folder) = (inputs(), format!("written/{command}"));
        let has = |word| inputs.files().keys().any(|name| name.starts_with(&folder) && name.contains(word));
        inputs.write(&format!("{folder}/own.txt"), "The user's.\n");
        assert!(has("loom"), "{command}");
        inputs.run(0, &format!("{command} sound.yaml --out {folder}"));
        assert!(!has("loom") && has("spool") && has("own.txt"), "{command}");
    }
}

#[test]
fn convert_overwrites_what_its_ledger_lists_and_removes_nothing() {
    let inputs = inputs();
    inputs.run(0, "convert sound.yaml --to v1beta1 --out written/convert");
    let files = inputs.files();
    assert!(files["written/convert/spools.example.com.yaml"].contains("apiextensions.k8s.io/v1beta1"));
    assert!(files.contains_key("written/convert/looms.example.com.yaml"));
}

#[test]
fn import_leaves_an_edited_file_alone() {
    let (inputs, name) = (inputs(), "written/import/spool.rs");
    let edited = inputs.files()[name].clone() + "// Edited.\n";
    inputs.write(name, &edited);
    inputs.run(2, "import sound.yaml --out written/import");
    assert_eq!(inputs.files()[name], edited);
}
