//! Chooses how to write a string so that YAML 1.1 reads it back as the same string.

use super::scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

pub(super) fn style(text: &str) -> Style {
    if text.contains(needs_escape) {
        Style::Double
    } else if text.contains('\n') {
        // Editors strip the spaces at the end of a line, and only line breaks leave nothing to indent.
        let is_fragile = text.contains(" \n") || text.ends_with(' ') || text.trim_matches('\n').is_empty();
        if is_fragile { Style::Double } else { Style::Literal }
    } else if text == "<<" || text == "=" || scalar::resolve(text).is_some() || is_time(text) {
        Style::Double
    } else if has_syntax(text) {
        Style::Single
    } else {
        Style::Plain
    }
}

/// Whether only an escape can write the character. A line feed can stand in a block.
pub(super) fn needs_escape(c: char) -> bool {
    match c {
        '\u{2028}' | '\u{2029}' | '\u{feff}' => true,
        '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}' => false,
        _ => true,
    }
}

fn has_syntax(text: &str) -> bool {
    let starts_with_indicator = match text.as_bytes() {
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    };
    starts_with_indicator || text.ends_with([' ', ':']) || text.contains(": ") || text.contains(" #")
}

/// Dates and base-60 numbers are text to kubectl, but not to every YAML 1.1 reader.
fn is_time(text: &str) -> bool {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') {
        return false;
    }
    let is_number =
        |part: &str, most: usize| (1..=most).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:"));
    let is_date = matches!(date.split('-').collect::<Vec<_>>()[..], [year, month, day]
        if year.len() == 4 && is_number(year, 4) && is_number(month, 2) && is_number(day, 2));
    let whole = text.split('.').next().unwrap_or(text).trim_start_matches(['+', '-']).replace('_', "");
    let is_base_60 = whole.split_once(':').is_some_and(|(first, rest)| {
        is_number(first, usize::MAX)
            && rest.split(':').all(|part| is_number(part, 2) && (part.len() == 1 || part < "60"))
    });
    is_base_60 || (is_date && time.split_once(':').is_some_and(|(hour, _)| is_number(hour, 2)))
}
