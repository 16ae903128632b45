//! A witness as steps that a reader can follow on a cluster.

use crdsmith_diff::{Change, Effect, Proof};
use crdsmith_model::prose::{code, count, short_list};
use serde_json::Value;

use super::content::Length;
use super::naming::quote;
use crate::inert;

const STATUS_STEP: &str = " Its status needs a second step, on the same file: \
                           `kubectl apply --server-side --force-conflicts --subresource=status -f FILE`.";

/// A brief report leaves out a resource that is longer than either of these.
const MOST_LINES: usize = 60;
const MOST_BYTES: usize = 8192;
/// And it shows a longer string by its length.
const MOST_CHARACTERS: usize = 100;

/// A resource to apply, and what happens to it.
pub(super) struct Exhibit {
    pub caption: String,
    pub yaml: String,
}

/// One resource, or two where the witness is an update. Empty without a witness.
pub(super) fn exhibits(change: &Change, length: Length) -> Vec<Exhibit> {
    let Proof::Found(witness) = &change.proof else { return Vec::new() };
    let status_step = if witness.needs_status_subresource { STATUS_STEP } else { "" };
    let last =
        |subject: &str| exhibit(format!("{subject} {}.{status_step}", fate(&witness.effect)), &witness.object, length);
    match &witness.old {
        None => vec![last("Witness: the old CRD stores this, and the new one")],
        Some(stored) => vec![
            exhibit(format!("Witness: apply this first.{status_step}"), stored, length),
            last("The old CRD then accepts this update, and the new one"),
        ],
    }
}

/// If the resource is too long for `length`, the caption says where to find it whole.
fn exhibit(caption: String, resource: &Value, length: Length) -> Exhibit {
    const WHOLE: &str = "`--verbose` or `--format json` prints it";
    let mut shown = resource.clone();
    abridge(&mut shown, length.limit(MOST_CHARACTERS));
    let yaml = inert::resource(&shown);
    let (lines, bytes) = (yaml.lines().count(), yaml.len());
    if lines > length.limit(MOST_LINES) || bytes > length.limit(MOST_BYTES) {
        let size = format!("{} and {}", count(lines, "line"), count(bytes, "byte"));
        return Exhibit { caption: format!("{caption} The resource has {size}; {WHOLE}."), yaml: String::new() };
    }
    Exhibit { caption: if shown == *resource { caption } else { format!("{caption} {WHOLE} whole.") }, yaml }
}

fn abridge(value: &mut Value, most: usize) {
    match value {
        Value::String(text) if text.chars().count() > most => *text = format!("<{} characters>", text.chars().count()),
        Value::Array(items) => items.iter_mut().for_each(|item| abridge(item, most)),
        Value::Object(fields) => fields.values_mut().for_each(|field| abridge(field, most)),
        _ => {}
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
