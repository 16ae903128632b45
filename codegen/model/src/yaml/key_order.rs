//! The order in which controller-gen writes keys: punctuation, then numbers by value, then letters.

use serde_json::{Map, Value};

pub(super) fn sorted(map: &Map<String, Value>) -> Vec<(&String, &Value)> {
    // The order is not transitive for every mix of digits and letters, and `sort_by` may panic on that.
    let mut entries: Vec<(&String, &Value)> = Vec::with_capacity(map.len());
    for entry in map {
        let place = match entries.last() {
            Some((last, _)) if precedes(entry.0, last) => entries.partition_point(|(key, _)| !precedes(entry.0, key)),
            _ => entries.len(),
        };
        entries.insert(place, entry);
    }
    entries
}

fn precedes(left: &str, right: &str) -> bool {
    let Some(((start, a), b)) = left.char_indices().zip(right.chars()).find(|((_, a), b)| a != b) else {
        return left.len() < right.len();
    };
    if a.is_alphabetic() || b.is_alphabetic() {
        return (a.is_alphabetic(), a) < (b.is_alphabetic(), b);
    }
    let number_start = left[..start].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let rank = |key: &str, next: char| {
        let digits = key[number_start..].bytes().take_while(u8::is_ascii_digit);
        let (value, length) = digits.fold((0u128, 0), |(value, length), digit| {
            (value.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
        });
        (value, length, next)
    };
    rank(left, a) < rank(right, b)
}
