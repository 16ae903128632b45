//! Fills in what a sketch leaves open.

use crdsmith_model::Schema;
use crdsmith_server::validate::Segment;
use serde_json::Value;

use super::edit::child;
use super::maker::Maker;
use crate::solver::Sketch;

/// A rule that compares each item with each other one runs longest on items that differ.
const MOST_VARIED: usize = 4096;

impl<'a> Maker<'a> {
    pub(crate) fn complete(&self, node: &'a Schema, sketch: &Sketch) -> Value {
        self.draw_over(node, self.minimal(node), sketch)
    }

    fn draw_over(&self, node: &'a Schema, value: Value, sketch: &Sketch) -> Value {
        match sketch {
            Sketch::Any => value,
            Sketch::Exactly(value) => value.clone(),
            Sketch::List { items, size } => {
                let node_of_items = child(node, &Segment::Index(0));
                let drawn =
                    |(index, item)| self.draw_over(node_of_items, item, items.get(&index).unwrap_or(&Sketch::Any));
                self.items(node, *size, MOST_VARIED).into_iter().enumerate().map(drawn).collect()
            }
            Sketch::Object { fields, size } => {
                let mut object = if let Value::Object(entries) = value { entries } else { Default::default() };
                if let Some(size) = *size {
                    // Spare fields go again below, once it is known how many the sketch has.
                    self.fill(node, &mut object, size.saturating_add(fields.len()));
                }
                for (name, sketch) in fields {
                    let before = object.remove(name);
                    let Some(sketch) = sketch else { continue };
                    let before = before.unwrap_or_else(|| self.field(node, name));
                    object
                        .insert(name.clone(), self.draw_over(child(node, &Segment::Key(name.clone())), before, sketch));
                }
                let is_spare = |name: &&String| !fields.contains_key(*name) && !node.requires(name);
                let excess = size.map_or(0, |size| object.len().saturating_sub(size));
                for name in Vec::from_iter(object.keys().rev().filter(is_spare).take(excess).cloned()) {
                    object.remove(&name);
                }
                object.into()
            }
        }
    }
}
