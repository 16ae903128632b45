//! Spreading releases over the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crdsmith_model::{Error, Result};

/// As much as the main thread has, which the limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;

/// The results in the order of `items`, or each distinct error.
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        items.get(index).map(|item| (index, work(item)))
    };
    let drain = || std::iter::from_fn(take).collect::<Vec<_>>();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut done = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let mut done = drain();
        for other in others {
            done.extend(other.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        done
    });
    done.sort_by_key(|(index, _)| *index);

    let mut errors = Vec::new();
    let results = done.into_iter().filter_map(|(_, result)| result.map_err(|error| errors.push(error)).ok()).collect();
    Error::all(errors).map(|()| results).map_err(Error::distinct)
}
