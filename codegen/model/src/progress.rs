//! How much the process has done so far, for a command to show while it works.

use std::sync::atomic::{AtomicUsize, Ordering};

pub static CRDS_READ: Counter = Counter::new();
pub static CRDS_JUDGED: Counter = Counter::new();
pub static RESOURCES_READ: Counter = Counter::new();

pub struct Counter(AtomicUsize);

impl Counter {
    const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub fn tick(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}
