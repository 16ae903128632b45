//! `crdsmith explain`.

use crdsmith_fixtures::read;

use crate::support::Sandbox;

#[test]
fn the_reference_is_current() {
    let reference = Sandbox::new().run(&["explain", "--markdown"]).exits(0).stdout;
    assert!(
        read("../docs/rules.md") == reference,
        "run `cargo run -p crdsmith-cli -- explain --markdown > docs/rules.md`"
    );
}
