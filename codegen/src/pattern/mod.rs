//! Regular expressions in Go's RE2 dialect, which the server uses for `pattern` and in CEL.
//!
//! The regex crate's parser cannot stand in: it takes `[a&&b]`, `[[a]]` and `(?x)` to mean
//! something else, refuses `\Q..\E` and `a{,3}`, and gives `\d`, `\w`, `\s` and `\b` Unicode meanings.

mod class;
mod cursor;
mod syntax;
#[cfg(test)]
mod tests;
mod unicode;

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::Hir;

/// The longest pattern, in bytes.
const MAX_LENGTH: usize = 65_536;
/// The most characters and class ranges in a pattern once its counted repeats are written out.
const MAX_SIZE: usize = 1_000_000;
/// The deepest nesting of repeats and alternatives. Building an automaton recurses that far.
const MAX_DEPTH: usize = 250;

/// A pattern that is ready to match.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Regex);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PatternError {
    /// Go refuses it too.
    #[error("{0}")]
    Invalid(String),
    /// It is past a limit of ours. The server may well accept it.
    #[error("{0}")]
    TooLarge(String),
}

/// What a pattern matches, without capture groups. This builds no automaton, so it is the cheap test of validity.
pub(crate) fn parse(pattern: &str) -> Result<Hir, PatternError> {
    if pattern.len() > MAX_LENGTH {
        let length = pattern.len();
        return Err(PatternError::TooLarge(format!("it is {length} bytes long, and crdsmith's limit is {MAX_LENGTH}")));
    }
    syntax::parse(pattern)
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        // `parse` has bounded the size.
        let config = Regex::config().which_captures(WhichCaptures::Implicit).nfa_size_limit(None).dfa(false);
        let built = Regex::builder().configure(config).build_from_hir(&parse(pattern)?);
        built.map(Self).map_err(|error| PatternError::TooLarge(error.to_string()))
    }

    /// Whether it matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The successive leftmost matches that do not overlap.
    pub fn find_all<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0.find_iter(text).filter_map(|found| text.get(found.range()))
    }
}
