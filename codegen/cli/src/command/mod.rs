//! The commands that only the binary has.

pub mod check;
pub mod convert;
pub mod import;
pub mod lint;
mod problems;
pub mod validate;
