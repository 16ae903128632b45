//! What a reader of the diff must know beside its changes.

use crdsmith_diff::Diff;
use crdsmith_model::prose::{code, count, short_list};

use crate::replay::Replay;
use crate::side::Side;
use crate::source::Source;

/// Says so where a replay tested nothing, or found a break that the gate cannot pin on a change.
pub fn of_replay(replay: &Replay, diff: &Diff, sources: &[Source]) -> Option<String> {
    // A cluster is asked only for the kinds that changed.
    if diff.changes.is_empty() && sources.iter().all(|source| matches!(source, Source::Cluster { .. })) {
        return None;
    }
    if replay.replayed == replay.invalid.count {
        let sources = short_list(sources.iter().map(|source| code(&source.to_string())), 3);
        return Some(format!("Nothing was replayed: no resource in {sources} is one that the old CRDs accept."));
    }
    (replay.unexplained.count > 0).then(|| {
        format!(
            "The new CRDs refuse or prune {} in a way that no one change explains. \
             Treat the upgrade as breaking; `replay.unaffected` accepts nothing.",
            count(replay.unexplained.count, "replayed resource")
        )
    })
}

pub fn absent_baseline(old: &Side) -> Option<String> {
    let text = "does not exist at that commit, so every CRD counts as new. If it should, check the path.";
    old.is_absent.then(|| format!("{} {text}", code(&old.label)))
}
