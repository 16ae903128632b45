//! What changed between two sets of CRDs, and what that does to their users.

use std::fmt;
use std::sync::Arc;

pub use crdsmith_diff::Verdict;
use crdsmith_review::report::{self, Length};

/// The changes between two sets of CRDs, worst first.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    inner: Arc<crdsmith_diff::Diff>,
    changes: Vec<Change>,
}

/// One change, however many places have it.
#[derive(Clone, Debug)]
pub struct Change(crdsmith_diff::Change);

impl Diff {
    pub(super) fn new(diff: crdsmith_diff::Diff) -> Self {
        Self { changes: diff.changes.iter().cloned().map(Change).collect(), inner: Arc::new(diff) }
    }

    /// The verdict of the worst change, or `None` where there is no change.
    pub fn verdict(&self) -> Option<Verdict> {
        self.inner.verdict()
    }

    /// The distinct changes, worst first.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

impl Change {
    /// The id of the rule that judged it, such as `field-removed`.
    pub fn rule(&self) -> &'static str {
        self.0.rule()
    }

    /// The verdict on going from OLD to NEW.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict()
    }

    /// The verdict on going back from NEW to OLD.
    pub fn rollback(&self) -> Verdict {
        self.0.rollback()
    }

    /// One line that says what changed.
    pub fn summary(&self) -> &str {
        self.0.summary()
    }
}

/// The report that `crdsmith diff` prints, without colours or a gate. `{:#}` leaves nothing out, like `--verbose`.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::plain(&self.inner, if f.alternate() { Length::Full } else { Length::Brief }))
    }
}
