//! Durations, in nanoseconds.

use super::{is_space, split_digits};

const SECOND: u64 = 1_000_000_000;
const HOUR: u64 = 3600 * SECOND;

/// The symbols of each unit, the start of its spelt-out name, and its length.
const UNITS: [(&[&str], &str, u64); 8] = [
    (&["ns"], "nano", 1),
    (&["us", "µs"], "micro", 1000),
    (&["ms"], "milli", 1_000_000),
    (&["s"], "sec", SECOND),
    (&["m"], "min", 60 * SECOND),
    (&["h", "hr"], "hour", HOUR),
    (&["d"], "day", 24 * HOUR),
    (&["w", "wk"], "week", 7 * 24 * HOUR),
];

/// The `duration` format: Go's spelling, or any text with a whole number and a unit in it, such as `in 3 days`.
pub fn parse_duration(text: &str) -> Option<i64> {
    parse_go_duration(text).or_else(|| sum_of_mentions(text))
}

/// `-1h30.5m`, as Go's `time.ParseDuration` and CEL's `duration()` read it.
pub fn parse_go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_u64;
    loop {
        let (nanoseconds, after) = term(rest)?;
        (total, rest) = (total.checked_add(nanoseconds)?, after);
        if rest.is_empty() {
            return if text.starts_with('-') { 0_i64.checked_sub_unsigned(total) } else { total.try_into().ok() };
        }
    }
}

fn term(text: &str) -> Option<(u64, &str)> {
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let (unit, rest) = rest.split_at(rest.find(|c: char| c == '.' || c.is_ascii_digit()).unwrap_or(rest.len()));
    let unit = match unit {
        _ if whole.is_empty() && fraction.is_empty() => return None,
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "m" => 60 * SECOND,
        "h" => HOUR,
        _ => return None,
    };
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    // Go works the fraction out in floating point, from as many digits as fit an integer.
    let fraction = fraction.get(..18).unwrap_or(fraction);
    let part = fraction.parse::<u64>().unwrap_or(0) as f64 * (unit as f64 / 10_f64.powi(fraction.len() as i32));
    Some((whole.checked_mul(unit)?.checked_add(part as u64)?, rest))
}

fn sum_of_mentions(text: &str) -> Option<i64> {
    let (mut rest, mut total) = (text, None);
    while !rest.is_empty() {
        let (digits, after) = split_digits(rest.trim_start_matches(|c: char| !c.is_ascii_digit()));
        let after = after.trim_start_matches(is_space);
        rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == 'µ');
        let word = after.strip_suffix(rest)?.to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        let unit = UNITS.iter().find(|(symbols, name, _)| symbols.contains(&word.as_str()) || word.starts_with(name));
        if let Some((_, _, length)) = unit {
            total = Some(count.wrapping_mul(length.cast_signed()).wrapping_add(total.unwrap_or(0)));
        }
    }
    total
}
