//! The first and last steps of the commands that turn CRDs into files.

use std::path::Path;

use super::Console;
use crate::error::Result;
use crate::model::Definition;
use crate::output::{Action, Folder};
use crate::prose::count;
use crate::read::{self, Source};

/// Sorted by name, so that the order of the sources plays no part.
pub(super) fn read_crds(sources: &[Source], console: &mut Console) -> Result<Vec<Definition>> {
    let mut notes = Vec::new();
    let definitions = read::crds(sources, &mut notes);
    notes.iter().for_each(|note| console.note(&note.to_string()));
    let mut definitions = definitions?;
    definitions.sort_by(|left, right| left.name().cmp(right.name()));
    Ok(definitions)
}

pub(super) fn write(folder: Folder, out: &Path, console: &mut Console) -> Result<()> {
    let plan = folder.write()?;
    let removed = plan.steps.iter().filter(|step| step.action == Action::Remove).count();
    let mut summary = format!("wrote {} in {}", count(plan.steps.len() - removed, "file"), out.display());
    for (number, what) in [(plan.unchanged, "unchanged"), (removed, "removed")] {
        if number > 0 {
            summary += &format!(", {number} {what}");
        }
    }
    console.note(&summary);
    Ok(())
}
