//! Compares two documents as plain data, with list entries paired by name where they have one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::discriminant;

use crdsmith_model::{Data, Node};
use serde_json::Value;

use super::filled::{Defaults, Filled};

/// Everything that differs at one node, without what differs below it.
pub struct Difference {
    /// Keys, and the names of list entries.
    pub path: Vec<String>,
    /// The positions in `path` of entries that go by another field than `name`, which may hold anything.
    pub by_value: Vec<usize>,
    pub details: Vec<Detail>,
}

pub enum Detail {
    /// The entries that both lists have, in the order of each.
    Reordered {
        old: Vec<String>,
        new: Vec<String>,
    },
    /// A map or a list of the entries concerned.
    Removed(Node),
    Added(Node),
    Changed {
        old: Node,
        new: Node,
    },
}

/// Depth first, in the order of OLD.
pub(super) fn differences(old: &Node, new: &Node, filled: &Filled) -> Vec<Difference> {
    let mut walk = Walk { filled, path: Vec::new(), by_value: Vec::new(), found: Vec::new() };
    walk.node("", old, new);
    walk.found
}

/// Equal for two values that stand under the key `parent` and mean the same to a server.
pub(super) fn fingerprint(parent: &str, node: &Node, defaults: Defaults) -> String {
    fn essence(parent: &str, node: &Node, defaults: Defaults) -> Value {
        match &node.data {
            Data::List(items) => items.iter().map(|item| essence(parent, item, defaults)).collect(),
            Data::Map(entries) => {
                let own = entries.iter().filter(|(key, value)| !defaults.supply(parent, node, key, value));
                own.map(|(key, value)| (key.clone(), essence(key, value, defaults))).collect()
            }
            Data::Null | Data::Bool(_) | Data::Number(_) | Data::String(_) => node.to_value(),
        }
    }
    essence(parent, node, defaults).to_string()
}

struct Walk<'a> {
    filled: &'a Filled,
    path: Vec<String>,
    by_value: Vec<usize>,
    found: Vec<Difference>,
}

impl Walk<'_> {
    fn node(&mut self, parent: &str, old: &Node, new: &Node) {
        match (&old.data, &new.data) {
            (Data::Map(_), Data::Map(_)) => self.maps(parent, old, new),
            (Data::List(old), Data::List(new)) => self.lists(parent, old, new),
            (Data::String(old), Data::String(new)) if old == new => {}
            (was, is) if discriminant(was) == discriminant(is) && old.to_value() == new.to_value() => {}
            _ => self.record([Some(Detail::Changed { old: old.clone(), new: new.clone() })]),
        }
    }

    fn child(&mut self, segment: &str, parent: &str, old: &Node, new: &Node) {
        self.path.push(segment.to_owned());
        self.node(parent, old, new);
        self.path.pop();
    }

    fn record(&mut self, details: impl IntoIterator<Item = Option<Detail>>) {
        let details: Vec<_> = details.into_iter().flatten().collect();
        if !details.is_empty() {
            self.found.push(Difference { path: self.path.clone(), by_value: self.by_value.clone(), details });
        }
    }

    fn maps(&mut self, parent: &str, old: &Node, new: &Node) {
        let [in_old, in_new] =
            [old, new].map(|map| map.entries().iter().map(|(key, value)| (key, value)).collect::<HashMap<_, _>>());
        let only_in = |map: &Node, other: &HashMap<_, _>, defaults: Defaults| {
            let is_own =
                |(key, value): &&(String, Node)| !other.contains_key(key) && !defaults.supply(parent, map, key, value);
            let entries: Vec<_> = map.entries().iter().filter(is_own).cloned().collect();
            (!entries.is_empty()).then_some(Node { line: map.line, data: Data::Map(entries) })
        };
        let (removed, added) = (only_in(old, &in_new, self.filled.old), only_in(new, &in_old, self.filled.new));
        self.record([removed.map(Detail::Removed), added.map(Detail::Added)]);
        for (key, old) in old.entries() {
            if let Some(new) = in_new.get(key) {
                self.child(key, key, old, new);
            }
        }
    }

    fn lists(&mut self, parent: &str, old: &[Node], new: &[Node]) {
        if let Some([old_names, new_names]) = names(old, new) {
            self.entries((old, &old_names), (new, &new_names), |name, _| name.to_owned());
            let in_new: HashMap<_, _> = new_names.iter().zip(new).collect();
            for (name, old) in old_names.iter().zip(old) {
                if let Some(new) = in_new.get(name) {
                    let outer = self.by_value.len();
                    self.by_value
                        .extend((old.get("name").and_then(Node::as_str) != Some(name)).then_some(self.path.len()));
                    self.child(name, parent, old, new);
                    self.by_value.truncate(outer);
                }
            }
        } else if let ([old], [new]) = (old, new) {
            self.child("0", parent, old, new);
        } else {
            let [old_prints, new_prints] = [(old, self.filled.old), (new, self.filled.new)].map(|(items, defaults)| {
                items.iter().map(|item| fingerprint(parent, item, defaults)).collect::<Vec<_>>()
            });
            self.entries((old, &old_prints), (new, &new_prints), |print, item| item.as_str().unwrap_or(print).into());
        }
    }

    /// Compares two lists as multisets of their entries' keys.
    fn entries(&mut self, old: Keyed, new: Keyed, label: fn(&str, &Node) -> String) {
        let ((old_shared, removed), (new_shared, added)) = (split(old, new.1), split(new, old.1));
        let is_reordered = old_shared.iter().map(|(key, _)| key).ne(new_shared.iter().map(|(key, _)| key));
        let labels = |shared: &[(&str, &Node)]| shared.iter().map(|(key, item)| label(key, item)).collect();
        let list = |items: Vec<Node>| (!items.is_empty()).then_some(Node { line: 0, data: Data::List(items) });
        self.record([
            is_reordered.then(|| Detail::Reordered { old: labels(&old_shared), new: labels(&new_shared) }),
            list(removed).map(Detail::Removed),
            list(added).map(Detail::Added),
        ]);
    }
}

