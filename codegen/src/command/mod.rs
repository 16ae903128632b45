//! The commands that the `crdsmith` binary and the tasks share: arguments in, printed text out.

mod console;
pub mod diff;
pub mod docs;
pub mod explain;
pub mod files;
mod progress;
pub mod target;

pub use console::{Console, Outcome};
