//! Regular expressions in Go's RE2 dialect, which the server uses for `pattern` and in CEL.
//!
//! The regex crate's parser cannot stand in: it takes `[a&&b]`, `[[a]]` and `(?x)` to mean
//! something else, refuses `\Q..\E` and `a{,3}`, and gives `\d`, `\w`, `\s` and `\b` Unicode meanings.

mod class;
mod cursor;
mod narrow;
mod syntax;
#[cfg(test)]
mod tests;
mod unicode;

use std::borrow::Cow;
use std::iter;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::iter::Searcher;
use regex_syntax::hir::Hir;

use self::narrow::narrow;
use crate::Kubernetes;

/// The longest pattern, in bytes.
const MAX_LENGTH: usize = 65_536;
/// The most characters and class ranges in a pattern once its counted repeats are written out.
const MAX_SIZE: usize = 1_000_000;
/// The deepest nesting of repeats and alternatives. Building an automaton recurses that far.
const MAX_DEPTH: usize = 250;
/// The largest automaton that a pattern keeps, in bytes.
const MAX_KEPT: usize = 1 << 20;

/// A pattern that is ready to match.
#[derive(Clone, Debug)]
pub struct Pattern(Matcher);

#[derive(Clone, Debug)]
enum Matcher {
    Whole(Regex),
    /// The whole automaton of `\pL{1,1000}` takes some 50 MB. One for ASCII is kept instead, and any other text gets
    /// one for just its own characters.
    Narrowed {
        hir: Hir,
        ascii: Option<Regex>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// Go refuses it too.
    Invalid(String),
    /// It is past a limit of ours. The server may well accept it.
    TooLarge(String),
}

impl std::fmt::Display for PatternError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Invalid(why) | Self::TooLarge(why)) = self;
        f.write_str(why)
    }
}

/// What a pattern matches, without capture groups. This builds no automaton, so it is the cheap test of validity.
pub fn parse(pattern: &str) -> Result<Hir, PatternError> {
    parse_for(pattern, Kubernetes::NEWEST)
}

/// Refuses syntax that the Go of an older server lacks.
pub(crate) fn parse_for(pattern: &str, target: Kubernetes) -> Result<Hir, PatternError> {
    if pattern.len() > MAX_LENGTH {
        let length = pattern.len();
        return Err(PatternError::TooLarge(format!("it is {length} bytes long, and crdsmith's limit is {MAX_LENGTH}")));
    }
    syntax::parse(pattern, target)
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        let hir = parse(pattern)?;
        Ok(Self(match build(&hir, Some(MAX_KEPT)) {
            Some(regex) => Matcher::Whole(regex),
            None => Matcher::Narrowed { ascii: build(&narrow(&hir, '\0'..='\x7f'), Some(MAX_KEPT)), hir },
        }))
    }

    /// Whether it matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex_for(text).is_some_and(|regex| regex.is_match(text))
    }

    /// The successive leftmost matches that do not overlap.
    pub fn find_all<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let (regex, mut searcher) = (self.regex_for(text), Searcher::new(Input::new(text)));
        let matches =
            iter::from_fn(move || searcher.advance(|input| Ok(regex.as_ref().and_then(|it| it.search(input)))));
        matches.filter_map(|found| text.get(found.range()))
    }

    /// `parse` has bounded the size, so a build without a limit succeeds.
    fn regex_for(&self, text: &str) -> Option<Cow<'_, Regex>> {
        match &self.0 {
            Matcher::Whole(regex) => Some(Cow::Borrowed(regex)),
            Matcher::Narrowed { ascii: Some(regex), .. } if text.is_ascii() => Some(Cow::Borrowed(regex)),
            Matcher::Narrowed { hir, .. } => build(&narrow(hir, text.chars()), None).map(Cow::Owned),
        }
    }
}

fn build(hir: &Hir, limit: Option<usize>) -> Option<Regex> {
    let config = Regex::config().which_captures(WhichCaptures::Implicit).nfa_size_limit(limit).dfa(false);
    Regex::builder().configure(config).build_from_hir(hir).ok()
}
