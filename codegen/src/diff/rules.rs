//! The rules.

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {}

impl Rule {
    pub fn id(self) -> &'static str {
        match self {}
    }
}
