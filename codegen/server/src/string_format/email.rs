//! One mail address as Go reads RFC 5322: `a@b`, `Name <a@b>`, `a@b (Name)`, or a group of one.
//!
//! Each function takes what it recognizes off the front of the text, and returns the rest.

use std::net::IpAddr;

use base64::Engine;

const BLANK: [char; 2] = [' ', '\t'];

pub(super) fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group(text)).and_then(comments).is_some_and(str::is_empty)
}

fn group(text: &str) -> Option<&str> {
    comments(mailbox(phrase(text)?.strip_prefix(':')?)?)?.strip_prefix(';')
}

fn mailbox(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(BLANK);
    if let Some(rest) = bare_address(text) {
        let rest = rest.trim_start_matches(BLANK);
        let Some(inner) = rest.strip_prefix('(') else { return Some(rest) };
        let after = comment(inner)?;
        let name = inner.strip_suffix(after)?.strip_suffix(')')?;
        return (!name.split(BLANK).any(has_foreign_charset)).then_some(after);
    }
    let rest = if text.starts_with('<') { text } else { phrase(text)? };
    bare_address(rest.strip_prefix('<')?)?.strip_prefix('>')
}

fn bare_address(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(BLANK);
    let rest = if text.starts_with("\"\"") { None } else { quoted(text).or_else(|| dot_atom(text)) };
    let domain = rest?.strip_prefix('@')?.trim_start_matches(BLANK);
    match domain.strip_prefix('[') {
        Some(literal) => literal.split_once(']').filter(|(ip, _)| ip.parse::<IpAddr>().is_ok()).map(|(_, rest)| rest),
        None => dot_atom(domain),
    }
}

/// One or more words, which comments may follow.
fn phrase(text: &str) -> Option<&str> {
    let mut rest = word(text.trim_start_matches(BLANK))?;
    loop {
        rest = comments(rest)?;
        match word(rest) {
            Some(after) => rest = after,
            // A word that cannot be decoded ends the phrase, but has been read.
            None => return Some(atom(rest).1.trim_start_matches(BLANK)),
        }
    }
}

fn word(text: &str) -> Option<&str> {
    let (word, rest) = atom(text);
    quoted(text).or_else(|| (!word.is_empty() && !has_foreign_charset(word)).then_some(rest))
}

fn atom(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_visible(c) || "()<>[]:;@\\,\"".contains(c)).unwrap_or(text.len()))
}

fn dot_atom(text: &str) -> Option<&str> {
    let (atom, rest) = atom(text);
    (!atom.split('.').any(str::is_empty)).then_some(rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        let c = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            plain => plain,
        };
        if !is_visible(c) && !BLANK.contains(&c) {
            return None;
        }
    }
}

fn comments(text: &str) -> Option<&str> {
    let mut rest = text.trim_start_matches(BLANK);
    while let Some(inner) = rest.strip_prefix('(') {
        rest = comment(inner)?.trim_start_matches(BLANK);
    }
    Some(rest)
}

/// What follows a `(`. Comments nest.
fn comment(inner: &str) -> Option<&str> {
    let (mut chars, mut depth) = (inner.chars(), 1_usize);
    while depth > 0 {
        match chars.next()? {
            '(' => depth += 1,
            ')' => depth -= 1,
            '\\' => _ = chars.next()?,
            _ => {}
        }
    }
    Some(chars.as_str())
}

/// Whether this is a well-formed `=?charset?q?text?=` in a character set that Go cannot decode.
fn has_foreign_charset(word: &str) -> bool {
    let Some(inner) = word.strip_prefix("=?").and_then(|rest| rest.strip_suffix("?=")) else { return false };
    let [charset, encoding, text] = inner.split('?').collect::<Vec<_>>()[..] else { return false };
    let is_encoded = match encoding {
        "b" | "B" => base64::engine::general_purpose::STANDARD.decode(text).is_ok(),
        "q" | "Q" => text.is_ascii() && text.split('=').skip(1).all(|after| after.get(..2).is_some_and(super::is_hex)),
        _ => false,
    };
    is_encoded && !["", "utf-8", "iso-8859-1", "us-ascii"].iter().any(|known| known.eq_ignore_ascii_case(charset))
}

fn is_visible(c: char) -> bool {
    c.is_ascii_graphic() || !c.is_ascii()
}
