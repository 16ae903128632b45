//! What Rust types know, and no manifest shows: how a CRD's versions are converted.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde_json::Value;

use super::path::Path;
use crate::prose::{code, list};

/// Empty for a CRD that was read from a manifest. Like an origin, it plays no part in equality.
#[derive(Clone, Default)]
pub struct Conversions {
    pub links: Vec<Link>,
    pub convert: Option<Arc<Convert>>,
}

/// Gives a resource in the version of this name, and the places of the values that it drops.
pub type Convert = dyn Fn(Value, &str) -> Option<(Value, Vec<Vec<String>>)> + Send + Sync + RefUnwindSafe;

/// The conversion between two neighbouring versions.
#[derive(Clone, Debug)]
pub struct Link {
    pub old: String,
    pub new: String,
    /// What hand-written functions do is not known.
    pub moves: Option<Vec<Move>>,
}

/// A field that has another place or type in the other version, or none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub old: Option<Path>,
    pub new: Option<Path>,
    pub how: How,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum How {
    Unchanged,
    Lens,
    /// The enum values that differ, each by its older and its newer name.
    Words(Vec<[Option<String>; 2]>),
    /// In an annotation.
    Kept,
    Dropped,
}

impl Conversions {
    pub fn convert(&self, resource: Value, version: &str) -> Option<(Value, Vec<Vec<String>>)> {
        self.convert.as_ref()?(resource, version)
    }

    /// The links from a version up to a later one, if they lead there.
    pub fn between(&self, old: &str, new: &str) -> Option<Vec<&Link>> {
        let above = |version: &str| self.links.iter().find(|link| link.old == version);
        let mut chain: Vec<_> =
            std::iter::successors(above(old), |link| above(&link.new)).take(self.links.len()).collect();
        chain.truncate(chain.iter().position(|link| link.new == new)? + 1);
        Some(chain)
    }
}

/// A sentence.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = [&self.old, &self.new].map(|path| path.as_ref().map(|path| code(&path.to_string())));
        match (old, new, &self.how) {
            (Some(old), Some(new), How::Unchanged) => write!(f, "{old} is now {new}."),
            (Some(old), Some(new), how) if old == new => write!(f, "{old} is {how}."),
            (Some(old), Some(new), how) => write!(f, "{old} is now {new}, {how}."),
            (Some(old), None, how) => write!(f, "{old} is gone, and its value is {how}."),
            (None, new, how) => {
                write!(f, "{} is new, and in the older version its value is {how}.", new.unwrap_or_default())
            }
        }
    }
}

/// Completes "The value is …".
impl fmt::Display for How {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |word: &[Option<String>; 2]| match word.each_ref().map(|name| name.as_deref().map(code)) {
            [Some(old), Some(new)] => format!("{old} becomes {new}"),
            [Some(old), None] => format!("{old} is gone"),
            [_, new] => format!("{} is new", new.unwrap_or_default()),
        };
        match self {
            Self::Unchanged => f.write_str("unchanged"),
            Self::Lens => f.write_str("converted"),
            Self::Words(words) => write!(f, "converted: {}", list(words.iter().map(word))),
            Self::Kept => f.write_str("kept in an annotation"),
            Self::Dropped => f.write_str("dropped"),
        }
    }
}

impl PartialEq for Conversions {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Conversions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.links.fmt(f)
    }
}
