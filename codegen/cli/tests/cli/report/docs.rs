//! The examples in the docs and in `--help`.

use std::fs;

use crdsmith_fixtures::fixture;

use super::{diff, releases};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(fixture("../docs").join(page)).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    let blocks: Vec<_> = blocks.map(|block| block.trim_start_matches('\n').to_owned()).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn the_settings_in_the_docs_and_the_help_load() {
    let sandbox = releases();
    let help = sandbox.run(&["diff", "--help"]).exits(0).stdout;
    let in_help = help.split_once("in crdsmith.yaml:\n").unwrap().1.split("\n\n").next().unwrap();
    for settings in blocks("gate.md", "yaml").into_iter().chain([in_help.to_owned()]) {
        diff(sandbox.write("crdsmith.yaml", settings), &["--fail-on=never"]).exits(0);
    }
}

#[test]
fn the_excerpts_in_the_docs_are_what_the_command_prints() {
    let printed = diff(&releases(), &["--resources=resources.yaml"]).stdout;
    for excerpt in blocks("diff.md", "text").iter().flat_map(|block| block.split("\n\n")) {
        assert!(printed.contains(excerpt), "{excerpt}\n\nis not in:\n\n{printed}");
    }
}
