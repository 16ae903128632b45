//! Identifiers, colours and encodings.

use super::{is_digits, is_hex, is_space};

/// Padded, in the standard alphabet, and not empty.
pub(super) fn is_base64(text: &str) -> bool {
    let data = text.strip_suffix("==").or_else(|| text.strip_suffix('=')).unwrap_or(text);
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    !text.is_empty() && text.len().is_multiple_of(4) && data.bytes().all(is_digit)
}

/// The digits that give a UUID's version and variant. Each of its hyphens is optional.
pub(super) fn uuid_marks(text: &str) -> Option<(u32, u32)> {
    let mut rest = text;
    let mut leads = [0; 5];
    for (lead, length) in leads.iter_mut().zip([8, 4, 4, 4, 12]) {
        if length != 8 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        let (group, after) = rest.split_at_checked(length).filter(|(group, _)| is_hex(group))?;
        *lead = group.chars().next()?.to_digit(16)?;
        rest = after;
    }
    rest.is_empty().then_some((leads[2], leads[3]))
}

pub(super) fn is_isbn10(text: &str) -> bool {
    isbn_sum(text, 10, |place, c| Some((place + 1) * if place == 9 && c == 'X' { 10 } else { c.to_digit(10)? }))
        .is_some_and(|sum| sum.is_multiple_of(11))
}

pub(super) fn is_isbn13(text: &str) -> bool {
    isbn_sum(text, 13, |place, c| Some(c.to_digit(10)? * (1 + place % 2 * 2))).is_some_and(|sum| sum.is_multiple_of(10))
}

fn isbn_sum(text: &str, length: usize, weigh: fn(u32, char) -> Option<u32>) -> Option<u32> {
    let digits = text.chars().filter(|c| *c != '-' && !is_space(*c));
    (digits.clone().count() == length).then(|| digits.zip(0..).map(|(c, place)| weigh(place, c)).sum())?
}

/// A number of a known issuer that passes Luhn's test. Whatever is no digit is ignored.
pub(super) fn is_credit_card(text: &str) -> bool {
    let digits: Vec<_> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let is_issued = matches!(
        (digits.len(), digits.as_slice()),
        (13 | 16, [4, ..])
            | (14, [3, 0, 0..=5, ..] | [3, 6 | 8, ..])
            | (15, [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..])
            | (16, [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6, 5, ..] | [3, 5, ..])
    );
    let weighed = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    is_issued && weighed.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}

/// `123-45-6789`. Both separators are needed, and either may be a space.
pub(super) fn is_social_security_number(text: &str) -> bool {
    text.split(['-', ' ']).map(|part| is_digits(part).then_some(part.len())).eq([Some(3), Some(2), Some(4)])
}

pub(super) fn is_hex_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    matches!(digits.len(), 3 | 6) && is_hex(digits)
}

/// `rgb(255, 0, 0)`, without leading zeros.
pub(super) fn is_rgb_colour(text: &str) -> bool {
    let is_channel = |part: &str| part.parse::<u8>().is_ok_and(|channel| channel.to_string() == part);
    let channels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')'));
    channels.is_some_and(|inner| inner.split(',').map(|part| is_channel(part.trim_matches(is_space))).eq([true; 3]))
}
