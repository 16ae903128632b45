//! Maps and objects.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::list::all;
use super::value::Extent;
use super::{Fault, Val};
use crate::Feature;
use crate::cel::escape::{escape, unescape};
use crate::cel::node::{Shape, TypedNode};

type Fields = serde_json::Map<String, Value>;

#[derive(Clone, Debug)]
pub(in crate::cel) enum Map<'a> {
    Json(&'a Fields, Option<TypedNode<'a>>),
    Built(Arc<Built<'a>>),
}

#[derive(Debug, Default)]
pub(in crate::cel) struct Built<'a> {
    entries: Vec<(Val<'a>, Val<'a>)>,
    places: HashMap<Key<'a>, usize>,
    pub(super) extent: Extent,
}

/// A value as the key of a map or a member of a constant list. Equal numbers of any type are one key.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::cel) enum Key<'a> {
    Null,
    Bool(bool),
    Whole(i128),
    Fraction(u64),
    String(Cow<'a, str>),
    Duration(i64),
    Timestamp(i64, u32),
}

impl<'a> Key<'a> {
    /// Lists, maps and the like are keys that equal no other.
    pub fn of(value: &Val<'a>) -> Result<Option<Self>, Fault> {
        Ok(Some(match value {
            Val::Null => Self::Null,
            Val::Bool(value) => Self::Bool(*value),
            Val::Int(value) => Self::Whole((*value).into()),
            Val::Uint(value) => Self::Whole((*value).into()),
            Val::Double(value) if value.fract() == 0.0 && value.abs() < 1e30 => Self::Whole(*value as i128),
            Val::Double(value) if !value.is_nan() => Self::Fraction(value.to_bits()),
            Val::String(text) => Self::String(text.clone()),
            Val::Duration(nanoseconds) => Self::Duration(*nanoseconds),
            Val::Timestamp(moment) => Self::Timestamp(moment.seconds, moment.nanoseconds),
            Val::Bytes(_) => return Err(Fault::Crash("the server cannot use bytes as a key")),
            _ => return Ok(None),
        }))
    }
}

impl<'a> Built<'a> {
    /// Whether the key is new. If not, the value replaces the earlier one.
    pub fn insert(&mut self, key: Val<'a>, value: Val<'a>) -> Result<bool, Fault> {
        let end = self.entries.len();
        let place = Key::of(&key)?.map_or(end, |key| *self.places.entry(key).or_insert(end));
        match self.entries.get_mut(place) {
            Some((_, earlier)) => *earlier = value,
            None => self.entries.push((key, value)),
        }
        Ok(place == end)
    }

    pub fn finish(mut self) -> Result<Val<'a>, Fault> {
        self.extent = Extent::around(self.entries.iter().flat_map(|(key, value)| [key, value]))?;
        Ok(Val::Map(Map::Built(Arc::new(self))))
    }
}

impl<'a> Map<'a> {
    pub fn builder() -> Built<'a> {
        Built::default()
    }

    /// Null and undeclared fields count.
    pub fn len(&self) -> usize {
        match self {
            Self::Json(fields, _) => fields.len(),
            Self::Built(built) => built.entries.len(),
        }
    }

    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Json(_, Some(_)))
    }

    pub fn without_schema(&self) -> Self {
        match self {
            Self::Json(fields, _) => Self::Json(fields, None),
            Self::Built(_) => self.clone(),
        }
    }

    pub fn get(&self, key: &Val<'a>) -> Result<Option<Val<'a>>, Fault> {
        match (self, key) {
            (Self::Json(fields, node), Val::String(key)) => Ok(field(fields, *node, key)),
            (Self::Json(_, Some(_)), _) => Err(Fault::unfit("a map with string keys", &[key])),
            (Self::Json(_, None), _) => Ok(None),
            (Self::Built(built), _) => {
                let place = Key::of(key)?.and_then(|key| built.places.get(&key).copied());
                Ok(place.and_then(|place| built.entries.get(place)).map(|(_, value)| value.clone()))
            }
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = (Val<'a>, Val<'a>)> + '_> {
        match self {
            Self::Built(built) => Box::new(built.entries.iter().cloned()),
            &Self::Json(fields, node) => Box::new(fields.iter().filter_map(move |(name, value)| {
                let (key, child) = match node.map(|node| (node, node.shape())) {
                    None => (name.into(), None),
                    Some((_, Shape::Map(values))) => (name.into(), Some(values)),
                    Some((node, _)) => (escape(name).unwrap_or(name.into()), Some(node.property(name)?)),
                };
                Some((Val::String(key), Val::from_json(value, child)))
            })),
        }
    }

    pub(super) fn equals(&self, other: &Self) -> Result<bool, Fault> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let &Self::Json(fields, Some(node)) = self else {
            return all(self.iter(), |(key, own)| other.get(&key)?.map_or(Ok(false), |their| own.may_equal(&their)));
        };
        all(fields.iter(), |(name, json)| {
            let child = node.element().or_else(|| node.property(name));
            match (child.filter(|child| !matches!(child.shape(), Shape::Untyped)), other) {
                // The server overlooks an undeclared field that only one side has.
                (None, Self::Json(theirs, _)) => Ok(theirs.get(name).map_or(child.is_none(), |their| json == their)),
                _ => match (field(fields, Some(node), name), other.get(&name.as_str().into())?) {
                    (Some(own), Some(their)) => own.is_same(&their),
                    (own, their) => Ok(own.is_none() && their.is_none() && node.target.has(Feature::NullFields)),
                },
            }
        })
    }
}

/// In an object, a name is unescaped and a null field is absent. In a map, neither holds.
fn field<'a>(fields: &'a Fields, node: Option<TypedNode<'a>>, key: &str) -> Option<Val<'a>> {
    let Some(node) = node else { return fields.get(key).map(|value| Val::from_json(value, None)) };
    if let Shape::Map(values) = node.shape() {
        return fields.get(key).map(|value| Val::from_json(value, Some(values)));
    }
    let name = unescape(key)?;
    let value = fields.get(&*name).filter(|value| !value.is_null())?;
    Some(Val::from_json(value, Some(node.property(&name)?)))
}
