//! Writes YAML in controller-gen's layout, so that adopting crdsmith leaves a small diff.

use std::fmt::Write;

use serde_json::{Map, Number, Value};

use super::key_order;
use super::quote::{self, Style};

/// Text is folded at the first space past this column.
const WIDTH: usize = 80;
const LONGEST_SIMPLE_KEY: usize = 128;

/// One document, without a `---` line.
pub fn write(value: &Value) -> String {
    let mut writer = Writer::default();
    writer.value(value, 0);
    writer.start_line(0);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
}

impl Writer {
    /// Writes from the current column. Further lines start at `indent`.
    fn value(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Object(map) if !map.is_empty() => self.map(map, indent),
            Value::Array(items) if !items.is_empty() => self.list(items, indent),
            Value::String(text) => self.string(text, Some(indent.max(2))),
            Value::Number(number) => self.push(&spell(number)),
            _ => self.push(&value.to_string()),
        }
    }

    fn map(&mut self, map: &Map<String, Value>, indent: usize) {
        for (index, (key, value)) in key_order::sorted(map).into_iter().enumerate() {
            if index > 0 {
                self.start_line(indent);
            }
            if key.len() > LONGEST_SIMPLE_KEY {
                self.push("? ");
                self.string(key, None);
                self.start_line(indent);
            } else {
                self.string(key, None);
            }
            self.push(":");
            let indent = match value {
                Value::Object(map) if !map.is_empty() => self.start_line(indent + 2),
                Value::Array(items) if !items.is_empty() => self.start_line(indent),
                _ => {
                    self.push(" ");
                    indent + 2
                }
            };
            self.value(value, indent);
        }
    }

    fn list(&mut self, items: &[Value], indent: usize) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.start_line(indent);
            }
            self.push("- ");
            self.value(item, indent + 2);
        }
    }

    /// A key has no `indent`, since it stays on one line.
    fn string(&mut self, text: &str, indent: Option<usize>) {
        match (quote::style(text), indent) {
            (Style::Plain, _) => self.folded(text, indent),
            (Style::Single, _) => {
                self.push("'");
                self.folded(&text.replace('\'', "''"), indent);
                self.push("'");
            }
            (Style::Literal, Some(indent)) => self.literal(text, indent),
            (Style::Double | Style::Literal, _) => self.double_quoted(text, indent),
        }
    }

    /// A reader turns a line break back into one space, so only a lone space can become one.
    fn folded(&mut self, text: &str, indent: Option<usize>) {
        let mut words = text.split(' ').peekable();
        while let Some(word) = words.next() {
            self.push(word);
            match (words.peek(), indent) {
                (Some(next), Some(indent)) if self.column > WIDTH && !word.is_empty() && !next.is_empty() => {
                    self.start_line(indent);
                }
                (Some(_), _) => self.push(" "),
                (None, _) => {}
            }
        }
    }

    fn double_quoted(&mut self, text: &str, indent: Option<usize>) {
        self.push("\"");
        let mut rest = text;
        while let Some((word, after)) = rest.split_once(' ') {
            self.push(&escape(word));
            match indent.filter(|_| self.column > WIDTH && !word.is_empty() && !after.is_empty()) {
                Some(indent) => {
                    self.start_line(indent);
                    // The escape keeps a second space from passing for indentation.
                    self.push(if after.starts_with(' ') { "\\" } else { "" });
                }
                None => self.push(" "),
            }
            rest = after;
        }
        self.push(&escape(rest));
        self.push("\"");
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.push(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        self.push(match text.len() - text.trim_end_matches('\n').len() {
            0 => "-\n",
            1 => "\n",
            _ => "+\n",
        });
        for line in text.split_terminator('\n') {
            if !line.is_empty() {
                self.text.extend(std::iter::repeat_n(' ', indent));
            }
            self.text.extend([line, "\n"]);
        }
        self.column = 0;
    }

    fn start_line(&mut self, indent: usize) -> usize {
        if self.column > 0 {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
        indent
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += if text.is_ascii() { text.len() } else { text.chars().count() };
    }
}

fn escape(word: &str) -> String {
    let mut escaped = String::with_capacity(word.len());
    for c in word.chars() {
        let _ = match c {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(escaped, "{}", c.escape_default()),
            _ if !quote::needs_escape(c) => escaped.write_char(c),
            '\0'..='\u{ff}' => write!(escaped, "\\x{:02X}", u32::from(c)),
            '\u{100}'..='\u{ffff}' => write!(escaped, "\\u{:04X}", u32::from(c)),
            _ => write!(escaped, "\\U{:08X}", u32::from(c)),
        };
    }
    escaped
}

/// Whole floats lose their `.0`, as they do in Go.
fn spell(number: &Number) -> String {
    let whole = number.as_f64().filter(|_| number.is_f64()).and_then(super::scalar::float);
    whole.as_ref().unwrap_or(number).to_string()
}
