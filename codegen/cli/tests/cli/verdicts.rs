//! The cases of `fixtures/verdicts`. Each `expect.json` says what is right, and lists commands with what they give.
//! The `rehearsal-verdicts` suite asks a server about the same cases.

use std::fs;

use crdsmith_fixtures::{fixture, read};
use serde_json::Value;

use crate::support::{Run, Sandbox};

#[test]
fn every_case_gives_what_is_expected() {
    let folders: Vec<_> = fs::read_dir(fixture("verdicts")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let faults = crdsmith_model::parallel::map(&folders, |folder| {
        let sandbox = Sandbox::new();
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            sandbox.write(file.file_name().to_str().unwrap(), read(file.path()));
        }
        let expected: Value = serde_json::from_str(&sandbox.read("expect.json")).unwrap();
        let faults = items(&expected["checks"]).iter().filter_map(|check| fault(&sandbox, check));
        faults.map(|fault| format!("{}: {fault}", folder.file_name().unwrap().display())).collect::<Vec<_>>()
    });
    assert!(!folders.is_empty());
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
}

fn fault(sandbox: &Sandbox, check: &Value) -> Option<String> {
    let command = check["run"].as_str().unwrap();
    let format: &[_] = if check["verdict"].is_null() { &[] } else { &["--format", "json"] };
    let run = sandbox.run(&Vec::from_iter(command.split(' ').skip(1).chain(format.iter().copied())));
    let Run { status, stdout, stderr } = &run;
    let output = Vec::from_iter(stdout.split_whitespace().chain(stderr.split_whitespace())).join(" ");
    let says = |words: &Value| output.contains(words.as_str().unwrap());
    let is_right = check["exit"].as_array().map_or(*status < 2, |allowed| allowed.contains(&(*status).into()))
        && check["verdict"].as_array().is_none_or(|allowed| allowed.contains(&run.json()["verdict"]))
        && items(&check["says"]).iter().all(says)
        && !items(&check["omits"]).iter().any(says);
    (!is_right).then(|| format!("{check} ends with {status} and prints: {output:.600}"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
