//! Small pieces of English that messages share.

use std::borrow::Cow;

use serde_json::Value;

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic in the length, and no name that people type is this long.
    if word.len() > 128 {
        return None;
    }
    let word = word.to_lowercase();
    let tolerance = (word.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// `1 place`, `2 places`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Like [`list`], but past `most` items it ends in `and 7 more`.
pub fn short_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match (items.next(), items.count()) {
        (None, _) => {}
        (Some(last), 0) => shown.push(last.as_ref().to_owned()),
        (Some(_), rest) => shown.push(format!("{} more", rest + 1)),
    }
    list(shown)
}

/// At most `most` characters, ending in an ellipsis where some were cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(most.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", &text[..cut]).into(),
        _ => text.into(),
    }
}

/// Users' text as a code span on one line. Reports turn such spans into their own markup.
pub fn code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "\\u{60}"))
}

/// A JSON value as a code span short enough for a sentence.
pub fn literal(value: &Value) -> String {
    code(&shorten(&value.to_string(), 80))
}

/// Escapes whatever would break a line, drive a terminal or reorder the text around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closest_finds_slips_and_nothing_else() {
        assert_eq!(closest("replcias", ["image", "replicas"]), Some("replicas"));
        assert_eq!(closest("repoUrl", ["repoURL"]), Some("repoURL"));
        assert_eq!(closest("colour", ["image", "replicas"]), None);
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!(list(["a"]), "a");
        assert_eq!(short_list(["a", "b", "c"], 2), "a, b and c");
        assert_eq!(short_list(["a", "b", "c", "d"], 2), "a, b and 2 more");
    }

    #[test]
    fn shorten_counts_characters() {
        assert_eq!(shorten("äöü", 3), "äöü");
        assert_eq!(shorten("äöüß", 3), "äö…");
    }

    #[test]
    fn code_spans_cannot_be_left() {
        assert_eq!(code("a`b\n\u{1b}[2J"), r"`a\u{60}b\n\u{1b}[2J`");
    }
}
