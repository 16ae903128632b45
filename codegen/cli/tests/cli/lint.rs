//! `crdsmith lint`, run as a user runs it.

use crdsmith_fixtures::read;

use crate::support::Sandbox;

fn untidy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("untidy.yaml", read("check/untidy.yaml"));
    sandbox
}

fn findings(sandbox: &Sandbox, flags: &[&str], status: i32) -> Vec<String> {
    let report = sandbox.run(&[&["lint", "untidy.yaml", "--format", "json"], flags].concat()).exits(status).json();
    let problems = report["problems"].as_array().unwrap().iter();
    problems.map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["rule"].as_str().unwrap())).collect()
}

#[test]
fn the_text_is_what_the_manual_shows() {
    let run = untidy().run(&["lint", "untidy.yaml"]).exits(1);
    assert!(
        read("../docs/lint.md").contains(&format!("$ crdsmith lint untidy.yaml\n{}```", run.stdout)),
        "{}",
        run.stdout
    );
    let log = untidy().run(&["lint", "untidy.yaml", "--format", "sarif"]).exits(1).json();
    assert_eq!(log["runs"][0]["results"][0]["ruleId"], "removable-immutable");
}

#[test]
fn since_leaves_only_what_is_new() {
    let sandbox = untidy();
    sandbox.write("old.yaml", read("check/untidy.yaml").replace("^fast|slow$", "^(fast|slow)$"));
    assert_eq!(findings(&sandbox, &["--since", "old.yaml"], 1), ["error partly-anchored-pattern"]);
    assert_eq!(findings(&sandbox, &["--since", "untidy.yaml", "--unbounded"], 0), [""; 0]);
    assert!(findings(&sandbox, &["--unbounded"], 1).contains(&"error unbounded-string".to_owned()));
}

#[test]
fn the_gate_sets_levels_and_waives() {
    let sandbox = untidy();
    let waiver = "waivers:\n- {rule: removable-immutable, path: .spec.storageClass, reason: Checked elsewhere.}\n";
    let with = |settings: &str| sandbox.write("crdsmith.yaml", format!("{waiver}{settings}"));
    with("rules: {partly-anchored-pattern: risky}");
    assert_eq!(findings(&sandbox, &[], 0), ["warning partly-anchored-pattern"]);
    with("rules: {partly-anchored-pattern: risky}\nfail-on: risky");
    assert_eq!(findings(&sandbox, &[], 1), ["error partly-anchored-pattern"]);
    with("rules: {partly-anchored-pattern: safe}");
    assert_eq!(findings(&sandbox, &[], 0), [""; 0]);

    let diff = sandbox.run(&["diff", "untidy.yaml", "untidy.yaml"]).exits(0);
    assert!(!format!("{}{}", diff.stdout, diff.stderr).contains("matches nothing"));
    with("- {rule: field-case, reason: None is left.}");
    assert!(sandbox.run(&["lint", "untidy.yaml"]).exits(1).stderr.contains("matches nothing: rule `field-case`"));
}
