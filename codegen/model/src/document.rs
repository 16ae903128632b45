//! A parsed manifest: JSON data that remembers its lines and the order of its keys.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::Origin;

/// One object of a source: a YAML document, or an item of a `List`.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<str>,
    pub root: Node,
    /// The chart that the document comes from, when its source shows that.
    pub chart: Option<ChartPart>,
}

/// Where in a Helm chart a document is.
#[derive(Clone, Debug)]
pub struct ChartPart {
    /// Of the chart.
    pub name: String,
    /// Whether it is in `templates/`, and not in `crds/`.
    pub is_template: bool,
    /// Whether Helm is known to store its file with each release, which it does not for a subchart.
    pub is_stored: bool,
}

/// A value and its line. The value of a map entry has the line of its key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    pub line: u32,
    pub data: Data,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(#[serde(with = "crate::packed::number")] Number),
    String(String),
    List(Vec<Node>),
    /// In the order of the file. No key occurs twice.
    Map(Vec<(String, Node)>),
}

impl Document {
    pub fn origin(&self) -> Origin {
        Origin::in_file(self.file.clone(), self.root.line)
    }

    pub fn api_version(&self) -> Option<&str> {
        self.root.get("apiVersion")?.as_str()
    }

    pub fn kind(&self) -> Option<&str> {
        self.root.get("kind")?.as_str()
    }

    pub fn name(&self) -> Option<&str> {
        self.root.get("metadata")?.get("name")?.as_str()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.root.get("metadata")?.get("namespace")?.as_str()
    }
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The value below several maps.
    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        self.at(keys)?.as_str()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Data::Map(entries) = &mut self.data else { return None };
        entries.iter_mut().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Data::Map(entries) = &mut self.data else { return None };
        let index = entries.iter().position(|(name, _)| name == key)?;
        Some(entries.remove(index).1)
    }

    /// Replaces or appends an entry. Does nothing to a node that is no map.
    pub fn insert(&mut self, key: &str, node: Self) {
        if let Some(existing) = self.get_mut(key) {
            *existing = node;
        } else if let Data::Map(entries) = &mut self.data {
            entries.push((key.to_owned(), node));
        }
    }

    /// Empty unless the node is a map.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    /// Empty unless the node is a list.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        if let Data::List(items) = &mut self.data { items } else { &mut [] }
    }

    /// Visits the items of a list, or the values of a map.
    pub fn each_child(&mut self, mut visit: impl FnMut(&mut Self)) {
        match &mut self.data {
            Data::List(items) => items.iter_mut().for_each(visit),
            Data::Map(entries) => entries.iter_mut().for_each(|(_, value)| visit(value)),
            _ => {}
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    /// How many scalars, lists and maps it has, itself included.
    pub fn values(&self) -> usize {
        1 + self.items().iter().chain(self.entries().iter().map(|(_, node)| node)).map(Self::values).sum::<usize>()
    }

    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Null => Value::Null,
            Data::Bool(flag) => Value::Bool(*flag),
            Data::Number(number) => Value::Number(number.clone()),
            Data::String(text) => Value::String(text.clone()),
            Data::List(items) => items.iter().map(Self::to_value).collect(),
            Data::Map(entries) => entries.iter().map(|(key, node)| (key.clone(), node.to_value())).collect(),
        }
    }

    /// Puts every part of `value` on `line`.
    pub fn from_value(value: Value, line: u32) -> Self {
        let data = match value {
            Value::Null => Data::Null,
            Value::Bool(flag) => Data::Bool(flag),
            Value::Number(number) => Data::Number(number),
            Value::String(text) => Data::String(text),
            Value::Array(items) => Data::List(items.into_iter().map(|item| Self::from_value(item, line)).collect()),
            Value::Object(entries) => {
                Data::Map(entries.into_iter().map(|(key, value)| (key, Self::from_value(value, line))).collect())
            }
        };
        Self { line, data }
    }
}
