//! Decides whether a diff passes, by the settings of `crdsmith.yaml`.
//!
//! A verdict is a fact about the CRDs, and no setting changes it. The gate only decides what fails.

mod accept;
mod config;
mod decide;
mod decode;
mod deprecation;
mod edit;
mod file;
mod lints;
mod path_pattern;
mod released;
mod waiver;

pub use config::{Config, Threshold};
pub use decide::{Decision, Relief, Ruling};
pub use lints::Linted;
pub(crate) use released::Released;
pub use waiver::Waiver;
