//! Prints the problems that `check` and `lint` find in CRDs.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use crdsmith_model::Diagnostic;
use crdsmith_model::prose::{count, printable};
use crdsmith_review::catalog::Command;
use crdsmith_review::{ci, inert};
use serde_json::{Value, json};

/// The text format lists this many places of one problem.
const MOST_PLACES: usize = 10;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
}

impl Format {
    /// `summary` is for people, and `fields` are the command's own in JSON.
    pub fn render(
        self,
        command: Command,
        problems: &[Diagnostic],
        summary: &str,
        mut fields: Value,
        coloured: bool,
    ) -> String {
        // CI runners take this for the start of a command, wherever in a line it stands.
        let defuse = |text: &str| text.replace("##[", "##\\[");
        match self {
            Self::Text => defuse(&(text(problems, coloured) + summary)),
            Self::Json => {
                fields["problems"] = problems.iter().map(to_json).collect();
                inert::json(&format!("{fields:#}\n"))
            }
            Self::Github => ci::github(problems) + &defuse(summary),
            Self::Sarif => ci::sarif(problems, command),
        }
    }
}

pub(super) fn totals(problems: &[Diagnostic]) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    format!("{}, {}", count(errors, "error"), count(problems.len() - errors, "warning"))
}

/// A mistake that is repeated at many places is said once.
fn text(problems: &[Diagnostic], coloured: bool) -> String {
    let (mut groups, mut indexes) = (Vec::<Vec<&Diagnostic>>::new(), HashMap::new());
    for problem in problems {
        let index = *indexes.entry((problem.rule, &problem.message, &problem.remedy)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(problem),
            None => groups.push(vec![problem]),
        }
    }
    // Errors come last, where the eye is when the command ends.
    groups.sort_by_key(|group| group.first().map(|problem| problem.level));
    groups.iter().map(|group| paragraph(group, coloured)).collect()
}

fn paragraph(group: &[&Diagnostic], coloured: bool) -> String {
    let Some(first) = group.first() else { return String::new() };
    let colour = if first.is_error() { AnsiColor::Red } else { AnsiColor::Yellow };
    let style = if coloured { Style::new().bold().fg_color(Some(colour.into())) } else { Style::new() };
    let mut text =
        format!("{style}{}[{}]{style:#}: {}\n", first.level.as_str(), first.rule.unwrap_or_default(), first.message);
    for problem in group.iter().take(MOST_PLACES) {
        let place = format!("{}: {}", printable(&problem.origin.to_string()), problem.subject);
        text += &format!("  --> {}\n", place.trim_end_matches(": "));
    }
    if group.len() > MOST_PLACES {
        text += &format!("  --> and {}; `--format json` lists all\n", count(group.len() - MOST_PLACES, "more place"));
    }
    if let Some(remedy) = &first.remedy {
        text += &format!("  help: {remedy}\n");
    }
    text + "\n"
}

pub(super) fn to_json(problem: &Diagnostic) -> Value {
    json!({
        "rule": problem.rule,
        "severity": problem.level.as_str(),
        "object": problem.subject.object,
        "version": problem.subject.version,
        "path": problem.subject.path.as_ref().map(ToString::to_string),
        "field": problem.subject.field,
        "message": problem.message,
        "help": problem.remedy,
        "file": problem.origin.file(),
        "line": problem.origin.line(),
    })
}
