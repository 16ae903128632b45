//! Runs real resources through both sides of a diff.

mod judge;
mod result;
mod tally;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{mem, thread};

use crdsmith_diff::{Diff, Verdict};
use crdsmith_model::{Definition, Document, Error, Result};
pub use result::{Affected, Group, Impact, Replay};

use self::judge::{Record, Replayer, doubt_the_safe};
use self::tally::Tally;
use crate::source::{Note, Source};

/// How many resources a thread takes at a time.
const BATCH: usize = 32;
/// One thread reads, and it cannot keep more than this many busy.
const MOST_THREADS: usize = 4;
/// Validation recurses as deep as a resource nests, so a thread gets what the main one has.
const STACK: usize = 8 << 20;

/// Streams the resources of `sources`. `progress` gets the number of objects read so far.
pub fn run(
    diff: &Diff,
    old: &[Definition],
    new: &[Definition],
    sources: &[Source],
    notes: &mut Vec<Note>,
    progress: &mut dyn FnMut(usize),
) -> Result<Replay> {
    let doubted = doubt_the_safe(diff);
    let (judge, kinds) = (Replayer::new(diff, &doubted, old, new), kinds_to_list(diff, old));
    let mut tally = Tally::new(diff.changes.len());
    thread::scope(|scope| {
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let mut lanes = (0..threads).map(|_| Lane::start(scope, &judge)).collect::<Result<Vec<_>>>()?;
        // The lanes take turns, so the records come back in the order of the source.
        let mut hand_over = |batch| {
            lanes[0].exchange(batch).into_iter().for_each(|record| tally.add(record));
            lanes.rotate_left(1);
        };
        let (mut batch, mut read) = (Vec::new(), 0);
        for source in sources {
            source.stream(&kinds, notes, &mut |document| {
                batch.push(document);
                read += 1;
                if batch.len() == BATCH {
                    hand_over(mem::take(&mut batch));
                }
                if read % 500 == 0 {
                    progress(read);
                }
                Ok(())
            })?;
        }
        (0..=threads).for_each(|_| hand_over(mem::take(&mut batch)));
        Ok::<_, Error>(())
    })?;
    Ok(tally.finish(&diff.changes, &judge.sides))
}

/// A thread that judges one batch at a time.
struct Lane<'a> {
    batches: SyncSender<Vec<Document>>,
    records: Receiver<Vec<Option<Record<'a>>>>,
    is_busy: bool,
}

impl<'a> Lane<'a> {
    fn start<'s>(scope: &'s thread::Scope<'s, '_>, judge: &'s Replayer<'a>) -> Result<Self> {
        let ((batches, inbox), (outbox, records)) = (sync_channel::<Vec<Document>>(1), sync_channel(1));
        let work =
            move || inbox.iter().try_for_each(|batch| outbox.send(batch.iter().map(|it| judge.record(it)).collect()));
        match thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
            Ok(_) => Ok(Self { batches, records, is_busy: false }),
            Err(error) => {
                Err(Error::new(format!("cannot start a thread: {error}"))
                    .remedy("raise the limit on processes or memory"))
            }
        }
    }

    /// Returns the records of the batch before. A channel fails only if the thread has panicked, which the scope
    /// passes on.
    fn exchange(&mut self, batch: Vec<Document>) -> Vec<Option<Record<'a>>> {
        let was_busy = mem::replace(&mut self.is_busy, self.batches.send(batch).is_ok());
        if was_busy { self.records.recv().unwrap_or_default() } else { Vec::new() }
    }
}

/// The CRDs that changed. A cluster serves each object in every version, so each CRD is listed in one: the
/// storage version, unless only another has a change that is not safe.
fn kinds_to_list(diff: &Diff, old: &[Definition]) -> Vec<String> {
    let changed: BTreeSet<_> =
        diff.changes.iter().flat_map(|change| &change.places).map(|place| &*place.object).collect();
    let places = diff.changes.iter().filter(|change| change.verdict != Verdict::Safe).flat_map(|change| &change.places);
    let at_risk: BTreeSet<_> =
        places.filter(|place| place.path.is_some()).map(|place| (&*place.object, place.version.as_deref())).collect();
    let kind = |crd: &Definition| {
        let served = crd.spec.versions.iter().filter(|version| version.served);
        let version =
            served.max_by_key(|version| (at_risk.contains(&(crd.name(), Some(&version.name))), version.storage))?;
        Some(format!("{}.{}.{}", crd.spec.names.plural, version.name, crd.spec.group))
    };
    old.iter().filter(|crd| changed.contains(crd.name())).filter_map(kind).collect()
}
