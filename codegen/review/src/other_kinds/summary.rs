//! Says in sentences what changed in the objects, each sentence once however many objects it is true of.

use std::collections::HashMap;

use crdsmith_model::prose::{code, literal, short_list, shorten};
use crdsmith_model::{Data, Node};
use serde::Serialize;

use super::pair::Pair;
use super::secrets::is_sensitive;
use super::tree::{Detail, Difference};
use super::urls::masked;
use super::{containers, permissions};

/// How many names one sentence lists.
pub(super) const MOST_NAMED: usize = 12;

#[derive(Debug, Serialize)]
pub struct ObjectChange {
    pub topic: Topic,
    /// Users' text stands in backticks.
    pub summary: String,
    /// Each as `Kind/name` or `Kind/namespace/name`.
    pub objects: Vec<String>,
}

/// In the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Removed,
    Added,
    Permissions,
    Images,
    Arguments,
    Environment,
    Other,
}

pub(super) type Sentence = (Topic, String);

pub fn summarize(pairs: Vec<Pair>) -> Vec<ObjectChange> {
    let mut namespaces = pairs.iter().filter_map(|pair| pair.identity.namespace.as_ref());
    let has_several_namespaces = namespaces.next().is_some_and(|first| namespaces.any(|other| other != first));
    let (mut positions, mut changes) = (HashMap::new(), Vec::new());
    for mut pair in pairs {
        let namespace = pair.identity.namespace.as_ref().filter(|_| has_several_namespaces);
        let parts = [Some(&pair.identity.kind), namespace, Some(&pair.identity.name)];
        let object = parts.into_iter().flatten().cloned().collect::<Vec<_>>().join("/");
        for (topic, summary) in sentences(&mut pair) {
            let position = *positions.entry((topic, summary.clone())).or_insert(changes.len());
            match changes.get_mut(position) {
                None => changes.push(ObjectChange { topic, summary, objects: vec![object.clone()] }),
                Some(change) if change.objects.last() == Some(&object) => {}
                Some(change) => change.objects.push(object.clone()),
            }
        }
    }
    changes.sort_by_key(|change| change.topic);
    changes
}

/// Each specialist takes what it has described out of the pair, and the rest is compared as data.
fn sentences(pair: &mut Pair) -> Vec<Sentence> {
    let mut sentences = match (&pair.old, &pair.new) {
        (Some(_), None) => vec![(Topic::Removed, "removed".to_owned())],
        (None, Some(_)) => vec![(Topic::Added, "added".to_owned())],
        _ => Vec::new(),
    };
    sentences.extend(permissions::take(pair));
    sentences.extend(containers::take(pair));
    for Difference { path, details } in pair.differences() {
        let is_secret = pair.identity.kind == "Secret" || path.last().is_some_and(|key| is_sensitive(key));
        let path = path.join(".");
        let subject = if path.is_empty() { "the object".to_owned() } else { code(&masked(&path)) };
        sentences
            .extend(details.iter().map(|detail| (Topic::Other, format!("{subject} {}", predicate(detail, is_secret)))));
    }
    sentences
}

fn predicate(detail: &Detail, is_secret: bool) -> String {
    match detail {
        Detail::Reordered { .. } => "is reordered".to_owned(),
        Detail::Removed(entries) => format!("loses {}", entry_names(entries, is_secret)),
        Detail::Added(entries) => format!("gains {}", entry_names(entries, is_secret)),
        Detail::Changed { old, new } => match (brief(old), brief(new)) {
            (Some(old), Some(new)) if !is_secret && old != new => format!("{old} → {new}"),
            _ => "changed".to_owned(),
        },
    }
}

fn entry_names(entries: &Node, is_secret: bool) -> String {
    let keys = entries.entries().iter().map(|(key, value)| match brief(value) {
        Some(value) if !is_secret && !is_sensitive(key) => format!("{} ({value})", code(key)),
        _ => code(key),
    });
    let items = entries.items().iter().map(|item| match item.get("name").unwrap_or(item).as_str() {
        Some(name) => code(&shorten(&masked(name), 80)),
        None => code(&shorten(&masked(&item.to_value().to_string()), 80)),
    });
    short_list(keys.chain(items), MOST_NAMED)
}

/// A value that fits in a sentence.
pub(super) fn brief(node: &Node) -> Option<String> {
    match &node.data {
        Data::String(text) if text.len() > 60 || text.contains('\n') => None,
        Data::List(_) | Data::Map(_) => None,
        Data::String(text) => Some(literal(&masked(text).into())),
        Data::Null | Data::Bool(_) | Data::Number(_) => Some(literal(&node.to_value())),
    }
}

/// `gains a and b; loses c`, without the verbs that have no names.
pub(super) fn clauses<const N: usize>(verbs: [(&str, Vec<String>); N]) -> Option<String> {
    let named = verbs.into_iter().filter(|(_, names)| !names.is_empty());
    let clauses: Vec<_> = named.map(|(verb, names)| format!("{verb} {}", short_list(names, MOST_NAMED))).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}
