//! The tasks of this repository: the library's own for `schemas/`, and those that test and measure crdsmith.

mod bench;
mod conformance;
mod operator;
pub mod shared;
mod upstream;

use std::ffi::OsString;
use std::process::ExitCode;

use crdsmith::tasks::Tasks;
use crdsmith_schemas::{argo_cd, cluster_api, karmada, olm};

fn main() -> ExitCode {
    Tasks::new("schemas/crds")
        .project(argo_cd::project())
        .project(cluster_api::project())
        .project(karmada::project())
        .project(olm::project())
        .gate_config("schemas/gate.yaml")
        .command("conformance", "Compare crdsmith with a real kube-apiserver", |args| {
            parse::<conformance::Args>(args).run()
        })
        .command("bench", "Time whole commands and their peak memory", |args| parse::<bench::Args>(args).run())
        .run()
}

/// Parses a subcommand's arguments, of which its name is the first, or exits.
fn parse<A: clap::Args>(args: Vec<OsString>) -> A {
    let name = args.first().map(|name| format!("cargo xtask {}", name.display())).unwrap_or_default();
    let matches = A::augment_args(clap::Command::new("xtask").bin_name(name)).get_matches_from(args);
    A::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}
