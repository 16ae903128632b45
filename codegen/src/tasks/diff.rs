//! `cargo xtask diff`: two releases of a project, or the gate.

use std::collections::BTreeMap;

use crdsmith_model::prose::code;
use crdsmith_model::{Definition, Error, Result, parallel};
use crdsmith_review::source::Source;

use super::drift;
use super::history::{CURRENT, History};
use super::release::{Release, Standing};
use super::workspace::{Workspace, only};
use crate::command::diff::Options;
use crate::command::{Console, Outcome};

const EXAMPLES: &str = "\
Examples:
  cargo xtask diff                      the gate: each project's last frozen release against today's types
  cargo xtask diff backups              the gate, for one project
  cargo xtask diff v1.0                 one release against today's types
  cargo xtask diff v1.0 v1.1 --format markdown
  cargo xtask diff backups/v1.0 v1.1    where two projects have a v1.0";

/// Say what changed between two releases, and whether it breaks anything
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// RELEASE, PROJECT/RELEASE or PROJECT [default: the last frozen release of every project]
    old: Option<String>,
    /// A release of the same project [default: today's types]
    new: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self, workspace: &Workspace, console: &mut Console) -> Result<Outcome> {
        let Self { old, new, mut options } = self;
        options.search_config_from(workspace.root());
        let (old, new) = match old.as_deref() {
            Some(old) if new.is_some() || workspace.history(old).is_err() => {
                named_sides(pair(workspace, old, new.as_deref().unwrap_or(CURRENT))?, console)?
            }
            project => {
                if let Some(file) = workspace.gate_config() {
                    options.default_config(&file);
                }
                gate_sides(&workspace.select(project)?, console)?
            }
        };
        options.run(old, new, console)
    }
}

/// One of the names may settle the project for both.
fn pair<'w>(workspace: &'w Workspace, old: &str, new: &str) -> Result<[&'w Release<'w>; 2]> {
    let (olds, news) = (workspace.candidates(old)?, workspace.candidates(new)?);
    let partner = |old: &Release| news.iter().copied().find(|new| new.project.name() == old.project.name());
    let pairs: Vec<_> = olds.into_iter().filter_map(|old| Some([old, partner(old)?])).collect();
    if pairs.is_empty() {
        return Err(Error::new(format!("{} and {} are releases of different projects", code(old), code(new)))
            .remedy("name two releases of one project, or compare their folders with `crdsmith diff`"));
    }
    only(pairs, old, |[old, _]| old.id())
}

fn named_sides(releases: [&Release; 2], console: &mut Console) -> Result<(Source, Source)> {
    let loaded = parallel::try_map(&releases, |release| {
        let crds = release.contents()?.crds;
        let has_drifted = release.standing == Standing::Frozen && !drift::find(release, &crds)?.is_empty();
        Ok((crds, has_drifted))
    })?;
    let mut loaded = loaded.into_iter();
    let [old, new] = releases.map(|release| {
        let (crds, has_drifted) = loaded.next().unwrap_or_default();
        if has_drifted {
            console.warn(&format!(
                "the types no longer produce the frozen release {}, and this diff is of the types\n  \
                 help: `gen-crds --check` names the fields, and a bare `diff` compares with the frozen files",
                release.id()
            ));
        }
        Source::Crds { name: release.name.clone(), crds }
    });
    Ok((old, new))
}

/// The baseline is what shipped, so it is read from its folder: types that lack a mark would hide a change.
/// All projects go into one report, since a pipeline expects one document.
fn gate_sides(histories: &[&History], console: &mut Console) -> Result<(Source, Source)> {
    let baselines: Vec<_> = histories.iter().filter_map(|history| history.last_frozen()).collect();
    for history in histories.iter().filter(|history| history.last_frozen().is_none()) {
        let name = history.name();
        console.note(&format!("{name} has no frozen release to compare with; `cargo xtask release` freezes one"));
    }
    let latest: Vec<_> = histories.iter().map(|history| history.latest()).collect();
    let loads: Vec<_> =
        baselines.iter().copied().map(Load::Folder).chain(latest.iter().copied().map(Load::Types)).collect();
    let mut old = parallel::try_map(&loads, |load| match load {
        Load::Folder(release) => Ok(release.read_folder()?.crds),
        Load::Types(release) => Ok(release.generate()?.crds),
    })?;
    let new = old.split_off(baselines.len());

    let label = match &baselines[..] {
        [] => "no release".to_owned(),
        [release] if histories.len() == 1 => release.name.clone(),
        several => several.iter().map(|release| release.id()).collect::<Vec<_>>().join(", "),
    };
    let old = Source::Crds { name: label, crds: combine(&baselines, old)? };
    Ok((old, Source::Crds { name: "today's types".to_owned(), crds: combine(&latest, new)? }))
}

enum Load<'a> {
    Folder(&'a Release<'a>),
    Types(&'a Release<'a>),
}

fn combine(releases: &[&Release], crds: Vec<Vec<Definition>>) -> Result<Vec<Definition>> {
    let mut owners = BTreeMap::new();
    for (release, crds) in releases.iter().zip(&crds) {
        for crd in crds {
            if let Some(other) = owners.insert(crd.name(), release.project.name()) {
                let cause = format!("both {other} and {} have the CRD {}", release.project.name(), code(crd.name()));
                return Err(Error::new(cause).remedy(format!("gate one project at a time: `cargo xtask diff {other}`")));
            }
        }
    }
    Ok(crds.into_iter().flatten().collect())
}
