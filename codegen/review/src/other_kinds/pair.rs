//! Pairs the objects of two releases by identity.

use std::collections::HashMap;

use crdsmith_model::{Document, Node};

use super::filled::{self, Filled};
use super::secrets;
use super::tree::{self, Difference};

/// One object in both releases, or in one of them. It holds no secret value and no server's bookkeeping.
pub struct Pair {
    pub identity: Identity,
    pub old: Option<Node>,
    pub new: Option<Node>,
    pub(super) filled: Filled,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

/// In the order of OLD, then what only NEW has. Objects that name no namespace get `namespace`.
pub fn pair(old: Vec<Document>, new: Vec<Document>, namespace: Option<&str>) -> Vec<Pair> {
    let (old, new) = (distinct(old, namespace), distinct(new, namespace));
    let partners = partners(&old, &new);
    let mut new: Vec<_> = new.into_iter().map(Some).collect();
    let mut pairs = Vec::new();
    for ((identity, old), partner) in old.into_iter().zip(partners) {
        let new = partner.and_then(|index| new.get_mut(index)?.take());
        pairs.push(Pair::new(identity, Some(old), new.map(|(_, node)| node)));
    }
    pairs.extend(new.into_iter().flatten().map(|(identity, new)| Pair::new(identity, None, Some(new))));
    pairs
}

impl Pair {
    fn new(identity: Identity, mut old: Option<Node>, mut new: Option<Node>) -> Self {
        let filled = Filled::of(&identity, old.as_ref(), new.as_ref());
        old.iter_mut().chain(&mut new).for_each(filled::strip_bookkeeping);
        secrets::hide(old.as_mut(), new.as_mut());
        // A namespace that only one side spells out is where the other is installed.
        if let (Some(old), Some(new)) = (&mut old, &mut new) {
            for metadata in [old, new].into_iter().filter_map(|object| object.get_mut("metadata")) {
                metadata.remove("namespace");
            }
        }
        Self { identity, old, new, filled }
    }

    /// Empty unless both releases have the object.
    pub fn differences(&self) -> Vec<Difference> {
        let both = self.old.as_ref().zip(self.new.as_ref());
        both.map(|(old, new)| tree::differences(old, new, &self.filled)).unwrap_or_default()
    }
}

impl Identity {
    fn without_namespace(&self) -> (&str, &str, &str) {
        (&self.group, &self.kind, &self.name)
    }
}

/// Of two objects with one identity the later counts, as it does for `kubectl apply`.
fn distinct(documents: Vec<Document>, namespace: Option<&str>) -> Vec<(Identity, Node)> {
    let (mut positions, mut objects) = (HashMap::new(), Vec::new());
    for document in documents {
        let (Some(kind), Some(name)) = (document.kind(), document.name()) else { continue };
        let group = document.api_version().and_then(|version| version.split_once('/')).unwrap_or_default().0;
        let namespace = document.namespace().filter(|own| !own.is_empty()).or(namespace).map(str::to_owned);
        let identity = Identity { group: group.to_owned(), kind: kind.to_owned(), namespace, name: name.to_owned() };
        let position = *positions.entry(identity.clone()).or_insert(objects.len());
        match objects.get_mut(position) {
            Some((_, earlier)) => *earlier = document.root,
            None => objects.push((identity, document.root)),
        }
    }
    objects
}

/// For each object of OLD, its index in NEW. One without a namespace pairs with its only namesake.
fn partners(old: &[(Identity, Node)], new: &[(Identity, Node)]) -> Vec<Option<usize>> {
    let exact: HashMap<_, _> = new.iter().enumerate().map(|(index, (identity, _))| (identity, index)).collect();
    let mut namesakes = HashMap::<_, (usize, Vec<_>)>::new();
    for (identity, _) in old {
        namesakes.entry(identity.without_namespace()).or_default().0 += 1;
    }
    for (index, (identity, _)) in new.iter().enumerate() {
        namesakes.entry(identity.without_namespace()).or_default().1.push((index, identity));
    }
    let namesake = |identity: &Identity| match namesakes.get(&identity.without_namespace())? {
        (1, found) => match found[..] {
            [(index, other)] if identity.namespace.is_none() || other.namespace.is_none() => Some(index),
            _ => None,
        },
        _ => None,
    };
    old.iter().map(|(identity, _)| exact.get(identity).copied().or_else(|| namesake(identity))).collect()
}
