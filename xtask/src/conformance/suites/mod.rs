//! The suites, in the order in which they run.

mod check;

use super::Suite;

#[rustfmt::skip]
pub(super) const SUITES: &[Suite] = &[
    Suite::new("check-cases", check::cases),
    Suite::new("check-mutations", check::mutations),
    Suite::new("check-sizes", check::sizes),
    Suite::with_upstream("check-published", check::published),
];
