//! Patterns as sets of strings: whether one includes another, and which strings tell them apart.
//!
//! As in the API server, a pattern matches a string if it matches anywhere in it, and lengths count characters.

mod alphabet;
mod formats;
mod lengths;
mod product;
mod search;

pub use formats::of_format;
pub use lengths::{Lengths, lengths};
pub use search::{Search, shortest};

/// No example is much longer than this.
pub const MOST_LENGTH: usize = 1 << 17;

/// Whether one pattern matches all that another does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inclusion {
    Included,
    /// A shortest string that only the first one matches, in printable ASCII if there is such a one.
    Counterexample(String),
    /// The automata outgrew their bound, or a pattern does not parse.
    TooLarge,
}

/// Whether `new` matches every string of these lengths that `old` matches. No pattern matches everything.
pub fn compare(old: Option<&str>, new: Option<&str>, lengths: Lengths) -> Inclusion {
    let Some(new) = new.filter(|new| old != Some(new)) else { return Inclusion::Included };
    match shortest(old.as_slice(), &[new], lengths) {
        Search::Found { text, .. } => Inclusion::Counterexample(text),
        Search::Empty => Inclusion::Included,
        Search::TooLarge => Inclusion::TooLarge,
    }
}

/// A shortest string of these lengths that every pattern of `matching` matches and none of `avoiding` does.
pub fn example(matching: &[&str], avoiding: &[&str], lengths: Lengths) -> Option<String> {
    match shortest(matching, avoiding, lengths) {
        Search::Found { text, .. } => Some(text),
        Search::Empty | Search::TooLarge => None,
    }
}

#[cfg(test)]
mod tests;
