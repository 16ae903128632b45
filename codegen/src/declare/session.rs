//! What one run of the generator shares with the types that it meets: the release, and notes on who wrote what.
//!
//! `JsonSchema::json_schema` is handed only the generator, so the session travels as one of its transforms.

use std::collections::BTreeMap;

use schemars::transform::Transform;
use schemars::{Schema, SchemaGenerator};

use super::table::{Item, Marker, Type};

#[derive(Clone, Default)]
pub(crate) struct Session {
    pub timeline: Timeline,
    pub notes: Vec<Note>,
}

/// Ties a node of a JSON Schema to the Rust item that it came from.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only the engine reads notes"))]
pub(crate) struct Note {
    pub owner: &'static Type,
    pub item: &'static Item,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Type,
    Variant,
    Field,
}

/// The releases of a project and the one that is being generated. Without one it is today: past every `until`.
#[derive(Clone, Default)]
pub(crate) struct Timeline {
    pub releases: Vec<String>,
    pub current: Option<usize>,
    /// The features that the project names, and whether each is on. Without a project, all are.
    pub features: BTreeMap<String, bool>,
}

impl Session {
    /// A note's key is this and its index. Being in the key, it survives schemars' merging of flattened types.
    pub const NOTE: &str = "x-crdsmith-";

    /// Nothing when a type is asked for its schema by someone else.
    pub fn of(generator: &mut SchemaGenerator) -> Option<&mut Self> {
        generator.transforms_mut().find_map(|transform| transform.downcast_mut())
    }

    pub fn attach(&mut self, schema: &mut Schema, note: Note) {
        schema.insert(format!("{}{}", Self::NOTE, self.notes.len()), true.into());
        self.notes.push(note);
    }
}

impl Transform for Session {
    fn transform(&mut self, _: &mut Schema) {}
}

impl Timeline {
    pub fn position(&self, release: &str) -> Option<usize> {
        self.releases.iter().position(|known| known == release)
    }

    /// Whether the `since`, `until` and `feature` among `markers` take in the current release and channel.
    pub fn includes(&self, markers: &[Marker]) -> bool {
        markers.iter().all(|marker| match (marker, self.current) {
            (Marker::Since(first), Some(current)) => self.position(first).is_none_or(|first| first <= current),
            (Marker::Until(last), Some(current)) => self.position(last).is_none_or(|last| current <= last),
            (Marker::Until(_), None) => false,
            (Marker::Feature(name, is_on), _) => self.features.get(*name).is_none_or(|on| *on) == *is_on,
            _ => true,
        })
    }

    /// The markers that hold in the current release, with each `when` resolved.
    pub fn active(&self, markers: &'static [Marker]) -> Vec<&'static Marker> {
        let resolve = |marker: &'static Marker| match marker {
            Marker::When(inner) if self.includes(inner) => self.active(inner),
            Marker::When(_) => Vec::new(),
            _ => vec![marker],
        };
        markers.iter().flat_map(resolve).collect()
    }

    /// The serialized name of a field or variant in the current release, if it is there at all.
    pub fn name(&self, item: &Item, today: &'static str) -> Option<&'static str> {
        let earlier = self.active(item.markers).into_iter().find_map(|marker| match marker {
            Marker::Name(name) => Some(*name),
            _ => None,
        });
        self.includes(item.markers).then(|| earlier.unwrap_or(today))
    }
}
