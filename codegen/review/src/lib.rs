//! The review of an upgrade: reading both sides, replaying resources, the gate and the reports.
//!
//! This is a layer of `crdsmith`, which has the stable API. What is public here may change in any release.

pub mod catalog;
pub mod ci;
pub mod gate;
mod helm;
pub mod inert;
mod other_kinds;
mod replay;
pub mod report;
mod review;
mod side;
pub mod source;
mod warnings;

pub use review::{Format, Review, Reviewed};
