//! Reads on one thread, judges on several, and hands over the results in the order of the input.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{mem, panic};

use crdsmith_model::{Document, Error, Result};

const BATCH: usize = 32;
/// More would only wait for the reader.
const MOST_WORKERS: usize = 4;
/// As much as a main thread has, since the limits on nesting are set for that.
const STACK_BYTES: usize = 8 << 20;

pub(super) type Sink<'a> = &'a mut dyn FnMut(Document) -> Result<()>;

/// Batches go round the workers in turn and are collected in the same turn. Each queue holds one, which bounds memory.
pub(super) fn run<T: Send>(
    read: impl FnOnce(Sink) -> Result<()> + Send,
    work: impl Fn(Vec<Document>) -> T + Sync,
    mut collect: impl FnMut(T),
) -> Result<()> {
    let workers = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_WORKERS));
    thread::scope(|scope| {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for _ in 0..workers {
            let ((input, batches), (results, output)) = (sync_channel(1), sync_channel(1));
            let work = &work;
            spawn(scope, move || batches.into_iter().all(|batch| results.send(work(batch)).is_ok()))?;
            inputs.push(input);
            outputs.push(output);
        }
        let reader = spawn(scope, move || deal(read, &inputs))?;
        outputs.iter().cycle().map_while(|output| output.recv().ok()).for_each(&mut collect);
        drop(outputs);
        reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// What was read before a failure is still judged.
fn deal(read: impl FnOnce(Sink) -> Result<()>, inputs: &[SyncSender<Vec<Document>>]) -> Result<()> {
    let mut turns = inputs.iter().cycle();
    let mut send = |batch| {
        let sent = turns.next().and_then(|input| input.send(batch).ok());
        sent.ok_or_else(|| Error::new("a thread that judges resources has stopped"))
    };
    let mut batch = Vec::new();
    let outcome = read(&mut |document| {
        batch.push(document);
        if batch.len() == BATCH { send(mem::take(&mut batch)) } else { Ok(()) }
    });
    outcome.and(send(batch))
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    body: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, body).map_err(|error| {
        Error::new(format!("cannot start a thread: {error}")).remedy("raise the limit on processes or on memory")
    })
}
