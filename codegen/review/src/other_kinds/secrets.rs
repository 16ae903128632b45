//! Keeps secret values out of every report, by replacing them before anything is compared.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use crdsmith_model::{Data, Node};

/// The placeholders of OLD, of NEW, and of a value that did not change. None says anything of the value.
const OLD: &str = "(hidden: old value)";
const NEW: &str = "(hidden: new value)";
const SAME: &str = "(hidden)";

/// Hides the values of a Secret, and of any Secret that another object embeds.
pub(super) fn hide(old: Option<&mut Node>, new: Option<&mut Node>) {
    let [old, new] = [old, new].map(|object| {
        let mut values = Vec::new();
        if let Some(object) = object {
            collect(object, &mut values);
        }
        values
    });
    let [in_old, in_new] = [&old, &new].map(|values| {
        values.iter().map(|(key, value)| (key.clone(), value.to_value().to_string())).collect::<HashSet<_>>()
    });
    for (values, other, changed) in [(old, in_new, OLD), (new, in_old, NEW)] {
        for (key, value) in values {
            let is_same = other.contains(&(key, value.to_value().to_string()));
            value.data = Data::String(if is_same { SAME } else { changed }.to_owned());
        }
    }
}

fn collect<'a>(node: &'a mut Node, values: &mut Vec<(String, &'a mut Node)>) {
    let is_secret = node.get("kind").and_then(Node::as_str) == Some("Secret");
    if is_secret {
        merge_string_data(node);
    }
    match &mut node.data {
        Data::List(items) => items.iter_mut().for_each(|item| collect(item, values)),
        Data::Map(entries) => {
            for (key, child) in entries {
                match key.as_str() {
                    "data" | "stringData" if is_secret => collect_values(child, values),
                    // Deployment tools keep a copy of the whole Secret in an annotation.
                    "metadata" if is_secret => {
                        child.get_mut("annotations").into_iter().for_each(|map| collect_values(map, values));
                    }
                    _ => collect(child, values),
                }
            }
        }
        Data::Null | Data::Bool(_) | Data::Number(_) | Data::String(_) => {}
    }
}

fn collect_values<'a>(map: &'a mut Node, values: &mut Vec<(String, &'a mut Node)>) {
    if !map.is_map() {
        values.extend((!map.is_null()).then_some((String::new(), map)));
    } else if let Data::Map(entries) = &mut map.data {
        values.extend(entries.iter_mut().map(|(key, value)| (key.clone(), value)));
    }
}

/// A server moves `stringData` into `data`.
fn merge_string_data(secret: &mut Node) {
    let Some(plain) = secret.get("stringData").filter(|plain| plain.is_map()) else { return };
    let mut entries = secret.get("data").map(Node::entries).unwrap_or_default().to_vec();
    let positions: HashMap<_, _> = entries.iter().enumerate().map(|(index, (key, _))| (key.clone(), index)).collect();
    for (key, value) in plain.entries() {
        let data = value.as_str().map_or(value.data.clone(), |text| Data::String(BASE64_STANDARD.encode(text)));
        let entry = (key.clone(), Node { line: value.line, data });
        match positions.get(key).and_then(|&index| entries.get_mut(index)) {
            Some(existing) => *existing = entry,
            None => entries.push(entry),
        }
    }
    let line = plain.line;
    secret.remove("stringData");
    secret.insert("data", Node { line, data: Data::Map(entries) });
}
