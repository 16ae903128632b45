//! Turns JSON into nodes. A YAML parser would refuse values that follow each other, and some that JSON allows.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::io::{self, BufRead, Cursor, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::scalar;
use super::text::line_breaks;
use super::tree::{Entries, Tree};
use crate::{Data, Error, Node, Result, limits};

/// The byte-order mark, which joined files keep at the start of a line.
const MARK: &[u8] = "\u{feff}".as_bytes();

/// What is left for the YAML parser.
pub(super) struct Rest {
    /// The bytes that were taken from the input and gave no object.
    pub taken: Cursor<Vec<u8>>,
    /// What is wrong with them, if they began like JSON.
    pub complaint: Option<Error>,
}

/// Reads values until the text ends or is no longer JSON.
pub(super) fn read(text: impl BufRead, tree: &mut Tree) -> Result<Rest> {
    let tape = Tape::default();
    let mut text = Recorder { text, tape: &tape };
    let complaint = loop {
        if !text.has_value().map_err(|error| broken(&error, tree, tape.line()))? {
            break None;
        }
        let mut fault = None;
        let mut deserializer = serde_json::Deserializer::from_reader(&mut text);
        match (Reader { tree, tape: &tape, fault: &mut fault, depth: 0, list: None }).deserialize(&mut deserializer) {
            Ok(root) => tree.document(root)?,
            Err(error) if error.is_io() => return Err(broken(&error, tree, tape.line())),
            Err(error) => {
                Error::all(fault)?;
                // serde_json stops at a lesser depth than the limit.
                let is_broken = is_json(&tape.bytes.borrow()) && !error.to_string().contains("recursion limit");
                break is_broken.then(|| broken(&error, tree, tape.line()));
            }
        }
        tape.bytes.borrow_mut().clear();
    };
    let taken = tape.bytes.take();
    tree.start_again(tape.breaks.get().saturating_sub(line_breaks(&taken)));
    Ok(Rest { taken: Cursor::new(taken), complaint })
}

/// Flow-style YAML starts with a bracket too.
fn is_json(text: &[u8]) -> bool {
    let mut marks = text.iter().filter(|byte| byte.is_ascii_graphic());
    matches!((marks.next(), marks.next()), (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{')))
}

fn broken(error: &dyn fmt::Display, tree: &Tree, line: u32) -> Error {
    let error = error.to_string();
    // serde_json counts lines from the start of the value, not of the file.
    let cause = error.split(" at line ").next().unwrap_or_default();
    let remedy = "check the commas, quotes and brackets on and above this line";
    Error::new(format!("broken JSON: {cause}")).at(&tree.origin(line)).remedy(remedy)
}

/// What serde_json has taken of the current value, and how many lines of the file.
#[derive(Default)]
struct Tape {
    bytes: RefCell<Vec<u8>>,
    breaks: Cell<u32>,
}

impl Tape {
    fn line(&self) -> u32 {
        self.breaks.get().saturating_add(1)
    }
}

/// Gives the bytes one at a time.
struct Recorder<'a, R> {
    text: R,
    tape: &'a Tape,
}

impl<R: BufRead> Recorder<'_, R> {
    fn has_value(&mut self) -> io::Result<bool> {
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || MARK.contains(byte);
        while self.text.fill_buf()?.first().is_some_and(is_blank) {
            self.read_exact(&mut [0])?;
        }
        Ok(matches!(self.text.fill_buf()?, [b'{' | b'[', ..]))
    }
}

impl<R: BufRead> Read for Recorder<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(&byte), Some(slot)) = (self.text.fill_buf()?.first(), buffer.first_mut()) else { return Ok(0) };
        let mut bytes = self.tape.bytes.borrow_mut();
        if bytes.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!("an object is past the limit of {} MiB", limits::FILE_BYTES >> 20)));
        }
        self.text.consume(1);
        let is_stray_mark = MARK.contains(&byte)
            && bytes.iter().rev().take(MARK.len()).find(|byte| !MARK.contains(byte)) == Some(&b'\n');
        bytes.push(byte);
        self.tape.breaks.set(self.tape.breaks.get().saturating_add(u32::from(byte == b'\n')));
        *slot = if is_stray_mark { b' ' } else { byte };
        Ok(1)
    }
}

struct Reader<'r, 't> {
    tree: &'r mut Tree<'t>,
    tape: &'r Tape,
    /// Carries our own error past serde's.
    fault: &'r mut Option<Error>,
    depth: usize,
    /// The root's earlier entries, when this reads the value of its `items`.
    list: Option<&'r Entries>,
}

impl<'t> Reader<'_, 't> {
    fn child<'c>(&'c mut self, list: Option<&'c Entries>) -> Reader<'c, 't> {
        Reader { tree: self.tree, tape: self.tape, fault: self.fault, depth: self.depth + 1, list }
    }

    fn stop<E: de::Error>(&mut self, error: Error) -> E {
        *self.fault = Some(error);
        E::custom("stopped")
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_, '_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(mut self, deserializer: D) -> Result<Node, D::Error> {
        let line = self.tape.line();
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
        let (mut items, start) = (Vec::new(), self.tape.bytes.borrow().len());
        while let Some(item) = list.next_element_seed(self.child(None))? {
            match self.list {
                Some(root) => items.extend(self.tree.item(item, &root.entries).map_err(|error| self.stop(error))?),
                None => items.push(item),
            }
            // One null stands for the items that are out, so none is held or given twice.
            if items.is_empty() {
                self.tape.bytes.borrow_mut().splice(start.., *b"~");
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
