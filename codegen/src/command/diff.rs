//! `crdsmith diff`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

/// Not built yet.
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    /// Runs the command.
    pub fn run(self, _: &mut Console) -> Result<Outcome> {
        Err(Error::new("this command is not built yet"))
    }
}
