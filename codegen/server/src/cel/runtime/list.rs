//! Lists, and how `x-kubernetes-list-type` changes their equality and concatenation.

use std::borrow::Cow;
use std::sync::Arc;

use crdsmith_model::ListType;
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::value::Extent;
use super::{Fault, Map, Val};
use crate::cel::escape::escape;
use crate::cel::node::TypedNode;

const UNHASHABLE: &str = "the server cannot compare or join sets of objects, lists or bytes";

#[derive(Clone, Debug)]
pub(in crate::cel) enum List<'a> {
    Json(&'a [Value], Option<TypedNode<'a>>),
    Built(Arc<Built<'a>>),
}

#[derive(Debug)]
pub(in crate::cel) struct Built<'a> {
    items: Vec<Val<'a>>,
    /// A list from the resource passes its schema on to what is made by adding to it.
    node: Option<TypedNode<'a>>,
    pub(super) extent: Extent,
}

/// What a set knows an item by, and a map list its keys. The server hashes the JSON as it was written on the left
/// and the converted value on the right, so that a set of durations equals no other, and `1` differs from `1.0`.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Double(u64),
    String(Cow<'a, str>),
    Converted(&'static str, i64, u32),
}

impl<'a> List<'a> {
    pub fn build(items: Vec<Val<'a>>, node: Option<TypedNode<'a>>) -> Result<Self, Fault> {
        Ok(Self::Built(Arc::new(Built { extent: Extent::around(items.iter())?, items, node })))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Json(items, _) => items.len(),
            Self::Built(built) => built.items.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<Val<'a>> {
        match self {
            Self::Json(items, node) => Some(Val::from_json(items.get(index)?, node.and_then(TypedNode::element))),
            Self::Built(built) => built.items.get(index).cloned(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Val<'a>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index).unwrap_or(Val::Null))
    }

    /// The schema, if it is a list from the resource.
    pub fn node(&self) -> Option<TypedNode<'a>> {
        match self {
            Self::Json(_, node) => *node,
            Self::Built(built) => built.node,
        }
    }

    pub fn without_schema(&self) -> Self {
        match self {
            Self::Json(items, _) => Self::Json(items, None),
            Self::Built(_) => self.clone(),
        }
    }

    fn list_type(&self) -> ListType {
        self.node().and_then(|node| node.schema().list_type).unwrap_or_default()
    }

    pub fn contains(&self, wanted: &Val<'a>) -> Result<bool, Fault> {
        let is_typed = self.node().is_some();
        let mut outcome = Ok(false);
        for item in self.iter() {
            match Fault::survivable(if is_typed { item.is_same(wanted) } else { wanted.is_same(&item) })? {
                Ok(true) => return Ok(true),
                Err(error) if is_typed && outcome.is_ok() => outcome = Err(error),
                Ok(false) | Err(_) => {}
            }
        }
        outcome
    }

    /// Only the left side's list type counts.
    pub(super) fn equals(&self, other: &Self) -> Result<bool, Fault> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let mut pairs = self.iter().zip(other.iter());
        match self.list_type() {
            ListType::Atomic if self.node().is_none() => all(pairs.by_ref(), |(a, b)| a.may_equal(&b)),
            ListType::Atomic => all(pairs.by_ref(), |(a, b)| a.is_same(&b)),
            ListType::Set => {
                let members = self.members()?;
                all(other.iter(), |item| Ok(members.contains(&identity(item)?)))
            }
            ListType::Map => {
                let places = self.places()?;
                all(other.iter(), |item| {
                    let own = places.get(&self.key(&item)?).and_then(|place| self.get(*place));
                    own.map_or(Ok(false), |own| own.is_same(&item))
                })
            }
        }
    }

    /// A set gains what it lacks. In a map list, an item replaces the one with its key.
    pub fn concatenate(&self, other: &Self) -> Result<Self, Fault> {
        let Some(node) = self.node() else {
            return if self.is_empty() {
                Ok(other.clone())
            } else {
                Self::build(self.iter().chain(other.iter()).collect(), None)
            };
        };
        let mut items: Vec<_> = self.iter().collect();
        let list_type = self.list_type();
        let mut members = if list_type == ListType::Set { self.members()? } else { HashSet::default() };
        let places = if list_type == ListType::Map { self.places()? } else { HashMap::default() };
        for item in other.iter() {
            if list_type == ListType::Set && !members.insert(identity(item.clone())?) {
                continue;
            }
            match places.get(&self.key(&item)?).and_then(|place| items.get_mut(*place)) {
                Some(replaced) => *replaced = adopt(item),
                None => items.push(adopt(item)),
            }
        }
        Self::build(items, Some(node))
    }

    fn members(&self) -> Result<HashSet<Identity<'a>>, Fault> {
        self.without_schema().iter().map(identity).collect()
    }

    fn places(&self) -> Result<HashMap<Vec<Identity<'a>>, usize>, Fault> {
        self.iter().enumerate().map(|(place, item)| Ok((self.key(&item)?, place))).collect()
    }

    /// The server looks a key up by its escaped name, so it misses one that has a dash or a dot.
    fn key(&self, item: &Val<'a>) -> Result<Vec<Identity<'a>>, Fault> {
        let (Some(node), Val::Map(Map::Json(fields, _))) = (self.node(), item) else { return Ok(Vec::new()) };
        let value = |name: &String| fields.get(&*escape(name).unwrap_or(name.into())).unwrap_or(&Value::Null);
        node.schema().list_map_keys.iter().map(|name| identity(Val::from_json(value(name), None))).collect()
    }
}

pub(super) fn all<T>(items: impl Iterator<Item = T>, test: impl Fn(T) -> Result<bool, Fault>) -> Result<bool, Fault> {
    items.map(test).find(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true))
}

fn identity(value: Val) -> Result<Identity, Fault> {
    Ok(match value {
        Val::Null => Identity::Null,
        Val::Bool(value) => Identity::Bool(value),
        Val::Int(value) => Identity::Int(value),
        // Adding zero makes the two zeros one.
        Val::Double(value) => Identity::Double((value + 0.0).to_bits()),
        Val::String(text) => Identity::String(text),
        Val::Duration(nanoseconds) => Identity::Converted("duration", nanoseconds, 0),
        Val::Timestamp(moment) => Identity::Converted("timestamp", moment.seconds, moment.nanoseconds),
        Val::List(_) | Val::Map(_) | Val::Bytes(_) => return Err(Fault::Crash(UNHASHABLE)),
        other => Identity::Converted(other.type_name(), 0, 0),
    })
}

/// The server reads an added item through the list's schema again, which fails for all that is no longer JSON.
fn adopt(item: Val) -> Val {
    match item {
        Val::Duration(_) | Val::Timestamp(_) | Val::Bytes(_) | Val::Map(Map::Built(_)) => Val::Invalid(UNREADABLE),
        Val::List(List::Built(built)) if built.node.is_none() => Val::Invalid(UNREADABLE),
        item => item,
    }
}

const UNREADABLE: &str =
    "the server cannot read a time, bytes or a literal list or map that was added to a field's list";
