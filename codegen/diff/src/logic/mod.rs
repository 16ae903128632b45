//! Reasons about rules without a schema or a value: what they mention, and whether some imply others.

mod compare;
mod facts;
mod formula;
mod prove;
mod relation;
mod simplify;
mod term;
#[cfg(test)]
mod tests;
mod translate;

use std::hash::Hash;

pub use compare::{Condition, compare};
pub use facts::facts;
use foldhash::HashMap;

/// Gives equal values one number, so that comparing and copying them takes constant time.
struct Interner<T> {
    values: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn intern(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }

    /// Numbers come only from `intern`.
    fn get(&self, number: usize) -> &T {
        &self.values[number]
    }
}
