//! Chooses the steps that take a cluster past the removal of a version.

use crdsmith_model::{Definition, Version};

use crate::migration::Action;

pub(super) fn actions(
    old: &Definition,
    new: &Definition,
    removed: &Version,
    successor: Option<&Version>,
) -> Vec<Action> {
    let Some(storage) = new.storage_version() else { return Vec::new() };
    let is_bridged = old.storage_version().is_some_and(|earlier| earlier.name == storage.name);
    let actions = [
        Some(Action::CheckStoredVersions { removed: removed.name.clone() }),
        (!is_bridged).then(|| Action::InstallBridge { removed: removed.name.clone(), stored: storage.name.clone() }),
        successor.filter(|_| removed.served).map(|successor| Action::MoveClients { to: successor.name.clone() }),
        Some(Action::StoreAgain),
        Some(Action::SetStoredVersions { stored: storage.name.clone() }),
        Some(Action::Apply),
    ];
    actions.into_iter().flatten().collect()
}
