//! A witness as steps that a reader can follow on a cluster.

use super::content::quote;
use super::inert;
use crate::diff::{Change, Effect, Proof};
use crate::prose::{code, short_list};

const STATUS_STEP: &str = " Its status needs a second step, on the same file: \
                           `kubectl apply --server-side --force-conflicts --subresource=status -f FILE`.";

/// A resource to apply, and what happens to it.
pub(super) struct Exhibit {
    pub caption: String,
    pub yaml: String,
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
