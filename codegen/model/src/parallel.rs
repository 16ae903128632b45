//! The thread pool. Results come in the order of their inputs, so output is the same on any number of cores.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::sync::{LazyLock, Mutex};
use std::{mem, thread};

use crate::{Error, Result};

/// As much as a main thread has, which the limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;
/// How many items of a stream a thread takes at a time.
const BATCH: usize = 32;
/// One thread feeds a stream, and it cannot keep more than this many busy.
const MOST_STREAM_THREADS: usize = 4;
/// With no more items than this, one large item is likely to leave cores idle.
const FEW_PER_THREAD: usize = 8;

thread_local! {
    /// Work that is started from within a pool of many items stays on its thread, since the cores are taken.
    static IS_CROWDED: Cell<bool> = const { Cell::new(false) };
}

pub fn map<I: IntoIterator<Item: Send>, R: Send>(items: I, work: impl Fn(I::Item) -> R + Sync) -> Vec<R> {
    let (items, mut results) = (Vec::from_iter(items), Vec::new());
    let count = items.len();
    run(count, count, |send| items.into_iter().for_each(send), work, |result| results.push(result));
    results
}

/// Fails with each distinct error.
pub fn try_map<I: IntoIterator<Item: Send>, R: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut errors = Vec::new();
    let results = map(items, work).into_iter().filter_map(|result| result.map_err(|error| errors.push(error)).ok());
    let results = results.collect();
    Error::all(errors).map(|()| results).map_err(Error::distinct)
}

/// Does two jobs side by side, each of which may use the pool.
pub fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    let job = Mutex::new(Some(first));
    let take = || job.lock().ok().and_then(|mut job| job.take()).map(|job| job());
    thread::scope(|scope| {
        let helper = (cores() > 1).then(|| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take));
        let second = second();
        let helped = helper.and_then(|helper| helper.ok()?.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        (helped.or_else(take).expect("one of the two threads has done it"), second)
    })
}

/// Works through what `feed` sends in batches, of which only a few are held at a time.
/// `feed` and `collect` run on the calling thread.
pub fn stream<T: Send, R: Send, F>(
    feed: impl FnOnce(&mut dyn FnMut(T)) -> F,
    work: impl Fn(Vec<T>) -> R + Sync,
    collect: impl FnMut(R),
) -> F {
    let in_batches = |send: &mut dyn FnMut(Vec<T>)| {
        let mut batch = Vec::new();
        let fed = feed(&mut |item| {
            batch.push(item);
            if batch.len() == BATCH {
                send(mem::take(&mut batch));
            }
        });
        send(batch);
        fed
    };
    stream_each(in_batches, work, collect)
}

/// Like [`stream`], for items that are large enough to go one by one.
pub fn stream_each<T: Send, R: Send, F>(
    feed: impl FnOnce(&mut dyn FnMut(T)) -> F,
    work: impl Fn(T) -> R + Sync,
    collect: impl FnMut(R),
) -> F {
    run(MOST_STREAM_THREADS, 2 * MOST_STREAM_THREADS, feed, work, collect)
}

/// How many this thread may use. Asking the system reads files, so it is asked once.
fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    if IS_CROWDED.get() { 1 } else { *CORES }
}

fn run<T: Send, R: Send, F>(
    most_threads: usize,
    most_pending: usize,
    feed: impl FnOnce(&mut dyn FnMut(T)) -> F,
    work: impl Fn(T) -> R + Sync,
    mut collect: impl FnMut(R),
) -> F {
    let threads = Some(cores().min(most_threads)).filter(|threads| *threads > 1).unwrap_or(0);
    let (jobs, queue) = mpsc::channel::<(T, mpsc::Sender<thread::Result<R>>)>();
    let queue = Mutex::new(queue);
    let serve = || {
        IS_CROWDED.set(most_threads > FEW_PER_THREAD * threads);
        while let Some((item, answer)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            let _ = answer.send(panic::catch_unwind(AssertUnwindSafe(|| work(item))));
        }
    };
    thread::scope(|scope| {
        // The threads end when this is dropped.
        let jobs = jobs;
        let start = |_: &usize| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).is_ok();
        if (0..threads).filter(start).count() == 0 {
            return feed(&mut |item| collect(work(item)));
        }
        let mut finish = |answer: Receiver<thread::Result<R>>| {
            answer
                .iter()
                .take(1)
                .for_each(|result| collect(result.unwrap_or_else(|cause| panic::resume_unwind(cause))));
        };
        let mut pending = VecDeque::new();
        let fed = feed(&mut |item| {
            let (sender, answer) = mpsc::channel();
            let _ = jobs.send((item, sender));
            pending.push_back(answer);
            pending.drain(..pending.len().saturating_sub(most_pending)).for_each(&mut finish);
        });
        pending.into_iter().for_each(finish);
        fed
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_inputs() {
        let nested = map(0..50, |row| map(0..20, |column| row * 20 + column));
        assert_eq!(nested.concat(), Vec::from_iter(0..1000));

        let mut streamed = Vec::new();
        stream(|send| (0..1000).for_each(send), |batch| batch, |batch| streamed.extend(batch));
        assert_eq!(streamed, Vec::from_iter(0..1000));
    }

    #[test]
    #[should_panic(expected = "seven")]
    fn a_panic_reaches_the_caller() {
        map(0..20, |number| assert_ne!(number, 7, "seven"));
    }
}
