//! The commands that the `crdsmith` binary and the tasks share: arguments in, printed text out.

pub mod check;
mod console;
#[cfg(feature = "cli")]
pub mod convert;
pub mod diff;
pub mod docs;
pub mod explain;
mod files;
#[cfg(feature = "cli")]
pub mod import;
pub mod validate;

pub use console::{Console, Outcome};
