//! A shortcut for the plain block style that tools write, several times faster than the general parser.
//!
//! It never reports a fault. On anything that it does not know it gives up, and the general parser starts afresh.

use super::scalar::{self, Typed};
use super::tree::{Entries, Tree};
use crate::{Data, Node};

const LONGEST_KEY: usize = 1000;

pub(super) fn read(text: &str, tree: &mut Tree) -> Option<()> {
    let has_controls = text.bytes().fold(false, |found, byte| found | (byte < b' ' && byte != b'\n') | (byte == 0x7f));
    let is_unusual = |c: char| matches!(c, '\u{80}'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    // Only a stretch that is not ASCII is worth decoding.
    let may_be_unusual = text
        .as_bytes()
        .chunks(256)
        .any(|bytes| !bytes.is_ascii() && bytes.iter().any(|byte| matches!(byte, 0xc2 | 0xef)));
    if has_controls || !text.ends_with('\n') || (may_be_unusual && text.contains(is_unusual)) {
        return None;
    }
    let mut reader = Reader { tree, ahead: text, number: 0, indent: None, content: "" };
    reader.advance();
    while !reader.content.is_empty() {
        if reader.content == "---" && reader.indent.is_none() {
            reader.advance();
        } else {
            let line = reader.number;
            let data = reader.map(reader.indent.filter(|indent| *indent == 0)?, 1)?;
            reader.tree.document(Node { line, data }).ok()?;
        }
    }
    Some(())
}

struct Reader<'a, 'r, 't> {
    tree: &'r mut Tree<'t>,
    /// The lines after the current one.
    ahead: &'a str,
    number: u32,
    /// The column of `content`. `None` ends a document.
    indent: Option<usize>,
    /// What is left of the current line.
    content: &'a str,
}

impl<'a> Reader<'a, '_, '_> {
    /// The next line, as its indent and the rest.
    fn line(&mut self) -> Option<(usize, &'a str)> {
        let (line, ahead) = self.ahead.split_at(memchr::memchr(b'\n', self.ahead.as_bytes())?);
        (self.ahead, self.number) = (&ahead[1..], self.number + 1);
        let content = line.trim_ascii_start();
        Some((line.len() - content.len(), content))
    }

    /// Moves to the next line that is neither blank nor a comment, and counts the blank ones before it.
    /// `None` if it passed a comment.
    fn advance(&mut self) -> Option<usize> {
        let mut blanks = Some(0);
        (self.indent, self.content) = loop {
            match self.line() {
                None => break (None, ""),
                Some((_, "")) => blanks = blanks.map(|blanks| blanks + 1),
                Some((_, content)) if content.starts_with('#') => blanks = None,
                Some((0, content)) if content.starts_with("---") || content.starts_with("...") => {
                    break (None, content);
                }
                Some((indent, content)) => break (Some(indent), content),
            }
        };
        blanks
    }

    fn map(&mut self, indent: usize, depth: usize) -> Option<Data> {
        let mut map = Entries::default();
        while self.indent == Some(indent) {
            let line = self.number;
            let (key, value) = split_key(self.content)?;
            self.tree.admit(2, depth, line).ok()?;
            self.content = value.trim_ascii_start();
            let data = if self.content.is_empty() {
                self.advance();
                match self.indent {
                    Some(below) if below >= indent && self.content.starts_with("- ") => {
                        self.list(below, depth + 1, (depth == 1 && key == "items").then_some(&map))?
                    }
                    Some(below) if below > indent => self.map(below, depth + 1)?,
                    _ => Data::Null,
                }
            } else {
                self.scalar(indent)?
            };
            map.entries.push((key.to_owned(), Node { line, data }));
        }
        (self.indent < Some(indent)).then(|| self.tree.map(map))
    }

    /// `root` holds the document's earlier entries when this is its `items`.
    fn list(&mut self, indent: usize, depth: usize, root: Option<&Entries>) -> Option<Data> {
        let mut items = Vec::new();
        while let Some(content) = self.content.strip_prefix("- ").filter(|_| self.indent == Some(indent)) {
            // A block of text starts below its `|`.
            let line = self.number + u32::from(content.starts_with('|'));
            self.tree.admit(1, depth, line).ok()?;
            (self.indent, self.content) = (Some(indent + 2), content);
            let data =
                if split_key(content).is_some() { self.map(indent + 2, depth + 1) } else { self.scalar(indent) }?;
            match root {
                Some(root) => items.extend(self.tree.item(Node { line, data }, &root.entries).ok()?),
                None => items.push(Node { line, data }),
            }
        }
        Some(Data::List(items))
    }

