//! Runs git and kubectl, never through a shell.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;

use crdsmith_model::{Error, Result};

/// What the program printed or, if it failed, what it complained of.
pub(super) type Answer = Result<Vec<u8>, String>;

/// Fails only if the program cannot be started.
pub(super) fn run(program: &str, arguments: &[&str], input: &[u8]) -> Result<Answer> {
    let cannot_run = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(format!("`{program}` was not found")).remedy(format!("install {program} and put it on the PATH"))
        }
        _ => Error::new(format!("cannot run `{program}`: {error}")).remedy(format!("check that `{program}` runs")),
    };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // Written aside, or both pipes could fill. A program that stops reading says why itself.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(cannot_run)?;
    if output.status.success() {
        return Ok(Ok(output.stdout));
    }
    Ok(Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
}
