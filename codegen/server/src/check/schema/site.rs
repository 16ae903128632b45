//! A node of a schema together with the way to it. Paths are spelt only when something is reported.

use std::fmt::Write;

use crdsmith_model::{Path, Schema, Step};

use crate::check::findings::Spot;

/// `'a` is the life of the schema, and `'s` that of the walk's stack.
pub(crate) struct Site<'a, 's> {
    pub node: &'a Schema,
    pub edge: Edge<'a>,
    pub parent: Option<&'s Self>,
    /// Whether it is under `allOf`, `anyOf`, `oneOf` or `not`.
    pub is_in_branch: bool,
    root: &'s Spot,
}

/// How a node hangs from its parent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge<'a> {
    Root,
    Field(&'a str),
    Items,
    Values,
    Branch(&'static str, usize),
    Not,
}

impl<'a, 's> Site<'a, 's> {
    pub fn root(node: &'a Schema, root: &'s Spot) -> Self {
        Self { node, edge: Edge::Root, parent: None, is_in_branch: false, root }
    }

    pub fn child(&'s self, edge: Edge<'a>, node: &'a Schema) -> Self {
        let is_in_branch = self.is_in_branch || matches!(edge, Edge::Branch(..) | Edge::Not);
        Self { node, edge, parent: Some(self), is_in_branch, root: self.root }
    }

    /// The fields, list items and map values.
    pub fn children(&'s self) -> impl Iterator<Item = Self> {
        let fields = self.node.properties.iter().map(|(name, field)| (Edge::Field(name), field.as_ref()));
        let items = self.node.items.as_deref().map(|items| (Edge::Items, items));
        let values = self.node.values().map(|values| (Edge::Values, values));
        fields.chain(items).chain(values).map(|(edge, node)| self.child(edge, node))
    }

    pub fn branches(&'s self) -> impl Iterator<Item = Self> {
        let Schema { all_of, any_of, one_of, not, .. } = self.node;
        let listed =
            [("allOf", all_of), ("anyOf", any_of), ("oneOf", one_of)].into_iter().flat_map(|(keyword, list)| {
                list.iter().enumerate().map(move |(index, branch)| (Edge::Branch(keyword, index), branch))
            });
        listed.chain(not.as_deref().map(|not| (Edge::Not, not))).map(|(edge, node)| self.child(edge, node))
    }

    /// This site, then each one above it.
    pub fn upwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |site| site.parent)
    }

    pub fn is_root(&self) -> bool {
        self.edge == Edge::Root
    }

    /// Whether its values have an `apiVersion`, a `kind` and `metadata`.
    pub fn is_resource(&self) -> bool {
        self.is_root() || self.node.embedded_resource
    }

    /// Whether it is one of those three fields of a resource.
    pub fn is_standard_field(&self) -> bool {
        matches!(self.edge, Edge::Field("apiVersion" | "kind" | "metadata"))
            && self.parent.is_some_and(Self::is_resource)
    }

    pub fn path(&self) -> Path {
        let step = |site: &Self| match site.edge {
            Edge::Field(name) => Some(Step::field(name)),
            Edge::Items => Some(Step::Items),
            Edge::Values => Some(Step::Values),
            Edge::Root | Edge::Branch(..) | Edge::Not => None,
        };
        self.upwards().filter_map(step).collect::<Vec<_>>().into_iter().rev().collect()
    }

    pub fn spot(&self) -> Spot {
        let mut spot = Spot { path: Some(self.path()), ..self.root.clone() };
        for site in self.upwards().collect::<Vec<_>>().into_iter().rev() {
            let _ = match site.edge {
                Edge::Root => Ok(()),
                Edge::Field(name) => write!(spot.field, ".properties[{name}]"),
                Edge::Items => write!(spot.field, ".items"),
                Edge::Values => write!(spot.field, ".additionalProperties"),
                Edge::Branch(keyword, index) => write!(spot.field, ".{keyword}[{index}]"),
                Edge::Not => write!(spot.field, ".not"),
            };
            spot = spot.at(&site.node.origin);
        }
        spot
    }

    pub fn key(&self, keyword: &str) -> Spot {
        self.spot().key(keyword)
    }
}
