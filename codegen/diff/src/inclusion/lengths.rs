//! How long the strings are that a pattern matches.

use crdsmith_server::pattern;
use regex_syntax::hir::{Hir, HirKind, Look};

/// A range of lengths, in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths {
    pub min: usize,
    pub max: Option<usize>,
}

impl Lengths {
    /// From `minLength` and `maxLength`.
    pub fn new(min: Option<i64>, max: Option<i64>) -> Self {
        let length = |bound: i64| usize::try_from(bound.max(0)).unwrap_or(usize::MAX);
        Self { min: min.map_or(0, length), max: max.map(length) }
    }

    pub fn exactly(length: usize) -> Self {
        Self { min: length, max: Some(length) }
    }

    pub fn contains(self, length: usize) -> bool {
        self.min <= length && self.max.is_none_or(|max| length <= max)
    }

    /// What both ranges have.
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.into_iter().chain(other.max).min() }
    }

    /// The part of the range from `min` on.
    pub fn at_least(self, min: usize) -> Self {
        Self { min: self.min.max(min), ..self }
    }
}

/// A range that holds the length of every string that `pattern` matches.
pub fn lengths(pattern: &str) -> Lengths {
    let Ok(hir) = pattern::parse(pattern) else { return Lengths::default() };
    let properties = hir.properties();
    let is_anchored =
        properties.look_set_prefix().contains(Look::Start) && properties.look_set_suffix().contains(Look::End);
    let Lengths { min, max } = of_match(&hir);
    Lengths { min, max: max.filter(|_| is_anchored) }
}

/// The parser's own figures count bytes.
fn of_match(hir: &Hir) -> Lengths {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Lengths::exactly(0),
        HirKind::Literal(literal) => Lengths::exactly(String::from_utf8_lossy(&literal.0).chars().count()),
        HirKind::Class(_) => Lengths::exactly(1),
        HirKind::Capture(capture) => of_match(&capture.sub),
        HirKind::Repetition(repetition) => {
            let Lengths { min, max } = of_match(&repetition.sub);
            Lengths {
                min: min.saturating_mul(repetition.min as usize),
                max: max.zip(repetition.max).and_then(|(max, times)| max.checked_mul(times as usize)),
            }
        }
        HirKind::Concat(parts) => parts.iter().map(of_match).fold(Lengths::exactly(0), |sum, part| Lengths {
            min: sum.min.saturating_add(part.min),
            max: sum.max.zip(part.max).and_then(|(sum, part)| sum.checked_add(part)),
        }),
        HirKind::Alternation(branches) => {
            let either = |a: Lengths, b: Lengths| Lengths {
                min: a.min.min(b.min),
                max: a.max.zip(b.max).map(|(a, b)| a.max(b)),
            };
            branches.iter().map(of_match).reduce(either).unwrap_or_default()
        }
    }
}
