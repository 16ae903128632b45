//! More CRDs than stay open, in files that are parsed in pieces.

use super::CLEAN;
use crate::support::{Run, Sandbox};

const KINDS: usize = 50;

/// Has 10,000 values and 140 KB, so that all kinds pass every budget.
fn crd(number: usize, size: &str) -> String {
    let (text, words) = ("Filler. ".repeat(10_000), Vec::from_iter((0..10_000).map(|word| format!("w{word}"))));
    let filler = format!("\n          word: {{type: string, description: {text}, enum: [{}]}}", words.join(","));
    let crd =
        CLEAN.replace("idgets", &format!("idget{number}s")).replace("kind: Widget", &format!("kind: Widget{number}"));
    format!("---\n{}", crd.replace("{type: integer}", &format!("{{type: integer{size}}}{filler}")))
}

#[test]
fn every_crd_is_judged_and_keeps_its_lines() {
    let sandbox = Sandbox::new();
    let widget =
        |kind| format!("---\napiVersion: example.com/v1\nkind: Widget{kind}\nmetadata: {{name: a}}\nsize: 9\n");
    let new: String = (0..KINDS).map(|kind| crd(kind, ", maximum: 5")).collect();
    (0..KINDS).for_each(|kind| _ = sandbox.write(&format!("old/{kind}.yaml"), crd(kind, "")));
    sandbox.write("new.yaml", &new).write("ours.yaml", (0..KINDS).map(widget).collect::<String>());

    let report = sandbox.run(&["diff", "old", "new.yaml", "--resources=ours.yaml", "--format=json"]).exits(1).json();
    let places = report["changes"].as_array().unwrap().iter().flat_map(|change| change["places"].as_array().unwrap());
    let mut lines = Vec::from_iter(places.map(|place| place["line"].as_u64().unwrap()));
    lines.sort();
    let expected = (1..).zip(new.lines()).filter(|(_, line)| line.contains("maximum")).map(|(number, _)| number);
    assert_eq!(lines, Vec::from_iter(expected));
    assert_eq!(report["changes"][0]["replay"]["refused"]["count"], KINDS, "{}", report["changes"][0]["replay"]);

    let refusals = sandbox.run(&["validate", "--crds=new.yaml", "ours.yaml"]).exits(1).stdout;
    assert_eq!(refusals.matches("at most 5").count(), KINDS, "{refusals}");
}

#[test]
fn a_large_commit_waits_in_a_temporary_file() {
    let sandbox = Sandbox::new();
    let comments = format!("# {}\n", "x".repeat(1000)).repeat(3000);
    (0..3).for_each(|kind| _ = sandbox.write(&format!("crds/{kind}.yaml"), crd(kind, "") + &comments));
    sandbox.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "First"]);
    sandbox.write("crds/2.yaml", crd(2, ", maximum: 5"));
    sandbox.run(&["diff", "git:HEAD:crds", "crds"]).exits(1).prints("1 change in 1 of 3 CRDs");

    let without_room = |source| sandbox.command(&["check", source]).env("TMPDIR", sandbox.path("absent")).output();
    Run::from(without_room("git:HEAD:crds").unwrap()).exits(2).tells("set TMPDIR");
    Run::from(without_room("git:HEAD:crds/0.yaml").unwrap()).exits(0);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("a.yaml")).unwrap().set_len((512 << 20) + 1).unwrap();
    sandbox.run(&["check", "a.yaml"]).exits(2).tells("limit of 512 MiB");
}
