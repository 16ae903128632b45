//! Every rule id that a command prints. `explain`, the settings, SARIF and `docs/rules.md` all read it.
//!
//! A rule and its texts are declared beside the code that finds it.

use crdsmith_diff::{Rule, Verdict};
use crdsmith_model::prose::{closest, code};
use crdsmith_model::{Error, Level};
use crdsmith_server::{check, lint, validate};

pub struct Entry {
    pub id: &'static str,
    pub command: Command,
    pub weight: Weight,
    /// One line.
    pub title: &'static str,
    /// What happens to users, where the title does not say.
    pub effect: Option<&'static str>,
    pub ratcheting: Option<&'static str>,
    pub remedy: &'static str,
}

/// The command that prints a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Diff,
    Check,
    Validate,
    Lint,
}

/// How bad a rule's findings usually are.
#[derive(Clone, Copy)]
pub enum Weight {
    Change { upgrade: Verdict, rollback: Verdict, is_softenable: bool },
    Problem(Level),
}

impl Command {
    pub const ALL: [Self; 4] = [Self::Diff, Self::Check, Self::Validate, Self::Lint];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Diff => "diff",
            Self::Check => "check",
            Self::Validate => "validate",
            Self::Lint => "lint",
        }
    }
}

/// In the order of [`Command::ALL`].
pub fn entries() -> impl Iterator<Item = Entry> {
    let change = |rule: &Rule| {
        let (upgrade, rollback) = rule.usual_verdicts();
        Entry {
            id: rule.id(),
            command: Command::Diff,
            weight: Weight::Change { upgrade, rollback, is_softenable: rule.is_softenable() },
            title: rule.title(),
            effect: Some(rule.effect()),
            ratcheting: rule.ratcheting(),
            remedy: rule.remedy(),
        }
    };
    let of_crd = |rule: &check::Rule| problem(Command::Check, rule.id(), rule.level(), rule.summary(), rule.remedy());
    let of_resource =
        |rule: &validate::Rule| problem(Command::Validate, rule.id(), rule.level(), rule.summary(), rule.remedy());
    let of_lint = |rule: &lint::Rule| {
        // A lint that is on fails the command.
        let level = if rule.level() == Level::Note { Level::Note } else { Level::Error };
        problem(Command::Lint, rule.id(), level, rule.summary(), rule.remedy())
    };
    Rule::ALL
        .iter()
        .map(change)
        .chain(check::Rule::ALL.iter().map(of_crd))
        .chain(validate::Rule::ALL.iter().map(of_resource))
        .chain(lint::Rule::ALL.iter().map(of_lint))
}

fn problem(command: Command, id: &'static str, level: Level, title: &'static str, remedy: &'static str) -> Entry {
    Entry { id, command, weight: Weight::Problem(level), title, effect: None, ratcheting: None, remedy }
}

/// Two commands may have a rule of one id.
pub fn find(id: &str) -> impl Iterator<Item = Entry> {
    entries().filter(move |entry| entry.id == id)
}

/// The error for an id that none of `commands` has.
pub fn unknown(id: &str, commands: &[Command]) -> Error {
    if let Some(entry) = find(id).next() {
        return Error::new(format!(
            "{} is a rule of `crdsmith {}`, which has no settings",
            code(id),
            entry.command.as_str()
        ))
        .remedy("remove it; `crdsmith explain` lists the rules of each command");
    }
    let guess = closest(id, entries().filter(|entry| commands.contains(&entry.command)).map(|entry| entry.id));
    let guess = guess.map(|guess| format!("did you mean `{guess}`? ")).unwrap_or_default();
    Error::new(format!("there is no rule {}", code(id))).remedy(format!("{guess}`crdsmith explain` lists the rules"))
}

/// `docs/rules.md`.
pub fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let (mut table, mut sections) = (Command::Diff, String::new());
    for Entry { id, command, weight, title, effect, ratcheting, remedy } in entries() {
        if std::mem::replace(&mut table, command) != command {
            let heading = format!("\n## Rules of `{}`\n\n", command.as_str());
            page += &(heading + "| Rule | Level | Meaning | What to do |\n|---|---|---|---|\n");
        }
        match weight {
            Weight::Problem(level) => page += &format!("| `{id}` | {} | {title} | {remedy} |\n", level.as_str()),
            Weight::Change { upgrade, rollback, .. } => {
                page += &format!("| [`{id}`](#{id}) | {title} | {upgrade} | {rollback} |\n");
                let effect = [effect, ratcheting].into_iter().flatten().collect::<Vec<_>>().join(" ");
                sections += &format!("\n### {id}\n\n{effect}\n\n**What to do.** {remedy}\n");
            }
        }
    }
    page + "\n## Each kind of change\n" + &sections
}

const INTRODUCTION: &str = "\
# Rules

A rule is one kind of thing that a command reports, and its id never changes. `crdsmith explain RULE` prints one entry,
and `crdsmith explain --markdown` writes this page.

## Rules of `diff`

The verdicts are the usual ones. A node's keywords are judged together, so a field that becomes required and has a
default is safe, and a change that cannot be decided is risky.
`fixtures/rules` has an example of each rule.

| Rule | Change | Upgrade | Rollback |
|---|---|---|---|
";
