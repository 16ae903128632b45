//! Annotations name files that CI can find.

use super::{CLEAN, broken, commit, run_in};
use crate::support::Sandbox;

#[test]
fn paths_count_from_the_top_and_name_a_file_that_exists() {
    let sandbox = Sandbox::new();
    commit(sandbox.write("config/crd/a.yaml", CLEAN).write("config/crd/b.yaml", CLEAN.replace("idget", "rench")));
    let annotations = || run_in(&sandbox, "config", &["diff", "git:HEAD:crd", "../config/crd", "--format=github"]);
    sandbox.write("config/crd/a.yaml", broken());
    annotations().prints("::error file=config/crd/a.yaml,line=23,");
    sandbox.git(&["rm", "-f", "config/crd/a.yaml"]);
    annotations().prints("::error file=config/crd/b.yaml,title=");
}

#[test]
fn a_fingerprint_outlasts_a_move_of_its_line() {
    let sandbox = Sandbox::new();
    let fingerprint = |new: String| {
        let run = sandbox.write("old.yaml", CLEAN).write("new.yaml", new).run(&[
            "diff",
            "old.yaml",
            "new.yaml",
            "--format=sarif",
        ]);
        run.json()["runs"][0]["results"][0]["partialFingerprints"]["crdsmith/v1"].as_str().unwrap().to_owned()
    };
    assert_eq!(fingerprint(broken()), fingerprint(format!("# Moved.\n{}", broken())));
    assert_ne!(fingerprint(broken()), fingerprint(CLEAN.replace("integer", "boolean")));
}

#[test]
fn a_change_in_many_files_does_not_crowd_out_another() {
    let sandbox = Sandbox::new();
    for number in 0..12 {
        let crd = CLEAN.replace("idget", &format!("{number}idget"));
        let new =
            if number == 0 { crd.replace("integer}", "integer, minimum: 0}") } else { crd.replace("size:", "bulk:") };
        sandbox.write(&format!("old/{number}.yaml"), crd).write(&format!("new/{number}.yaml"), new);
    }
    let run = sandbox.run(&["diff", "old", "new", "--format=github"]);
    let mut shown = run.stdout.lines().filter(|line| line.starts_with("::error")).take(10);
    assert!(shown.any(|line| line.contains("minimum")), "{}", run.stdout);
}
