//! Takes out of a witness whatever it does not need.

use serde_json::Value;

use super::trial::{Status, Trial, Write};
use crate::sample::{Edit, Maker, Work, is_envelope, value_at};
use crate::validate::Segment;

const WORK: usize = 100;
/// A longer list or a larger map is there for its size.
const MOST_PARTS: usize = 24;

impl<'a> Trial<'_, 'a> {
    pub fn shrink(&self, maker: &Maker<'a>, mut write: Write) -> Write {
        let work = Work::new(WORK);
        let others = self.read(&write.object, write.old.as_ref(), Status::Separately).others.len();
        let mut pending = parts(&write, &[]);
        while let Some(at) = pending.pop().filter(|_| work.spend(&write.object)) {
            let mut smaller = write.clone();
            for resource in [&mut smaller.object].into_iter().chain(&mut smaller.old) {
                if value_at(resource, &at).is_some() {
                    maker.apply(self.versions.old_root(), resource, &Edit { at: at.clone(), value: None });
                }
            }
            let reading = self.read(&smaller.object, smaller.old.as_ref(), Status::Separately);
            work.spend_on_findings(reading.others.len());
            if reading.is_witness() && reading.others.len() <= others {
                write = smaller;
            } else {
                pending.extend(parts(&write, &at));
            }
        }
        write
    }
}

/// The places just below `at`. Popping them takes a list's last item first, which leaves the other indexes right.
fn parts(write: &Write, at: &[Segment]) -> Vec<Vec<Segment>> {
    let values = [&write.object].into_iter().chain(&write.old).filter_map(|resource| value_at(resource, at));
    let mut segments = std::collections::BTreeSet::new();
    for value in values {
        match value {
            Value::Object(entries) if entries.len() <= MOST_PARTS => {
                let keys = entries.keys().filter(|key| !(at.is_empty() && is_envelope(key)));
                segments.extend(keys.cloned().map(Segment::Key));
            }
            Value::Array(items) if items.len() <= MOST_PARTS => segments.extend((0..items.len()).map(Segment::Index)),
            _ => {}
        }
    }
    segments.into_iter().map(|segment| [at, &[segment]].concat()).collect()
}
