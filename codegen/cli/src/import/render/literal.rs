//! Text and JSON as Rust literals, which no content can break out of.

use serde_json::Value;

use super::{INDENT, WIDTH};

/// Longer text is wrapped, if it has spaces.
const SHORT_TEXT: usize = 72;

/// Long text starts on a line of its own, one level in from `indent`.
pub(super) fn string(text: &str, indent: usize) -> String {
    let is_long = text.len() > SHORT_TEXT && text.trim().contains([' ', '\n']);
    if !is_long {
        return one_line(text);
    }
    let indent = indent + INDENT;
    let mut rows = Vec::new();
    for line in text.split_inclusive('\n') {
        let mut row = String::new();
        for word in line.split_inclusive(' ').map(escape) {
            if !row.is_empty() && word != " " && indent + row.len() + word.len() >= WIDTH - 2 {
                rows.push(std::mem::take(&mut row));
            }
            // Spaces after a `\` at the end of a line are skipped.
            row.push_str(if row.is_empty() && word == " " { r"\x20" } else { &word });
        }
        rows.push(row);
    }
    let rows: String = rows.iter().map(|row| format!("\\\n{:indent$}{row}", "")).collect();
    format!("\"{rows}\"")
}

/// On one line if that fits in `room`.
pub(super) fn value(json: &Value, indent: usize, room: usize) -> String {
    let inner = indent + INDENT;
    let within = |json: &Value, key_width: usize| value(json, inner, WIDTH.saturating_sub(inner + key_width + 1));
    let (brackets, parts): (_, Vec<_>) = match json {
        Value::Null | Value::Bool(_) | Value::Number(_) => return json.to_string(),
        Value::String(text) => return string(text, indent),
        Value::Array(items) => (['[', ']'], items.iter().map(|item| within(item, 0)).collect()),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, entry)| (one_line(key), entry));
            (['{', '}'], entries.map(|(key, entry)| format!("{key}: {}", within(entry, key.len() + 2))).collect())
        }
    };
    let ([open, close], line) = (brackets, parts.join(", "));
    if parts.is_empty() || (line.len() + 2 <= room && !line.contains('\n')) {
        return format!("{open}{line}{close}");
    }
    let rows: String = parts.iter().map(|part| format!("\n{:inner$}{part},", "")).collect();
    format!("{open}{rows}\n{:indent$}{close}", "")
}

fn one_line(text: &str) -> String {
    let reads_better_raw = text.contains('\\') && text.chars().all(|c| (c.is_ascii_graphic() || c == ' ') && c != '"');
    if reads_better_raw { format!("r\"{text}\"") } else { format!("\"{}\"", escape(text)) }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\'' => escaped.push(c),
            // `\0` before a digit would read as an octal escape.
            '\0' => escaped.push_str(r"\x00"),
            _ if c.is_whitespace() && !c.is_ascii() => escaped.extend(c.escape_unicode()),
            _ => escaped.extend(c.escape_debug()),
        }
    }
    escaped
}
