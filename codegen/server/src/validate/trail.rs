//! The way from the root of a resource to one of its values.

use std::fmt;

/// One step into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// Lives on the stack of a walk, so that a valid value costs no path. Prints as the server's field path.
#[derive(Clone, Copy)]
pub(super) enum Trail<'a> {
    Root,
    /// `.name`
    Field(&'a Trail<'a>, &'a str),
    /// `[name]`, as the server spells a map's key everywhere but in pruning and schema keywords.
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub fn field<'a>(&'a self, name: &'a str) -> Trail<'a> {
        Trail::Field(self, name)
    }

    pub fn index(&self, index: usize) -> Trail<'_> {
        Trail::Index(self, index)
    }

    pub fn segments(&self) -> Vec<Segment> {
        let (before, last) = match *self {
            Self::Root => return Vec::new(),
            Self::Field(before, name) | Self::Key(before, name) => (before, Segment::Key(name.to_owned())),
            Self::Index(before, index) => (before, Segment::Index(index)),
        };
        let mut segments = before.segments();
        segments.push(last);
        segments
    }
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => f.write_str(name),
            Self::Field(before, name) => write!(f, "{before}.{name}"),
            Self::Key(before, name) => write!(f, "{before}[{name}]"),
            Self::Index(before, index) => write!(f, "{before}[{index}]"),
        }
    }
}
