//! Equality and order.

use std::cmp::Ordering;

use super::{Fault, Val};

impl<'a> Val<'a> {
    /// `==`
    pub fn equals(&self, other: &Self) -> Result<bool, Fault> {
        match (self, other) {
            (Self::Null, other) | (other, Self::Null) => Ok(matches!(other, Self::Null)),
            _ => self.is_same(other),
        }
    }

    /// `!=`, for which what cannot be compared differs.
    pub fn differs(&self, other: &Self) -> Result<bool, Fault> {
        Ok(!Fault::survivable(self.equals(other))?.unwrap_or(false))
    }

    /// Equality within the lists and maps that a rule builds, where what cannot be compared is equal.
    pub(super) fn may_equal(&self, other: &Self) -> Result<bool, Fault> {
        Ok(Fault::survivable(self.equals(other))?.unwrap_or(true))
    }

    /// CEL's own values differ from those of another type. For the ones that Kubernetes adds, that is an error.
    pub fn is_same(&self, other: &Self) -> Result<bool, Fault> {
        match (self, other) {
            (Self::String(a), Self::String(b)) => Ok(a == b),
            (Self::List(a), Self::List(b)) => a.equals(b),
            (Self::Map(a), Self::Map(b)) => a.equals(b),
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => Ok(true),
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => a.is_same(b),
            (Self::Type(a), Self::Type(b)) => Ok(a == b),
            (Self::Url(a), Self::Url(b)) => Ok(a == b),
            (Self::Ip(a), Self::Ip(b)) => Ok(a == b),
            (Self::Cidr(a), Self::Cidr(b)) => Ok(a == b),
            (Self::Quantity(a), Self::Quantity(b)) => a.equals(b),
            (Self::Semver(a), Self::Semver(b)) => Ok(a.cmp_precedence(b).is_eq()),
            (Self::Format(a), Self::Format(b)) => Ok(a.name == b.name),
            (Self::Invalid(reason), _) => Err(Fault::error(*reason)),
            _ if self.is_from_kubernetes() => Err(Fault::unfit("`==`", &[self, other])),
            _ => Ok(self.order(other) == Some(Ordering::Equal)),
        }
    }

    fn is_from_kubernetes(&self) -> bool {
        match self {
            Self::List(list) => list.node().is_some(),
            Self::Map(map) => map.is_typed(),
            Self::Url(_) | Self::Ip(_) | Self::Cidr(_) | Self::Quantity(_) | Self::Semver(_) | Self::Format(_) => true,
            _ => false,
        }
    }

    /// Numbers of all types compare, through doubles if one of them is a double.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) | (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::Uint(a), Self::Uint(b)) => Some(a.cmp(b)),
            (Self::Int(a), Self::Uint(b)) => Some(i128::from(*a).cmp(&i128::from(*b))),
            (Self::Uint(a), Self::Int(b)) => Some(i128::from(*a).cmp(&i128::from(*b))),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Bytes(a), Self::Bytes(b)) => Some(a.cmp(b)),
            (Self::Timestamp(a), Self::Timestamp(b)) => {
                Some((a.seconds, a.nanoseconds).cmp(&(b.seconds, b.nanoseconds)))
            }
            _ => self.as_double()?.partial_cmp(&other.as_double()?),
        }
    }

    pub fn as_double(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Uint(value) => Some(value as f64),
            Self::Double(value) => Some(value),
            _ => None,
        }
    }
}
