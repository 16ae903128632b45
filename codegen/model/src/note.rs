//! Something that reading did or skipped, which the user should know.

use std::fmt;

use crate::Origin;

#[derive(Clone, Debug)]
pub struct Note {
    pub origin: Origin,
    pub text: String,
}

impl Note {
    pub fn new(origin: Origin, text: impl Into<String>) -> Self {
        Self { origin, text: text.into() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.origin.is_known() {
            write!(f, "{}: ", self.origin)?;
        }
        f.write_str(&self.text)
    }
}
