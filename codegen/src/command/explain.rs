//! `crdsmith explain`.

use crdsmith_diff::Rule;
use crdsmith_model::Result;
use crdsmith_review::gate::parse_rule;
use crdsmith_review::report::wrap;

use super::{Console, Outcome};

/// Say what a diff rule finds, and how to make such a change safely
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crdsmith explain\n  crdsmith explain field-removed")]
pub struct Args {
    /// The id of a rule, as reports give it [default: list all rules]
    rule: Option<String>,

    /// Print all rules as a Markdown page
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

impl Args {
    /// Runs the command.
    pub fn run(self, console: &mut Console) -> Result<Outcome> {
        let lines = match &self.rule {
            Some(id) => explanation(parse_rule(id)?),
            None if self.markdown => Rule::reference().lines().map(str::to_owned).collect(),
            None => listing(),
        };
        console.print(&(lines.join("\n") + "\n"));
        Ok(Outcome::Passed)
    }
}

fn listing() -> Vec<String> {
    let width = Rule::ALL.iter().map(|rule| rule.id().len()).max().unwrap_or(0) + 2;
    Rule::ALL.iter().flat_map(|rule| wrap(rule.title(), &format!("{:width$}", rule.id()), width)).collect()
}

fn explanation(rule: Rule) -> Vec<String> {
    let (upgrade, rollback) = rule.verdicts();
    let mut lines = wrap(rule.title(), &format!("{}: ", rule.id()), 2);
    lines.extend([wrap(upgrade, "  upgrade:  ", 12), wrap(rollback, "  rollback: ", 12)].concat());
    let paragraphs = [
        ("What happens", Some(rule.effect())),
        ("Ratcheting", rule.ratcheting()),
        ("What to do", Some(rule.remedy())),
        ("The gate", (!rule.is_softenable()).then_some("No setting or waiver softens this rule.")),
    ];
    for (heading, text) in paragraphs {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            lines.push(format!("\n{heading}"));
            lines.extend(wrap(text, "  ", 2));
        }
    }
    lines
}
