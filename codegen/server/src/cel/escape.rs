//! How the name of a field is spelt in a rule: `a-b` is `a__dash__b`, and `if` is `__if__`.

use std::borrow::Cow;

const ESCAPES: [(&str, &str); 4] = [("__", "underscores"), (".", "dot"), ("-", "dash"), ("/", "slash")];

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

pub(super) fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

/// A name that starts with a digit, or has other characters than letters, digits and `_.-/`, has no spelling.
pub fn escape(name: &str) -> Option<Cow<'_, str>> {
    let is_spellable = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte));
    if !is_spellable || !name.starts_with(|first: char| !first.is_ascii_digit()) {
        return None;
    }
    if is_reserved(name) {
        return Some(format!("__{name}__").into());
    }
    Some(ESCAPES.iter().fold(name.into(), |name: Cow<str>, (text, word)| {
        if name.contains(text) { name.replace(text, &format!("__{word}__")).into() } else { name }
    }))
}

/// Fails on `__word__` where the word is no escape.
pub fn unescape(spelling: &str) -> Option<Cow<'_, str>> {
    if !spelling.as_bytes().windows(2).any(|pair| pair == b"__") {
        return Some(spelling.into());
    }
    if let Some((word, "")) = leading_word(spelling).filter(|(word, _)| is_reserved(word)) {
        return Some(word.into());
    }
    let mut name = String::new();
    let mut rest = spelling.chars();
    loop {
        if let Some((word, after)) = leading_word(rest.as_str()) {
            name.push_str(ESCAPES.iter().find(|(_, escape)| *escape == word)?.0);
            rest = after.chars();
        } else if let Some(c) = rest.next() {
            name.push(c);
        } else {
            return Some(name.into());
        }
    }
}

/// The word of a leading `__word__`, and what follows.
fn leading_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.strip_prefix("__")?.split_once('_')?;
    Some((word, rest.strip_prefix('_')?)).filter(|_| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_lead_back_to_their_names() {
        for name in ["a", "a-b.c/d", "a__b", "a___b", "_-_", "--", "namespace", "__if__", "__dash__"] {
            assert_eq!(escape(name).and_then(|spelling| Some(unescape(&spelling)?.into_owned())).unwrap(), name);
        }
    }

    #[test]
    fn some_names_have_no_spelling() {
        assert_eq!(["", "1st", "a b", "é"].map(escape), [None, None, None, None]);
        assert_eq!(["a__b__c", "a__if__"].map(unescape), [None, None]);
    }
}
