//! The one parser of paths, with an option for each way in which they are written.

use super::path::{Path, Step};

/// A way to write a path. The server reads each of its three with code of its own, and they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As [`Path`] prints, and `.**` for any steps.
    Report,
    /// A printer column's JSONPath. An index, a slice and a filter are each a step to the items.
    Column,
    /// A rule's `fieldPath`: `.name` and `['odd.name']`.
    Rule,
    /// The paths of the scale subresource and of selectable fields: all between two dots is a name.
    Dotted,
}

/// One piece of a written path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Step(Step),
    /// Any number of steps: `.**`, a recursive descent, or JSONPath that may match in many places.
    AnySteps,
}

impl Notation {
    /// Fails with the text from the piece that cannot be read.
    pub fn parse(self, mut text: &str) -> Result<Vec<Selector>, &str> {
        let mut selectors = Vec::new();
        while !text.is_empty() {
            let piece = match (text.strip_prefix('.'), text.strip_prefix('[')) {
                (Some(rest), _) => self.name(rest),
                (_, Some(rest)) => self.bracket(rest),
                _ => (self == Self::Column).then_some((Selector::AnySteps, "")),
            };
            let (selector, rest) = piece.ok_or(text)?;
            selectors.push(selector);
            text = rest;
        }
        Ok(selectors)
    }

    /// The one place that the text names, if it can be read and names just one.
    pub fn path(self, text: &str) -> Option<Path> {
        let step = |selector| if let Selector::Step(step) = selector { Some(step) } else { None };
        self.parse(text).ok()?.into_iter().map(step).collect()
    }

    fn name(self, text: &str) -> Option<(Selector, &str)> {
        let end = match self {
            Self::Report => text.find(['.', '[']),
            Self::Column => unescaped_delimiter(text),
            Self::Rule => end_of_token(text),
            Self::Dotted => text.find('.'),
        };
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        let selector = match (self, name) {
            (Self::Report, "**") | (Self::Column, "") => Selector::AnySteps,
            (Self::Report | Self::Column, "*") => Selector::Step(Step::Values),
            (Self::Report | Self::Rule, "") => return None,
            (Self::Report, _) if name.contains('*') => return None,
            (Self::Column, _) => field(&name.replace('\\', "")),
            _ => field(name),
        };
        Some((selector, rest))
    }

    fn bracket(self, text: &str) -> Option<(Selector, &str)> {
        let items = Selector::Step(Step::Items);
        let (selector, end) = match self {
            Self::Report if text.starts_with('*') => (items, 1),
            Self::Report => {
                let mut names = serde_json::Deserializer::from_str(text).into_iter::<String>();
                (field(&names.next()?.ok()?), names.byte_offset())
            }
            Self::Column if text.starts_with("?(") => (items, text.find(")]")? + 1),
            Self::Column => {
                let end = text.find(']')?;
                let named = |name: &str| if name.contains(['\'', '.']) { Selector::AnySteps } else { field(name) };
                (quoted(&text[..end]).map_or(items, named), end)
            }
            Self::Rule => {
                let end = end_of_token(text)?;
                (field(&unescape(quoted(&text[..end])?)?), end)
            }
            Self::Dotted => return None,
        };
        Some((selector, text.get(end..)?.strip_prefix(']')?))
    }
}

fn field(name: &str) -> Selector {
    Selector::Step(Step::field(name))
}

fn quoted(text: &str) -> Option<&str> {
    text.strip_prefix('\'')?.strip_suffix('\'')
}

fn unescaped_delimiter(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|c: char| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        !was_escaped && (c.is_whitespace() || ".,[]$@{}".contains(c))
    })
}

/// Quoted text, one delimiter, or all up to the next. After a dot, the server takes any of them as a name.
fn end_of_token(text: &str) -> Option<usize> {
    if text.starts_with('\'') {
        text.as_bytes().windows(2).position(|pair| matches!(pair, [before, b'\''] if *before != b'\\')).map(|at| at + 2)
    } else {
        text.find(['.', '[', ']']).map(|at| at.max(1))
    }
}

fn unescape(text: &str) -> Option<String> {
    let (mut chars, mut name) = (text.chars(), String::new());
    while let Some(c) = chars.next() {
        let escaped = (c == '\\').then(|| chars.next()).flatten();
        let meaning = |letter| "\x07\x08\x0c\n\r\t\x0b'\\".chars().nth(r"abfnrtv'\".find(letter)?);
        name.push(escaped.map_or(Some(c), meaning)?);
    }
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::Notation::{Column, Dotted, Report, Rule};

    #[test]
    fn each_notation_reads_the_same_text_in_its_own_way() {
        let cases = [
            (".a['b']", [None, Some(".a.b"), Some(".a.b"), Some(r#"["a['b']"]"#)]),
            (".a[*].*", [Some(".a[*].*"), Some(".a[*].*"), None, Some(r#"["a[*]"]["*"]"#)]),
            (r"['a.\'\n']", [None, None, Some(r#"["a.'\n"]"#), None]),
            (r".a\.b", [Some(r#"["a\\"].b"#), Some(r#"["a.b"]"#), Some(r#"["a\\"].b"#), Some(r#"["a\\"].b"#)]),
        ];
        for (text, expected) in cases {
            let read = [Report, Column, Rule, Dotted].map(|notation| notation.path(text).map(|path| path.to_string()));
            assert_eq!(read.each_ref().map(Option::as_deref), expected, "{text}");
        }
    }
}
