//! The ways in which a CRD can change. A rule is one entry in the catalog and one folder in `fixtures/rules`.

mod catalog;

pub use catalog::Rule;

use super::change::Verdict;

struct Entry {
    id: &'static str,
    title: &'static str,
    /// The usual verdicts on the upgrade and the rollback. The schema around a change can shift them.
    verdicts: (Verdict, Verdict),
    ratcheting: Option<Ratcheting>,
    effect: &'static str,
    remedy: &'static str,
}

/// What has to stay unchanged for the server to let an update of a now invalid object pass.
#[derive(Clone, Copy)]
enum Ratcheting {
    Value,
    /// As for `Value`, but server-side apply reads the stored object by the new types.
    Type,
    Holder,
    Duplicates,
    Rule,
}

impl Rule {
    pub fn id(self) -> &'static str {
        self.entry().id
    }

    pub fn parse(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    pub fn title(self) -> &'static str {
        self.entry().title
    }

    pub fn usual_verdicts(self) -> (Verdict, Verdict) {
        self.entry().verdicts
    }

    /// What happens to users.
    pub fn effect(self) -> &'static str {
        self.entry().effect
    }

    /// How to make the change safely.
    pub fn remedy(self) -> &'static str {
        self.entry().remedy
    }

    /// What the server's ratcheting spares, for a rule that tightens validation.
    pub fn ratcheting(self) -> Option<&'static str> {
        self.entry().ratcheting.map(|ratcheting| match ratcheting {
            Ratcheting::Value => {
                "Ratcheting spares a value in a stored object while updates leave it unchanged. It does not spare new \
                 objects, edited values, or any item of an edited list whose type is not `map`."
            }
            Ratcheting::Type => {
                "Ratcheting spares a stored value while ordinary updates leave it unchanged. It does not spare \
                 server-side apply: once a string, number, boolean, list or object stands where another of these \
                 belongs, every apply to that object fails, even one that omits or corrects the field. Correct stored \
                 values with `kubectl patch`."
            }
            Ratcheting::Holder => {
                "Ratcheting spares a stored object while updates leave the whole enclosing value unchanged. It does \
                 not spare new objects, or an edit of any field beside or below it."
            }
            Ratcheting::Duplicates => {
                "Ratcheting spares updates of a stored object that already has duplicates. It does not spare new \
                 objects, and server-side apply may refuse both."
            }
            Ratcheting::Rule => {
                "Ratcheting spares a stored object while updates leave the value under the rule unchanged. It does \
                 not spare new objects, edited values, rules that use `oldSelf`, or rules that end in an error."
            }
        })
    }

    /// The server refuses a CRD that drops a stored version, whatever a policy thinks of it.
    pub fn is_softenable(self) -> bool {
        self != Self::StorageVersionRemoved
    }
}
