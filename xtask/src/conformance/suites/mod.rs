//! The suites, in the order in which they run.

mod check;

use super::Suite;

#[rustfmt::skip]
pub(super) const SUITES: &[Suite] = &[
    Suite::new("check-cases", check::cases),
];
