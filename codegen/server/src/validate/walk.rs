//! Visits the objects and lists of a value that a schema describes, parents first.

use crdsmith_model::Schema;
use serde_json::Value;

use super::trail::Trail;

pub(super) fn walk(schema: &Schema, value: &Value, trail: &Trail, visit: &mut impl FnMut(&Schema, &Value, &Trail)) {
    visit(schema, value, trail);
    match (value, &schema.items) {
        (Value::Object(entries), _) => {
            for (key, entry) in entries.iter().filter(|(_, entry)| is_compound(entry)) {
                if let Some((schema, trail)) = enter(schema, key, trail) {
                    walk(schema, entry, &trail, visit);
                }
            }
        }
        (Value::Array(items), Some(schema)) => {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| is_compound(item)) {
                walk(schema, item, &trail.index(index), visit);
            }
        }
        _ => {}
    }
}

pub(super) fn walk_mut(
    schema: &Schema,
    value: &mut Value,
    trail: &Trail,
    visit: &mut impl FnMut(&Schema, &mut Value, &Trail),
) {
    visit(schema, value, trail);
    match (value, &schema.items) {
        (Value::Object(entries), _) => {
            for (key, entry) in entries.iter_mut().filter(|(_, entry)| is_compound(entry)) {
                if let Some((schema, trail)) = enter(schema, key, trail) {
                    walk_mut(schema, entry, &trail, visit);
                }
            }
        }
        (Value::Array(items), Some(schema)) => {
            for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| is_compound(item)) {
                walk_mut(schema, item, &trail.index(index), visit);
            }
        }
        _ => {}
    }
}

fn enter<'s, 't>(schema: &'s Schema, key: &'t str, trail: &'t Trail) -> Option<(&'s Schema, Trail<'t>)> {
    match schema.property(key) {
        Some(field) => Some((field, trail.field(key))),
        None => Some((schema.values()?, Trail::Key(trail, key))),
    }
}

pub(super) fn is_compound(value: &Value) -> bool {
    value.is_object() || value.is_array()
}
