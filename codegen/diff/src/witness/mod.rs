//! Finds, for a change that may break, a resource that shows it.
//!
//! A search proposes resources and the validator judges each on both sides, so a poor guess can cost a witness
//! but never make a false one. The replay shares the last step: tracing what NEW does back to a change.

mod attempts;
mod blame;
mod claim;
mod search;
mod shrink;
mod sides;
mod suspicion;
mod symptom;
mod trial;

use std::cmp::Reverse;

pub use blame::Blame;
pub use claim::Claim;
use crdsmith_model::{Definition, Path};
use foldhash::HashMap;
pub use sides::{Sides, Versions};
pub use suspicion::Suspicion;
pub use symptom::{Kind, Loss, Symptom};

use self::suspicion::Standing;
use self::trial::{Confirmed, Trial};
use crate::sample::{Maker, Work, locate};
use crate::{Diff, Proof, Verdict, Witness};

/// The work of a diff is this much, and [`WORK_PER_CHANGE`] for each change that it searches for.
const SHARED_WORK: usize = 9_000;
const WORK_PER_CHANGE: usize = 100;
const MOST_WORK_PER_PLACE: usize = 1500;
const MOST_PLACES: usize = 3;

/// Sets the proof of each change, and makes an undecided upgrade or rollback breaking where it finds a counterexample.
pub fn prove(diff: &mut Diff, old: &[Definition], new: &[Definition]) {
    for (index, witness) in witnesses(&Suspicion::of_upgrade(&diff.changes), old, new) {
        let change = &mut diff.changes[index];
        if witness.is_some() {
            (change.verdict, change.undecided) = (Verdict::Breaking, None);
        }
        change.proof = witness.map_or(Proof::NotFound, |witness| Proof::Found(witness.into()));
    }
    for (index, witness) in witnesses(&Suspicion::of_rollback(&diff.changes), new, old) {
        let change = &mut diff.changes[index];
        if witness.is_some() {
            (change.rollback, change.rollback_doubt) = (Verdict::Breaking, None);
        }
    }
    diff.changes.sort_by_key(|change| (Reverse(change.verdict), change.across_versions));
}

/// The result of each search, with the index of its change.
fn witnesses(suspicions: &[Suspicion], old: &[Definition], new: &[Definition]) -> Vec<(usize, Option<Witness>)> {
    if !suspicions.iter().any(Suspicion::needs_witness) {
        return Vec::new();
    }
    let prover = Prover {
        sides: Sides::new(old, new),
        definitions: old.iter().map(|definition| (definition.name(), definition)).collect(),
        blame: Blame::new(suspicions),
        maker: Maker::default(),
        work: Work::new(SHARED_WORK),
    };
    let sought = suspicions.iter().filter(|suspicion| suspicion.needs_witness());
    sought.map(|suspicion| (suspicion.index, prover.witness(suspicion))).collect()
}

struct Prover<'p, 'a> {
    sides: Sides<'a>,
    definitions: HashMap<&'a str, &'a Definition>,
    blame: Blame<'p>,
    maker: Maker<'a>,
    work: Work,
}

/// Whether NEW has other reasons too to refuse a witness.
enum Isolation {
    Alone,
    AmongOthers,
}

impl<'a> Prover<'_, 'a> {
    fn witness(&self, suspicion: &Suspicion) -> Option<Witness> {
        self.work.grant(WORK_PER_CHANGE);
        let mut fallback = None;
        for (place, versions) in self.scenes(suspicion) {
            match self.work.lend(MOST_WORK_PER_PLACE, |work| self.witness_at(suspicion, place, versions, work)) {
                Some((witness, Isolation::Alone)) => return Some(witness),
                found => fallback = fallback.or(found.map(|(witness, _)| witness)),
            }
        }
        fallback
    }

    fn witness_at(
        &self,
        suspicion: &Suspicion,
        index: usize,
        versions: Versions<'a>,
        work: &Work,
    ) -> Option<(Witness, Isolation)> {
        let place = &suspicion.places[index];
        let trial = Trial {
            sides: &self.sides,
            blame: &self.blame,
            work,
            versions,
            change: suspicion.index,
            claim: suspicion.claim,
            focus: place.path.as_ref().map(|path| locate(versions.old_root(), path)).unwrap_or_default(),
            cel_rule: suspicion.cel_rule(place),
            is_undecided: suspicion.standing == Standing::Undecided,
        };
        let write = trial.shrink(&self.maker, trial.search(&self.maker, suspicion.hints)?);
        let needs_status_subresource = trial.needs_status_subresource(&write);
        let Confirmed { object, old, reading } = write;
        let witness = Witness { object, old, effect: reading.effect(), needs_status_subresource, place: index };
        Some((witness, if reading.others.is_empty() { Isolation::Alone } else { Isolation::AmongOthers }))
    }

    /// The places to search at, each with a version to write in. Those that are easiest to try by hand come first:
    /// in the storage version, which needs no webhook, outside `status`, and near the root.
    fn scenes(&self, suspicion: &Suspicion) -> Vec<(usize, Versions<'a>)> {
        let mut scenes = Vec::new();
        for (index, place) in suspicion.places.iter().enumerate() {
            match place.version.as_deref() {
                Some(version) => {
                    scenes.extend(self.sides.get(&place.object, version).map(|versions| (index, versions)))
                }
                None => {
                    let served =
                        self.definitions.get(&*place.object).into_iter().flat_map(|old| self.sides.served(old));
                    scenes.extend(served.take(MOST_PLACES).map(|versions| (index, versions)));
                }
            }
        }
        scenes.sort_by_key(|&(index, versions)| {
            let path = suspicion.places[index].path.as_ref();
            let is_stored = versions.old.storage && versions.new.is_none_or(|new| new.storage);
            (!is_stored, path.is_some_and(Path::is_in_status), path.map(|path| path.steps().len()))
        });
        // What is undecided is often safe, and a search in vain is as vain at the next place.
        scenes.truncate(if suspicion.standing == Standing::Undecided { 1 } else { MOST_PLACES });
        scenes
    }
}
