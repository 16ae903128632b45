//! Runs real resources through both sides of a diff.

mod result;

pub(crate) use result::{Affected, Gap, Group, Impact, Replay, Resource};
