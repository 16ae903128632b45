//! The commit that a REF names.

use std::process::Command;

use crdsmith_model::prose::code;
use crdsmith_model::{Error, Result};

use super::{failed, first_line, git, program};
use crate::source::ReleaseNumber;

const DEEPEN: &str = "this clone is shallow: run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, \
                      or check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab";

/// `A...B` is the merge base of the two, and either defaults to `HEAD`.
pub(super) fn commit(reference: &str) -> Result<String> {
    let Some((left, right)) = reference.split_once("...") else { return single(reference) };
    let [left, right] = [left, right].map(|side| single(if side.is_empty() { "HEAD" } else { side }));
    let base = program::run(Command::new("git").args(["merge-base", &left?, &right?]), &[])?;
    base.map(|base| first_line(&base)).map_err(|_| {
        lacking(
            format!("{} has no merge base here", code(reference)),
            "name a ref that shares history with this branch",
        )
    })
}

/// Of the tags that match, the one with the highest number. Pre-releases do not count.
pub(in crate::source) fn newest_tag(pattern: &str) -> Result<Option<String>> {
    let listing = git(&["tag", "--list", "--no-column", "--", pattern])?;
    let before_number = pattern.split(['*', '?', '[']).next().unwrap_or_default();
    let before_number = before_number.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let numbered = |tag: &str| {
        let number = ReleaseNumber::parse(tag.strip_prefix(before_number)?)?;
        number.is_final.then(|| (number, tag.to_owned()))
    };
    Ok(String::from_utf8_lossy(&listing).lines().filter_map(numbered).max().map(|(_, tag)| tag))
}

fn single(reference: &str) -> Result<String> {
    let unknown = |what: &str| {
        let remedy = "check the name against `git branch --all` and `git tag`, or run `git fetch` first";
        lacking(format!("git knows no {what} {}", code(reference)), remedy)
    };
    let name = if reference.contains('*') {
        format!("refs/tags/{}^{{commit}}", newest_tag(reference)?.ok_or_else(|| unknown("release tag like"))?)
    } else {
        format!("{reference}^{{commit}}")
    };
    match program::run(Command::new("git").args(["rev-parse", "--verify", "--quiet", "--end-of-options", &name]), &[])?
    {
        Ok(id) => Ok(first_line(&id)),
        Err(complaint) if !complaint.is_empty() => Err(failed(&complaint)),
        Err(_) => Err(unknown("commit")),
    }
}

fn lacking(cause: String, remedy: &str) -> Error {
    let is_shallow = git(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| first_line(&answer) == "true");
    Error::new(cause).remedy(if is_shallow { DEEPEN } else { remedy })
}
