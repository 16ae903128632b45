//! The generators and comparisons that the suites share with the tests. Each lives beside its tests.

#[path = "../../codegen/cli/tests/cli/import/differences.rs"]
pub mod differences;
#[path = "../../codegen/diff/tests/diff/edits/mod.rs"]
pub mod edits;
#[path = "../../codegen/server/tests/server/recorded/mod.rs"]
pub mod recorded;
