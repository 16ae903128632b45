//! A witness as steps that a reader can follow on a cluster.

use crdsmith_diff::{Change, Effect, Proof};
use crdsmith_model::prose::{code, count, short_list};

use super::content::{Length, quote};
use crate::inert;

const STATUS_STEP: &str = " Its status needs a second step, on the same file: \
                           `kubectl apply --server-side --force-conflicts --subresource=status -f FILE`.";

/// A brief report leaves out a resource that is longer than either of these.
const MOST_LINES: usize = 60;
const MOST_BYTES: usize = 8192;

/// A resource to apply, and what happens to it.
pub(super) struct Exhibit {
    pub caption: String,
    pub yaml: String,
}

impl Exhibit {
    /// If it is too long for `length`, it has no YAML, and its caption says where to find that.
    pub fn fitted(self, length: Length) -> Self {
        let (lines, bytes) = (self.yaml.lines().count(), self.yaml.len());
        if lines <= length.limit(MOST_LINES) && bytes <= length.limit(MOST_BYTES) {
            return self;
        }
        let size = format!("{} and {}", count(lines, "line"), count(bytes, "byte"));
        let caption = format!("{} The resource has {size}; `--verbose` or `--format json` prints it.", self.caption);
        Self { caption, yaml: String::new() }
    }
}

/// One resource, or two where the witness is an update. Empty without a witness.
pub(super) fn exhibits(change: &Change) -> Vec<Exhibit> {
    let Proof::Found(witness) = &change.proof else { return Vec::new() };
    let status_step = if witness.needs_status_subresource { STATUS_STEP } else { "" };
    let last = |subject: &str| Exhibit {
        caption: format!("{subject} {}.{status_step}", fate(&witness.effect)),
        yaml: inert::resource(&witness.object),
    };
    match &witness.old {
        None => vec![last("Witness: the old CRD stores this, and the new one")],
        Some(stored) => vec![
            Exhibit { caption: format!("Witness: apply this first.{status_step}"), yaml: inert::resource(stored) },
            last("The old CRD then accepts this update, and the new one"),
        ],
    }
}

fn fate(effect: &Effect) -> String {
    match effect {
        Effect::Refused { field, message } if field.is_empty() => {
            format!("refuses it: {}", quote(message))
        }
        Effect::Refused { field, message } => format!("refuses {}: {}", code(field), quote(message)),
        Effect::Pruned { fields } => format!("drops {}", short_list(fields.iter().map(|field| code(field)), 5)),
    }
}
