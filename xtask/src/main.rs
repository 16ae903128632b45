//! The tasks of this repository.

mod conformance;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Task {
    Conformance(conformance::Args),
}

fn main() -> ExitCode {
    let Task::Conformance(args) = Task::parse();
    args.run()
}
