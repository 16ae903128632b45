//! `crdsmith check`.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use crdsmith::__cli::{Console, Outcome};
use crdsmith_model::prose::{count, printable};
use crdsmith_model::{Diagnostic, Result};
use crdsmith_review::catalog::Command;
use crdsmith_review::source::{self, Source};
use crdsmith_review::{ci, inert};
use crdsmith_server::check::{self, Rule};
use serde_json::{Value, json};

const EXAMPLES: &str = "\
Examples:
  crdsmith check config/crd
  helm template --include-crds ./chart | crdsmith check -
  crdsmith check config/crd --format github

Exit status: 0 the server would accept every CRD, 1 it would refuse one, 2 could not run.";

/// The text format lists this many places of one problem.
const MOST_PLACES: usize = 10;

/// Say whether kube-apiserver 1.34 would accept CRDs, without a cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, a folder, `-`, git:REF:PATH or cluster:[CONTEXT]
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<Source>,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
}

impl Args {
    /// Runs the command.
    pub fn run(self, console: &mut Console) -> Result<Outcome> {
        let mut notes = Vec::new();
        let crds = source::crds(&self.sources, &mut notes);
        notes.iter().for_each(|note| console.note(&note.to_string()));
        let crds = crds?;
        let by_crd: Vec<_> = crdsmith_model::parallel::map(&crds, check::check);
        let refused = by_crd.iter().filter(|problems| problems.iter().any(Diagnostic::is_error)).count();
        let (checked, problems) = (by_crd.len(), [by_crd.concat(), check::name_clashes(&crds)].concat());

        console.print(&match self.format {
            Format::Text => text(&problems, console.is_coloured()) + &summary(checked, refused, &problems),
            Format::Json => {
                let problems: Vec<_> = problems.iter().map(to_json).collect();
                inert::json(&format!("{:#}\n", json!({"checked": checked, "refused": refused, "problems": problems})))
            }
            Format::Github => ci::github(&problems) + &summary(checked, refused, &problems),
            Format::Sarif => ci::sarif(&problems, Command::Check),
        });
        Ok(if refused == 0 { Outcome::Passed } else { Outcome::Findings })
    }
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
    let text: String = groups.iter().map(|group| paragraph(group, coloured)).collect();
    // CI runners take this for the start of a command, wherever in a line it stands.
    text.replace("##[", "##\\[")
}

fn paragraph(group: &[&Diagnostic], coloured: bool) -> String {
    let Some(first) = group.first() else { return String::new() };
    let colour = if first.is_error() { AnsiColor::Red } else { AnsiColor::Yellow };
    let style = if coloured { Style::new().bold().fg_color(Some(colour.into())) } else { Style::new() };
    let mut text =
        format!("{style}{}[{}]{style:#}: {}\n", first.level.as_str(), first.rule.unwrap_or_default(), first.message);
    for problem in group.iter().take(MOST_PLACES) {
        text += &format!("  --> {}: {}\n", printable(&problem.origin.to_string()), problem.subject);
    }
    if group.len() > MOST_PLACES {
        text += &format!("  --> and {}; `--format json` lists all\n", count(group.len() - MOST_PLACES, "more place"));
    }
    if let Some(remedy) = &first.remedy {
        text += &format!("  help: {remedy}\n");
    }
    text + "\n"
}

fn summary(checked: usize, refused: usize, problems: &[Diagnostic]) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let is_complete = problems.iter().all(|problem| problem.rule != Some(Rule::Unchecked.id()));
    let verdict = match refused {
        0 if !is_complete => format!("accept what could be checked of {}", count(checked, "CRD")),
        0 => format!("accept {}", count(checked, "CRD")),
        _ => format!("refuse {refused} of {}", count(checked, "CRD")),
    };
    format!(
        "Kubernetes 1.34 would {verdict}: {}, {}.\n",
        count(errors, "error"),
        count(problems.len() - errors, "warning")
    )
}

fn to_json(problem: &Diagnostic) -> Value {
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
