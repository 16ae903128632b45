//! The review of an upgrade: reading both sides, replaying resources, the gate and the reports.
//!
//! This is a layer of `crdsmith`, which has the stable API. What is public here may change in any release.

pub mod ci;
pub mod gate;
pub mod inert;
pub mod other_kinds;
pub mod replay;
pub mod report;
pub mod source;
