//! Turns JSON into nodes. A YAML parser would refuse surrogate pairs and values that follow each other.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::scalar;
use super::tree::{Entries, Tree};
use crate::{Data, Error, Node, Result};

pub(super) fn read(text: impl BufRead, tree: &mut Tree) -> Result<()> {
    let line = Cell::new(1);
    let mut text = Lines { text, line: &line };
    while text.has_value().map_err(|error| broken(&error, tree, line.get()))? {
        let mut fault = None;
        let mut deserializer = serde_json::Deserializer::from_reader(&mut text);
        let root = Reader { tree, line: &line, fault: &mut fault, depth: 0, list: None }.deserialize(&mut deserializer);
        let root = root.map_err(|error| fault.unwrap_or_else(|| broken(&error, tree, line.get())))?;
        tree.document(root)?;
    }
    Ok(())
}

fn broken(error: &dyn fmt::Display, tree: &Tree, line: u32) -> Error {
    let error = error.to_string();
    // serde_json counts lines from the start of the value, not of the file.
    let cause = error.split(" at line ").next().unwrap_or_default();
    if cause.contains("recursion limit") {
        let error = Error::new("lists and maps are nested deeper than the limit of 127 levels for JSON");
        return error.at(&tree.origin(line)).remedy("check that this is a manifest, and make it smaller");
    }
    let remedy = "check the commas, quotes and brackets on and above this line";
    Error::new(format!("broken JSON: {cause}")).at(&tree.origin(line)).remedy(remedy)
}

/// Counts lines as serde_json takes the bytes, one at a time.
struct Lines<'a, R> {
    text: R,
    line: &'a Cell<u32>,
}

impl<R: BufRead> Lines<'_, R> {
    fn has_value(&mut self) -> io::Result<bool> {
        while self.text.fill_buf()?.first().is_some_and(u8::is_ascii_whitespace) {
            self.read_exact(&mut [0])?;
        }
        Ok(!self.text.fill_buf()?.is_empty())
    }
}

impl<R: BufRead> Read for Lines<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(&byte), Some(slot)) = (self.text.fill_buf()?.first(), buffer.first_mut()) else { return Ok(0) };
        self.text.consume(1);
        self.line.set(self.line.get().saturating_add(u32::from(byte == b'\n')));
        *slot = byte;
        Ok(1)
    }
}

struct Reader<'r, 't> {
    tree: &'r mut Tree<'t>,
    line: &'r Cell<u32>,
    /// Carries our own error past serde's.
    fault: &'r mut Option<Error>,
    depth: usize,
    /// The root's earlier entries, when this reads the value of its `items`.
    list: Option<&'r Entries>,
}

impl<'t> Reader<'_, 't> {
    fn child<'c>(&'c mut self, list: Option<&'c Entries>) -> Reader<'c, 't> {
        Reader { tree: self.tree, line: self.line, fault: self.fault, depth: self.depth + 1, list }
    }

    fn stop<E: de::Error>(&mut self, error: Error) -> E {
        *self.fault = Some(error);
        E::custom("stopped")
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_, '_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(mut self, deserializer: D) -> Result<Node, D::Error> {
        let line = self.line.get();
        self.tree.admit(1, self.depth, line).map_err(|error| self.stop(error))?;
        Ok(Node { line, data: deserializer.deserialize_any(self)? })
    }
}

impl<'de> Visitor<'de> for Reader<'_, '_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Data, E> {
        Ok(Data::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Data, E> {
        Ok(Data::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Data, E> {
        Ok(Data::Number(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Data, E> {
        scalar::float(number).map(Data::Number).ok_or_else(|| E::custom("number out of range"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::String(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.child(None))? {
            match self.list {
                Some(root) => items.extend(self.tree.item(item, &root.entries).map_err(|error| self.stop(error))?),
                None => items.push(item),
            }
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Data, A::Error> {
        let mut map = Entries::default();
        while let Some(key) = object.next_key::<String>()? {
            let list = (self.depth == 0 && key == "items").then_some(&map);
            let value = object.next_value_seed(self.child(list))?;
            map.entries.push((key, value));
        }
        Ok(self.tree.map(map))
    }
}