/// A list, and the key of each entry.
type Keyed<'a> = (&'a [Node], &'a [String]);

/// The entries that the other list has too, and the rest.
fn split<'a>((items, keys): Keyed<'a>, other: &[String]) -> (Vec<(&'a str, &'a Node)>, Vec<Node>) {
    let mut unpaired = HashMap::<&str, usize>::new();
    for key in other {
        *unpaired.entry(key).or_default() += 1;
    }
    let (mut shared, mut own) = (Vec::new(), Vec::new());
    for (key, item) in keys.iter().zip(items) {
        match unpaired.get_mut(key.as_str()).filter(|left| **left > 0) {
            Some(left) => {
                *left -= 1;
                shared.push((key.as_str(), item));
            }
            None => own.push(item.clone()),
        }
    }
    (shared, own)
}

/// The names of the entries of both lists, if one field tells them all apart.
fn names(old: &[Node], new: &[Node]) -> Option<[Vec<String>; 2]> {
    let by = |name: &dyn Fn(&Node) -> Option<String>| Some([unique(old, name)?, unique(new, name)?]);
    let text = |item: &Node, key: &str| item.get(key)?.as_str().map(str::to_owned);
    let scalar = |item: &Node, key: &str| match &item.get(key)?.data {
        Data::Number(number) => Some(number.to_string()),
        _ => text(item, key),
    };
    let object = |item: &Node| {
        let metadata = item.get("metadata")?;
        let parts = [text(item, "apiVersion")?, text(item, "kind")?].into_iter().chain(text(metadata, "namespace"));
        Some(parts.chain([text(metadata, "name")?]).collect::<Vec<_>>().join("/"))
    };
    let other_fields = || {
        let entries = old.first().filter(|_| old.len() >= 4).map(Node::entries).unwrap_or_default();
        // Each candidate costs a pass over both lists.
        entries.iter().map(|(key, _)| key).collect::<BTreeSet<_>>().into_iter().take(64)
    };
    (["name", "key", "id", "manager"].iter().find_map(|key| by(&|item| scalar(item, key))))
        .or_else(|| other_fields().find_map(|key| by(&|item| text(item, key))))
        .or_else(|| by(&object))
}

fn unique(items: &[Node], name: &dyn Fn(&Node) -> Option<String>) -> Option<Vec<String>> {
    let names: Vec<_> = items.iter().map(name).collect::<Option<_>>()?;
    (names.iter().collect::<HashSet<_>>().len() == names.len()).then_some(names)
}
