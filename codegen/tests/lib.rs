//! The sample types that the tests and the conformance suites share.

pub mod shapes;
pub mod versioned;

/// Compiles and runs the examples of these pages.
#[cfg(doctest)]
#[doc = concat!(
    include_str!("../../README.md"),
    include_str!("../../docs/markers.md"),
    include_str!("../../docs/types.md"),
    include_str!("../../docs/channels.md"),
    include_str!("../../docs/kube.md"),
    include_str!("../../docs/releases.md"),
    include_str!("../../docs/library.md"),
    include_str!("../../docs/conversion-reference.md"),
)]
struct Pages;
