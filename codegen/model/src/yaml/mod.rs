//! YAML and JSON as kubectl reads them, and YAML as controller-gen writes it.

mod block;
mod events;
mod json;
mod key_order;
mod quote;
mod scalar;
mod tree;
mod write;

use std::io::BufRead;
use std::sync::Arc;

use granit_parser::Parser;
use tree::Tree;
pub use write::write;

use crate::{Diagnostic, Node, Result};

/// Takes each object as soon as it is complete.
pub type Sink<'a> = &'a mut dyn FnMut(Node) -> Result<()>;

/// The documents of a YAML or JSON text. A `List` gives its items, and an empty document nothing.
pub fn parse(text: &str, file: &Arc<str>, notes: &mut Vec<Diagnostic>) -> Result<Vec<Node>> {
    let general = || collect(file, |tree| events::read(Parser::new_from_str(text), tree));
    let (nodes, found) = if is_json(text.as_bytes()) {
        // Flow-style YAML starts like JSON too.
        collect(file, |tree| json::read(text.as_bytes(), tree)).or_else(|error| general().map_err(|_| error))?
    } else {
        collect(file, |tree| block::read(text, tree).ok_or(())).or_else(|()| general())?
    };
    notes.extend(found);
    Ok(nodes)
}

/// Like [`parse`], but holds only one object at a time.
pub fn stream(mut text: impl BufRead, file: &Arc<str>, notes: &mut Vec<Diagnostic>, sink: Sink) -> Result<()> {
    let mut tree = Tree::new(file, notes, sink);
    if text.fill_buf().is_ok_and(is_json) { json::read(text, &mut tree) } else { events::stream(text, &mut tree) }
}

fn collect<E>(
    file: &Arc<str>,
    read: impl FnOnce(&mut Tree) -> Result<(), E>,
) -> Result<(Vec<Node>, Vec<Diagnostic>), E> {
    let (mut nodes, mut notes) = (Vec::new(), Vec::new());
    read(&mut Tree::new(file, &mut notes, &mut |node| {
        nodes.push(node);
        Ok(())
    }))?;
    Ok((nodes, notes))
}

fn is_json(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]),
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [b'{', ..]),
        _ => false,
    }
}

#[cfg(test)]
mod tests;
