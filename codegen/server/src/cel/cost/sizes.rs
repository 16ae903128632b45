//! The sizes of values, as far as the server can tell them from a schema, and where each came from.

use std::cmp::Reverse;

use crdsmith_model::Step;

use super::{Estimate, SizedNode};
use crate::cel::escape::unescape;
use crate::cel::node::{Shape, TypedNode};
use crate::cel::syntax::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub min: u64,
    pub max: u64,
    /// One bit for each of the `Sizes::sources` that it depends on.
    pub sources: u64,
}

/// The sizes of the keys and values of a list or map that the expression builds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries {
    pub is_list: bool,
    pub key: Size,
    pub value: Size,
}

/// The steps that led to a value. The server skips the first, taking it for `self` whatever it is.
///
/// It keeps them in Go slices and extends those in place while they have room, so two routes that branch from one
/// overwrite each other's last step. In `self.a.all(x, x.b.all(y, y == x.c))`, the inner loop is thus
/// estimated with the size of `x.c`. Sharing buffers in the same way gives the same figures.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Route {
    buffer: usize,
    length: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Turn<'e> {
    Field(&'e str),
    /// An item of a list or a value of a map.
    Element,
    Key,
    Index,
}

#[derive(PartialEq)]
enum Source {
    TypedNode(SizedNode, u64),
    Endless(Span),
}

pub(super) struct Sizes<'e, 's> {
    root: TypedNode<'s>,
    buffers: Vec<Vec<Turn<'e>>>,
    sources: Vec<Source>,
    /// The sources that some cost has depended on.
    used: u64,
}

impl Size {
    pub fn exactly(size: u64) -> Self {
        Self { min: size, max: size, sources: 0 }
    }

    pub fn up_to(self, max: u64) -> Self {
        Self { min: 0, max, ..self }
    }

    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { min: change(self.min), max: change(self.max), ..self }
    }

    pub fn combine(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self { min: by(self.min, other.min), max: by(self.max, other.max), sources: self.sources | other.sources }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), ..self.combine(other, u64::max) }
    }
}

impl Entries {
    pub fn union(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.zip(b).map(|(a, b)| Self { key: a.key.union(b.key), value: a.value.union(b.value), ..a })
    }
}

impl<'e, 's> Sizes<'e, 's> {
    pub fn new(root: TypedNode<'s>) -> Self {
        Self { root, buffers: Vec::new(), sources: Vec::new(), used: 0 }
    }

    pub fn extend(&mut self, route: Route, turn: Turn<'e>) -> Route {
        let length = route.length + 1;
        let has_room = route.length > 0 && !route.length.is_power_of_two();
        if has_room && let Some(buffer) = self.buffers.get_mut(route.buffer) {
            match buffer.get_mut(route.length) {
                Some(overwritten) => *overwritten = turn,
                None => buffer.push(turn),
            }
            return Route { length, ..route };
        }
        self.buffers.push(self.turns(route).iter().copied().chain([turn]).collect());
        Route { buffer: self.buffers.len() - 1, length }
    }

    fn turns(&self, route: Route) -> &[Turn<'e>] {
        self.buffers.get(route.buffer).and_then(|buffer| buffer.get(..route.length)).unwrap_or_default()
    }

    /// The size of what `route`, and then perhaps one more step, leads to.
    pub fn at(&mut self, route: Route, last: Option<Turn>) -> Option<Size> {
        let mut turns = self.turns(route).get(1..)?.iter().copied().chain(last);
        let (mut node, mut steps) = (self.root, Vec::new());
        while let Some(turn) = turns.next() {
            let (step, next) = match (turn, node.shape()) {
                (Turn::Field(name), _) => (Step::field(&unescape(name)?), node.field(name)?),
                (Turn::Element, Shape::List(items)) => (Step::Items, items),
                (Turn::Element, Shape::Map(values)) => (Step::Values, values),
                // No keyword bounds the keys of a map, and the server takes them as empty.
                (Turn::Key, Shape::Map(_)) => return turns.next().is_none().then_some(Size::exactly(0)),
                (Turn::Element | Turn::Key | Turn::Index, _) => return None,
            };
            steps.push(step);
            node = next;
        }
        let max = node.max_size();
        let sized =
            node.bound().map(|(keyword, bound)| SizedNode { path: steps.into_iter().collect(), keyword, bound });
        Some(Size { min: 0, max, sources: sized.map_or(0, |sized| self.bit(Source::TypedNode(sized, max))) })
    }

    pub fn endless(&mut self, span: &Span) -> Size {
        Size { min: 0, max: u64::MAX, sources: self.bit(Source::Endless(span.clone())) }
    }

    /// Past 64 sources, the others go unnamed.
    fn bit(&mut self, source: Source) -> u64 {
        let index = self.sources.iter().position(|known| *known == source).unwrap_or(self.sources.len());
        if index == self.sources.len() && index < 64 {
            self.sources.push(source);
        }
        1u64.unbounded_shl(index as u32)
    }

    /// The largest that `size` can be, noting that a cost depends on it.
    pub fn worst(&mut self, size: Size) -> u64 {
        self.used |= size.sources;
        size.max
    }

    pub fn into_estimate(self, cost: u64, source: &str) -> Estimate {
        let (mut sizes, mut endless) = (Vec::new(), Vec::new());
        for (_, used) in self.sources.into_iter().enumerate().filter(|(index, _)| self.used >> index & 1 == 1) {
            match used {
                Source::TypedNode(sized, max) => sizes.push((sized, max)),
                Source::Endless(span) => endless.extend(source.get(span).map(str::to_owned)),
            }
        }
        sizes.sort_by_key(|(_, max)| Reverse(*max));
        Estimate { cost, sizes: sizes.into_iter().map(|(sized, _)| sized).collect(), endless }
    }
}
