//! `crdsmith diff`.

use super::{Console, Outcome};
use crate::error::{Error, Result};
use crate::model::Definition;

/// Say what changed between two sets of CRDs, and whether it breaks anything
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
}

/// The flags that `crdsmith diff` and the `diff` task share.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The gate's settings [default: the nearest crdsmith.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<std::path::PathBuf>,
}

/// OLD or NEW.
pub(crate) struct Side {
    label: String,
    crds: Vec<Definition>,
}

impl Side {
    /// A side that holds only CRDs. Reports call it `label`.
    pub fn new(label: impl Into<String>, crds: Vec<Definition>) -> Self {
        Self { label: label.into(), crds }
    }
}

impl Options {
    pub fn search_config_from(&mut self, _: &std::path::Path) {}

    /// Applies unless `--config` names another file.
    pub fn default_config(&mut self, file: &std::path::Path) {
        self.config.get_or_insert_with(|| file.to_owned());
    }

    /// Compares the sides, prints the report and applies the gate.
    pub fn run(&self, _old: Side, _new: Side, _: &mut Console) -> Result<Outcome> {
        Err(Error::new("this command is not built yet"))
    }
}

impl Args {
    /// Runs the command.
    pub fn run(self, _: &mut Console) -> Result<Outcome> {
        Err(Error::new("this command is not built yet"))
    }
}
