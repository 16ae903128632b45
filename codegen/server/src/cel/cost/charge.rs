//! What a call costs once its operands are known.

use super::{Price, in_network, scale, scan, search, selector};
use crate::cel::runtime::Val;

impl Price {
    pub fn charge(self, operands: &[Val]) -> u64 {
        let size = |index: usize| operands.get(index).map_or(1, Val::size);
        match self {
            Self::Fixed(cost) => cost,
            Self::ConcatenateLists | Self::Index | Self::Conditional | Self::Dyn => 1,
            Self::Scan(times) => scan(size(0) * times),
            Self::Rewrite | Self::Affix | Self::Quote | Self::ToBytes | Self::FromBytes => scan(size(0)),
            Self::Contains => scan(size(0)).saturating_mul(scan(size(1))),
            Self::Matches | Self::Find => search(size(0), size(1)),
            Self::Replace | Self::Split => scale(size(0), 0.2),
            Self::Join => 0,
            Self::Concatenate => scan(size(0) + size(1)),
            Self::Equal if matches!(operands.first(), Some(Val::Ip(_) | Val::Cidr(_))) => 1,
            Self::Compare | Self::Equal => scan(shorter(operands)),
            Self::InList => size(1),
            Self::Traverse => operands.first().map_or(0, traversal),
            Self::Pairs(times) => size(0).saturating_mul(size(1)).saturating_mul(times).saturating_add(1),
            Self::InNetwork { is_network, is_string } => in_network(size(0), is_network, is_string.then(|| size(1))),
            Self::Validate => match operands.first() {
                Some(Val::Format(format)) => search(size(1), format.pattern_length),
                _ => 1,
            },
            Self::Selector => selector(size(1)),
        }
    }

    /// A call that failed has no result.
    pub fn charge_for_result(self, result: Option<&Val>) -> u64 {
        if self == Self::Join { scale(result.map_or(1, Val::size), 0.2) } else { 0 }
    }
}

/// A long string beside a short one is not counted to its end.
fn shorter(operands: &[Val]) -> u64 {
    match operands {
        [Val::String(a), Val::String(b)] => a.chars().zip(b.chars()).count() as u64,
        _ => operands.iter().map(Val::size).min().unwrap_or(1),
    }
}

fn traversal(value: &Val) -> u64 {
    let tenth = |length: usize| (length as f64 * 0.1) as u64;
    match value {
        Val::String(text) => tenth(text.len()),
        Val::Bytes(bytes) => tenth(bytes.len()),
        Val::List(list) => list.iter().map(|item| traversal(&item)).sum(),
        Val::Map(map) => map.iter().map(|(key, value)| traversal(&key) + traversal(&value)).sum(),
        _ => 1,
    }
}
