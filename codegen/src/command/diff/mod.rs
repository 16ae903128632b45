//! `crdsmith diff`.

mod side;
mod warnings;

use std::mem;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use crdsmith_diff::{Diff, Verdict};
use crdsmith_model::Result;
use crdsmith_model::prose::count;
use crdsmith_review::gate::{Config, Threshold};
use crdsmith_review::other_kinds;
use crdsmith_review::replay::{self, Replay};
use crdsmith_review::report::{self, Length, Review, Tone};
use crdsmith_review::source::Source;
pub use side::Side;

use super::{Console, Outcome};

const HELP: &str = "\
A source is a file, a folder, a pipe, `-`, git:REF:PATH, git:REF...:PATH (the merge base with REF)
or cluster:[CONTEXT].

Examples:
  crdsmith diff git:origin/main...:config/crd config/crd
  crdsmith diff v2.12/install.yaml v2.13/install.yaml --format markdown
  crdsmith diff cluster: config/crd --resources cluster:

Settings, all optional, in crdsmith.yaml:
  fail-on: breaking
  rules:
    field-removed: risky    # the level that the gate gives a rule
  alpha:
    fail-on: never          # a softer threshold for alpha versions
  replay:
    unaffected: pass        # accept what affects none of --resources
  waivers:
  - rule: field-removed     # crd, version and path narrow a waiver
    crd: widgets.example.com
    version: v1
    path: .spec.**.legacy
    reason: Never implemented.

Exit status: 0 passed, 1 a change fails the gate, 2 could not run.";

/// Say what changed between two sets of CRDs, and whether it breaks anything
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The release that is in use
    old: Source,
    /// The release that replaces it
    new: Source,
    #[command(flatten)]
    options: Options,
}

// The flags that `crdsmith diff` and the `diff` task share. A doc comment would replace their help.
#[derive(clap::Args)]
pub struct Options {
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The mildest verdict that fails [default: from the settings, or breaking]
    #[arg(long, value_name = "VERDICT", value_parser = one_of(&Threshold::ALL, Threshold::as_str))]
    fail_on: Option<Threshold>,
    /// Real resources to run through both releases; can be repeated
    #[arg(long, value_name = "SOURCE")]
    resources: Vec<Source>,
    /// The namespace of objects that name none
    #[arg(long, value_name = "NS")]
    namespace: Option<String>,
    /// The gate's settings [default: the nearest crdsmith.yaml in the repository]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// In text, show every change, place, witness and waiver
    #[arg(long, short)]
    verbose: bool,
    /// Where the search for the settings starts. Empty is the current folder.
    #[arg(skip)]
    folder: PathBuf,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
    Html,
    Dyff,
    Github,
    Sarif,
}

impl Args {
    /// Runs the command.
    pub fn run(self, console: &mut Console) -> Result<Outcome> {
        side::refuse_second_stdin([&self.old, &self.new].into_iter().chain(&self.options.resources))?;
        let (old, new) = Side::read_both(&self.old, &self.new, self.options.format)?;
        self.options.run(old, new, console)
    }
}

impl Options {
    pub fn search_config_from(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
    }

    /// Applies unless `--config` names another file.
    pub fn default_config(&mut self, file: &Path) {
        self.config.get_or_insert_with(|| file.to_owned());
    }

    /// Compares the sides, prints the report and applies the gate.
    pub fn run(&self, mut old: Side, mut new: Side, console: &mut Console) -> Result<Outcome> {
        let config = self.config(&old)?;
        old.manifests.notes.iter().chain(&new.manifests.notes).for_each(|note| console.note(&note.to_string()));
        let diff = crdsmith_diff::diff(&old.manifests.crds, &new.manifests.crds);
        let replay = self.replay(&diff, &old, &new, console)?;
        let decision = config.decide(&diff, &old.manifests.crds, replay.as_ref());

        let mut warnings = warnings::gather(&diff, &old, &new, &decision, self.format, console);
        if let Some(warning) = replay.as_ref().and_then(|replay| warnings::of_replay(replay, &diff, &self.resources)) {
            console.warn(&warning);
            warnings.push(warning);
        }

        let [old_objects, new_objects] = [&mut old, &mut new].map(|side| match self.format {
            Format::Dyff => side.take_documents(),
            _ => mem::take(&mut side.manifests.others),
        });
        let pairs = other_kinds::pair(old_objects, new_objects, self.namespace.as_deref());
        let review = |objects| Review {
            sides: [&old.label, &new.label],
            diff: &diff,
            decision: &decision,
            replay: replay.as_ref(),
            objects,
            warnings: &warnings,
        };
        let length = if self.verbose { Length::Full } else { Length::Brief };
        let paint = if console.is_coloured() { coloured } else { |_, text: &str| text.to_owned() };
        console.print(&match self.format {
            Format::Text => report::text(&review(&other_kinds::summarize(pairs)), length, paint),
            Format::Markdown => report::markdown(&review(&other_kinds::summarize(pairs))),
            Format::Json => report::json(&review(&other_kinds::summarize(pairs))),
            Format::Html => report::html(&review(&other_kinds::summarize(pairs))),
            Format::Dyff => report::dyff(&pairs),
            Format::Github => report::github(&review(&[])),
            Format::Sarif => report::sarif(&review(&[])),
        });

        let outcome = if decision.failing() > 0 { Outcome::Findings } else { Outcome::Passed };
        // The process is about to end, and freeing every node would only delay that.
        mem::forget((old, new));
        Ok(outcome)
    }

    fn config(&self, old: &Side) -> Result<Config> {
        let mut config = Config::load(self.config.as_deref(), &self.folder)?;
        config.fail_on = self.fail_on.unwrap_or(config.fail_on);
        if old.is_absent {
            // Adding the first CRDs is no change to an API.
            config.fail_on = config.fail_on.min(Threshold::Risky);
        }
        Ok(config)
    }

    fn replay(&self, diff: &Diff, old: &Side, new: &Side, console: &mut Console) -> Result<Option<Replay>> {
        if self.resources.is_empty() {
            return Ok(None);
        }
        let mut notes = Vec::new();
        let mut progress = |read| console.progress(&format!("replaying: {} read", count(read, "object")));
        let replay =
            replay::run(diff, &old.manifests.crds, &new.manifests.crds, &self.resources, &mut notes, &mut progress);
        notes.iter().for_each(|note| console.note(&note.to_string()));
        replay.map(Some)
    }
}

/// Parses a value of a lower layer, which knows nothing of clap.
fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().copied().map(name))
        .try_map(move |word| values.iter().copied().find(|&value| name(value) == word).ok_or("no such value"))
}

fn coloured(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Verdict(Verdict::Breaking) => AnsiColor::Red.on_default().bold(),
        Tone::Verdict(Verdict::Risky) => AnsiColor::Yellow.on_default().bold(),
        Tone::Verdict(Verdict::Safe) => AnsiColor::Green.on_default().bold(),
        Tone::Strong => Style::new().bold(),
        Tone::Faint => Style::new().dimmed(),
    };
    format!("{style}{text}{style:#}")
}
