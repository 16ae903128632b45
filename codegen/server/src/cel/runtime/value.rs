//! The values of expressions. Those from a resource borrow it, and are converted only when a rule reaches them.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;

use serde_json::Value;

use super::{Fault, List, Map, Outcome};
use crate::cel::library::{Cidr, NamedFormat, Quantity, Url};
use crate::cel::node::{Shape, TypedNode};
use crate::cel::syntax::Literal;
use crate::cel::types::{self, Type};
use crate::string_format::{self, Moment};

/// The most bytes and items in a value that a rule builds. Doubling a list costs one unit, so cost is no guard.
pub(in crate::cel) const MAX_WEIGHT: u64 = 1 << 25;
const MAX_DEPTH: u32 = 300;

#[derive(Clone, Debug)]
pub(in crate::cel) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Cow<'a, str>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Moment),
    List(List<'a>),
    /// Objects too.
    Map(Map<'a>),
    Optional(Option<Arc<Self>>),
    Type(&'static str),
    Url(Arc<Url>),
    Ip(IpAddr),
    Cidr(Cidr),
    Quantity(Arc<Quantity>),
    Semver(Arc<semver::Version>),
    Format(&'static NamedFormat),
    /// Data that does not fit its schema. It is an error only once a rule reads it.
    Invalid(&'static str),
}

/// How much there is of a value, counting shared parts each time they occur.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub weight: u64,
    pub depth: u32,
}

impl Extent {
    /// That of a list or map of `parts`.
    pub fn around<'v, 'a: 'v>(parts: impl Iterator<Item = &'v Val<'a>>) -> Result<Self, Fault> {
        let extent = parts.map(Val::extent).fold(Self::default(), |all, part| Self {
            weight: all.weight + part.weight + size_of::<Val>() as u64,
            depth: all.depth.max(part.depth + 1),
        });
        if extent.weight > MAX_WEIGHT * 4 || extent.depth > MAX_DEPTH { Err(Fault::too_large()) } else { Ok(extent) }
    }
}

impl<'a> Val<'a> {
    /// Without a node, or with an untyped one, JSON is taken as it comes.
    pub fn from_json(json: &'a Value, node: Option<TypedNode<'a>>) -> Self {
        let Some(node) = node else { return Self::from_plain_json(json) };
        let value = match (node.shape(), json) {
            (_, Value::Null) => node.schema().nullable.then_some(Self::Null),
            (Shape::Object | Shape::Map(_), Value::Object(fields)) => Some(Self::Map(Map::Json(fields, Some(node)))),
            (Shape::List(_), Value::Array(items)) => Some(Self::List(List::Json(items, Some(node)))),
            (Shape::String | Shape::IntOrString, Value::String(text)) => Some(text.as_str().into()),
            (Shape::Int | Shape::IntOrString, Value::Number(number)) => number.as_i64().map(Self::Int),
            (Shape::Double, Value::Number(number)) => number.as_f64().map(Self::Double),
            (Shape::Bool, Value::Bool(value)) => Some(Self::Bool(*value)),
            (Shape::Bytes, Value::String(text)) => {
                let undecodable =
                    Self::Invalid("the server decodes `format: byte` for rules as base64 without + and /");
                Some(string_format::parse_bytes(text).map_or(undecodable, |bytes| Self::Bytes(bytes.into())))
            }
            (Shape::Duration, Value::String(text)) => string_format::parse_duration(text).map(Self::Duration),
            (Shape::Date, Value::String(text)) => string_format::parse_date(text).map(Self::Timestamp),
            (Shape::DateTime, Value::String(text)) => string_format::parse_date_time(text).map(Self::Timestamp),
            (Shape::Untyped, _) => Some(Self::from_plain_json(json)),
            _ => None,
        };
        value.unwrap_or(Self::Invalid("a value is not of the type or format that its schema declares"))
    }

    fn from_plain_json(json: &'a Value) -> Self {
        match json {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(it) => it.as_i64().map_or_else(|| Self::Double(it.as_f64().unwrap_or(f64::NAN)), Self::Int),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::List(List::Json(items, None)),
            Value::Object(fields) => Self::Map(Map::Json(fields, None)),
        }
    }

    pub fn from_literal(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(value) => Self::Bool(*value),
            Literal::Int(value) => Self::Int(*value),
            Literal::Uint(value) => Self::Uint(*value),
            Literal::Double(value) => Self::Double(*value),
            Literal::String(text) => text.clone().into(),
            Literal::Bytes(bytes) => Self::Bytes(bytes.as_slice().into()),
        }
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Outcome<'a> {
        List::build(items.into_iter().collect(), None).map(Self::List)
    }

    pub fn valid(self) -> Outcome<'a> {
        match self {
            Self::Invalid(reason) => Err(Fault::error(reason)),
            value => Ok(value),
        }
    }

    /// A copy that does not copy text.
    pub fn lend(&'a self) -> Self {
        match self {
            Self::String(text) => Self::String(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    /// Whether it can be an index.
    pub fn is_plain_scalar(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Uint(_) | Self::Double(_) | Self::String(_))
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => Type::Null.name(),
            Self::Bool(_) => Type::Bool.name(),
            Self::Int(_) => Type::Int.name(),
            Self::Uint(_) => Type::Uint.name(),
            Self::Double(_) => Type::Double.name(),
            Self::String(_) => Type::String.name(),
            Self::Bytes(_) => Type::Bytes.name(),
            Self::Duration(_) => Type::Duration.name(),
            Self::Timestamp(_) => Type::Timestamp.name(),
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Url(_) => types::URL,
            Self::Ip(_) => types::IP,
            Self::Cidr(_) => types::CIDR,
            Self::Quantity(_) => types::QUANTITY,
            Self::Semver(_) => types::SEMVER,
            Self::Format(_) => types::FORMAT,
            Self::Invalid(_) => "invalid data",
        }
    }

    /// Of a list, the server looks only at the first item.
    pub fn is_of(&self, ty: &Type) -> bool {
        match (self, ty) {
            (_, Type::Dyn | Type::Variable(_)) | (Self::String(_), Type::String) => true,
            (Self::List(list), Type::List(item)) => list.get(0).is_none_or(|first| first.is_of(item)),
            _ => self.type_name() == ty.name(),
        }
    }

    /// The size that costs go by.
    pub fn size(&self) -> u64 {
        match self {
            Self::String(text) => text.chars().count() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::List(list) => list.len() as u64,
            Self::Map(map) => map.len() as u64,
            Self::Optional(Some(value)) => value.size(),
            Self::Ip(IpAddr::V4(_)) => 4,
            Self::Ip(IpAddr::V6(_)) => 16,
            Self::Cidr(cidr) => cidr.prefix.div_ceil(8).into(),
            _ => 1,
        }
    }

    pub(super) fn extent(&self) -> Extent {
        let flat = |weight: usize| Extent { weight: weight as u64, depth: 0 };
        match self {
            Self::String(text) => flat(text.len()),
            Self::Bytes(bytes) => flat(bytes.len()),
            Self::List(List::Built(built)) => built.extent,
            Self::Map(Map::Built(built)) => built.extent,
            Self::Optional(Some(value)) => {
                let inner = value.extent();
                Extent { depth: inner.depth + 1, ..inner }
            }
            _ => flat(0),
        }
    }
}

impl<'a> From<&'a str> for Val<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Val<'_> {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<bool> for Val<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Val<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}
