//! `cargo xtask release`.

use super::files::{Freezing, Request};
use super::history::{self, CURRENT, History};
use super::release::{Release, Standing, crd_files, warn_once};
use super::render::Form;
use super::steps;
use super::workspace::{Workspace, only, unknown};
use crate::command::{Console, Outcome};
use crate::error::{Error, Result};
use crate::origin::Origin;
use crate::output::Strangers;
use crate::prose::code;

const EXAMPLES: &str = "\
Examples:
  cargo xtask release v1.0
  cargo xtask release backups/v1.0

A project that lists no releases takes any name, and freezes today's CRDs under it.
A folder of CRDs that you put beside the other releases is frozen as it is, as a baseline.";

/// Freeze a release that has shipped
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// RELEASE or PROJECT/RELEASE
    release: String,
}

impl Args {
    pub fn run(self, workspace: &Workspace, console: &mut Console) -> Result<Outcome> {
        let (history, release) = self.choose(workspace)?;
        if history.release(&release.name).is_some_and(|known| known.standing != Standing::Open) {
            console.print(&format!("{} is frozen already, and stays as it is.\n", release.id()));
            return Ok(Outcome::Passed);
        }
        let request = Request {
            workspace,
            only: Some(&release),
            out: None,
            freezing: Freezing::Freeze { order: history.next_order },
            strangers: Strangers::Refuse,
            form: Form::V1,
        };
        let analysis = request.analyse()?;
        warn_once(&analysis.warnings, console);
        Error::all(analysis.strays.iter().map(|path| {
            let origin = Origin::in_file(path.display().to_string(), 0);
            Error::new("this file would be frozen with the release").at(&origin).remedy(steps::STRAY)
        }))?;
        steps::apply(&analysis.plans, console)?;
        console.print(&format!("{} is frozen.\n", release.id()));
        if release.name == history.latest().name {
            console.note("before changing the types, add the next release to `releases([…])`");
        }
        Ok(Outcome::Passed)
    }

    fn choose<'w>(&self, workspace: &'w Workspace) -> Result<(&'w History<'w>, Release<'w>)> {
        let (histories, name) = workspace.qualify(&self.release)?;
        history::check_name(name)?;
        if name.eq_ignore_ascii_case(CURRENT) {
            return Err(Error::new(format!("{} stands for today's types, and cannot be frozen", code(CURRENT)))
                .remedy("name the release that has shipped, such as v1.0"));
        }
        let mut candidates = Vec::new();
        for history in &histories {
            candidates.extend(freezable(history, name)?.map(|release| (*history, release)));
        }
        if candidates.is_empty() {
            return Err(unknown(name, &histories));
        }
        only(candidates, name, |(_, release)| release.id())
    }
}

fn freezable<'a>(history: &History<'a>, name: &str) -> Result<Option<Release<'a>>> {
    if let Some(known) = history.release(name) {
        return Ok(Some(known.clone()));
    }
    let baseline = history.unlisted(name, Standing::Baseline);
    if !crd_files(&baseline.folder, &[].into())?.is_empty() {
        return Ok(Some(baseline));
    }
    Ok(history.project.release_names().is_empty().then(|| history.unlisted(name, Standing::Open)))
}
