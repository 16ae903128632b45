//! The static types of expressions.

use std::fmt;

use super::node::{Shape, TypedNode};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type<'s> {
    /// Known only when the rule runs.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List(Box<Self>),
    Map(Box<Self>, Box<Self>),
    Optional(Box<Self>),
    /// The type of a value that is a type, such as `int`.
    Meta(Box<Self>),
    Object(TypedNode<'s>),
    /// One that a library adds, by its name in CEL.
    Library(&'static str),
    /// Still to be inferred. In a signature, a parameter.
    Variable(usize),
}

pub(super) const CIDR: &str = "net.CIDR";
pub(super) const FORMAT: &str = "kubernetes.NamedFormat";
pub(super) const IP: &str = "net.IP";
pub(super) const QUANTITY: &str = "kubernetes.Quantity";
pub(super) const SEMVER: &str = "kubernetes.Semver";
pub(super) const URL: &str = "kubernetes.URL";

pub(super) fn list(item: Type) -> Type {
    Type::List(Box::new(item))
}

pub(super) fn map<'s>(key: Type<'s>, value: Type<'s>) -> Type<'s> {
    Type::Map(Box::new(key), Box::new(value))
}

pub(super) fn optional(value: Type) -> Type {
    Type::Optional(Box::new(value))
}

impl<'s> Type<'s> {
    pub fn of(node: TypedNode<'s>) -> Self {
        match node.shape() {
            Shape::Object => Self::Object(node),
            Shape::Map(values) => map(Self::String, Self::of(values)),
            Shape::List(items) => list(Self::of(items)),
            Shape::IntOrString | Shape::Untyped => Self::Dyn,
            Shape::String => Self::String,
            Shape::Bytes => Self::Bytes,
            Shape::Duration => Self::Duration,
            Shape::Date | Shape::DateTime => Self::Timestamp,
            Shape::Int => Self::Int,
            Shape::Double => Self::Double,
            Shape::Bool => Self::Bool,
        }
    }

    /// The type that a rule means by `name`, as in `type(self) == int`.
    pub fn named(name: &str) -> Option<Self> {
        let scalars = [Self::Int, Self::String, Self::Null, Self::Bool, Self::Uint, Self::Double, Self::Bytes];
        let others = [Self::Duration, Self::Timestamp, Self::Library(IP), Self::Library(CIDR)];
        match name {
            "list" => Some(list(Self::Dyn)),
            "map" => Some(map(Self::Dyn, Self::Dyn)),
            "optional_type" => Some(optional(Self::Dyn)),
            "type" => Some(Self::Meta(Box::new(Self::Dyn))),
            _ => scalars.into_iter().chain(others).find(|ty| ty.name() == name),
        }
    }

    /// What `type()` gives for its values.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Dyn | Self::Variable(_) => "dyn",
            Self::Null => "null_type",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "google.protobuf.Duration",
            Self::Timestamp => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(..) | Self::Object(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Meta(_) => "type",
            Self::Library(name) => name,
        }
    }

    /// Whether its values may be sorted.
    pub fn has_order(&self) -> bool {
        use Type::{Bool, Bytes, Double, Duration, Dyn, Int, String, Timestamp, Uint, Variable};
        matches!(self, Dyn | Variable(_) | Int | Uint | Double | Bool | Duration | Timestamp | String | Bytes)
    }

    /// The same type with each of its parameters replaced.
    pub fn map_parameters(&self, mut replace: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => list(replace(item)),
            Self::Map(key, value) => map(replace(key), replace(value)),
            Self::Optional(value) => optional(replace(value)),
            Self::Meta(ty) => Self::Meta(Box::new(replace(ty))),
            other => other.clone(),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Duration => f.write_str("duration"),
            Self::Timestamp => f.write_str("timestamp"),
            Self::List(item) => write!(f, "list({item})"),
            Self::Map(key, value) => write!(f, "map({key}, {value})"),
            Self::Optional(value) => write!(f, "optional({value})"),
            Self::Meta(ty) => write!(f, "type({ty})"),
            Self::Object(_) => f.write_str("object"),
            other => f.write_str(other.name()),
        }
    }
}