    /// A value that starts on the current line. Its further lines lie to the right of `parent`.
    fn scalar(&mut self, parent: usize) -> Option<Data> {
        let data = match self.content.as_bytes() {
            b"{}" => Data::Map(Vec::new()),
            b"[]" => Data::List(Vec::new()),
            b"|" | b"|-" => Data::String(self.literal(parent)?),
            [b'\'', ..] => Data::String(self.quoted('\'', parent)?),
            [b'"', ..] => Data::String(self.quoted('"', parent)?),
            [] | [b'-'] | [b'-', b' ', ..] => return None,
            [first, ..] if b" ?:,[]{}#&*!|>%@`".contains(first) => return None,
            _ => return self.plain(parent),
        };
        self.advance();
        Some(data)
    }

    fn plain(&mut self, parent: usize) -> Option<Data> {
        let mut text = String::new();
        loop {
            let part = self.content.trim_ascii_end();
            if part.ends_with(':') || part.as_bytes().windows(2).any(|pair| pair == b": " || pair == b" #") {
                return None;
            }
            text.push_str(part);
            let blanks = self.advance();
            if self.indent <= Some(parent) {
                break;
            }
            fold(&mut text, blanks?);
        }
        match scalar::resolve(&text) {
            None => Some(Data::String(text)),
            Some(Typed::Data(data)) => Some(data),
            Some(Typed::NotFinite) => None,
        }
    }

    fn quoted(&mut self, quote: char, parent: usize) -> Option<String> {
        let (mut text, mut rest) = (String::new(), &self.content[1..]);
        loop {
            let Some(stop) = rest.find(|c| c == quote || (c == '\\' && quote == '"')) else {
                text.push_str(rest.trim_ascii_end());
                let mut blanks = 0;
                rest = loop {
                    match self.line()? {
                        (_, "") => blanks += 1,
                        (indent, content) if indent > parent => break content,
                        _ => return None,
                    }
                };
                fold(&mut text, blanks);
                continue;
            };
            text.push_str(&rest[..stop]);
            text.push(match &rest.as_bytes()[stop..] {
                b"'" | b"\"" => return Some(text),
                [b'\'', b'\'', ..] => '\'',
                [b'\\', b'n', ..] => '\n',
                [b'\\', b't', ..] => '\t',
                [b'\\', escaped @ (b'\\' | b'"' | b' '), ..] => char::from(*escaped),
                _ => return None,
            });
            rest = &rest[stop + 2..];
        }
    }

    fn literal(&mut self, parent: usize) -> Option<String> {
        let (indent, first) = self.line().filter(|(indent, first)| *indent > parent && !first.is_empty())?;
        let (mut text, mut breaks) = (first.to_owned(), 1);
        loop {
            let before = (self.ahead, self.number);
            match self.line() {
                Some((own, "")) if own <= indent => breaks += 1,
                Some((own, content)) if own >= indent => {
                    text.extend(std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(' ', own - indent)));
                    text.push_str(content);
                    breaks = 1;
                }
                _ => {
                    (self.ahead, self.number) = before;
                    return Some(if self.content == "|" { text + "\n" } else { text });
                }
            }
        }
    }
}

/// A plain key that is text, and what follows its colon.
fn split_key(content: &str) -> Option<(&str, &str)> {
    let end = content.bytes().position(|byte| !(byte.is_ascii_alphanumeric() || b"-_./$".contains(&byte)))?;
    let (key, value) = (&content[..end], content[end..].strip_prefix(':')?);
    let is_key = end < LONGEST_KEY && (value.is_empty() || value.starts_with(' '));
    (is_key && !key.starts_with('-') && scalar::resolve(key).is_none()).then_some((key, value))
}

/// A line break becomes a space, unless blank lines follow it.
fn fold(text: &mut String, blanks: usize) {
    if blanks == 0 { text.push(' ') } else { text.extend(std::iter::repeat_n('\n', blanks)) }
}
