//! YAML as dyff prints it: its own order of keys, its own quoting, and no folding.

use std::cmp::Reverse;

use crdsmith_model::{Data, Node};
use serde_json::Value;

/// A map starts with the keys of the row that it shares most with.
const KEY_ORDERS: [&[&str]; 13] = [
    &["name", "director_uuid", "releases", "instance_groups", "networks", "resource_pools", "compilation"],
    &["name", "url", "version", "sha1"],
    &["jobs", "resources", "resource_types"],
    &["name", "type", "source"],
    &["get"],
    &["put"],
    &["task"],
    &["releases", "instance_groups", "configuration", "variables"],
    &["auth", "templates"],
    &["apiVersion", "kind", "metadata", "spec", "status"],
    &["name"],
    &["key"],
    &["id"],
];

pub(super) fn lines(node: &Node) -> Vec<String> {
    match &node.data {
        Data::Map(entries) if !entries.is_empty() => {
            ordered(node).into_iter().flat_map(|(key, value)| entry(key, value)).collect()
        }
        Data::List(items) if !items.is_empty() => items.iter().flat_map(|item| after("- ", item)).collect(),
        Data::String(text) if text.contains('\n') => ["|"].into_iter().chain(text.lines()).map(str::to_owned).collect(),
        Data::String(text) if needs_quotes(text) => vec![Value::from(text.as_str()).to_string()],
        Data::String(text) => vec![text.clone()],
        Data::Null | Data::Bool(_) | Data::Number(_) | Data::List(_) | Data::Map(_) => {
            vec![node.to_value().to_string()]
        }
    }
}

fn entry(key: &str, value: &Node) -> Vec<String> {
    let indent = match (value.entries(), value.items()) {
        ([], []) => return after(&format!("{key}: "), value),
        ([], _) => "",
        _ => "  ",
    };
    [format!("{key}:")].into_iter().chain(lines(value).iter().map(|line| format!("{indent}{line}"))).collect()
}

/// A value that starts on the line of its key or dash.
fn after(lead: &str, value: &Node) -> Vec<String> {
    let leads = [lead].into_iter().chain(std::iter::repeat("  "));
    leads.zip(lines(value)).map(|(lead, line)| format!("{lead}{line}")).collect()
}

fn ordered(map: &Node) -> Vec<&(String, Node)> {
    let mut entries: Vec<_> = map.entries().iter().collect();
    let shared = |row: &[&str]| row.iter().filter(|key| map.get(key).is_some()).count();
    if let Some(row) = KEY_ORDERS.iter().filter(|row| shared(row) > 0).min_by_key(|row| Reverse(shared(row))) {
        entries.sort_by_cached_key(|(key, value)| {
            (row.iter().position(|known| known == key).unwrap_or(row.len()), depth(value))
        });
    }
    entries
}

fn depth(node: &Node) -> usize {
    let children = node.entries().iter().map(|(_, value)| value).chain(node.items());
    children.map(|child| depth(child) + 1).max().unwrap_or(0)
}

fn needs_quotes(text: &str) -> bool {
    text.contains([' ', '*', '&', ':', ','])
        || text.starts_with('-')
        || text.chars().all(|c| c.is_ascii_digit() || ".e+".contains(c))
        || ["true", "false", "null", ".nan", ".inf"].contains(&text.to_lowercase().as_str())
}
