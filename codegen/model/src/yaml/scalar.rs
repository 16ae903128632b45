//! What an unquoted scalar means to kubectl, whose YAML is version 1.1.

use serde_json::Number;

use crate::Data;

/// The meaning of a plain scalar other than text.
pub(super) enum Typed {
    Data(Data),
    /// `.inf` or `.nan`, which JSON cannot hold.
    NotFinite,
}

/// `None` for text.
pub(super) fn resolve(plain: &str) -> Option<Typed> {
    let data = match plain {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Data::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Data::Bool(false),
        _ if !plain.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => return None,
        ".nan" | ".NaN" | ".NAN" => return Some(Typed::NotFinite),
        _ if matches!(unsigned(plain), ".inf" | ".Inf" | ".INF") => return Some(Typed::NotFinite),
        _ if plain.starts_with("._") => return None,
        _ => {
            let digits = plain.replace('_', "");
            Data::Number(integer(&digits).or_else(|| decimal(&digits))?)
        }
    };
    Some(Typed::Data(data))
}

/// kubectl sends `1.0` as `1`, so the server never sees a whole number as a float.
pub fn whole(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < i64::MAX as f64).then_some(value as i64)
}

pub(super) fn float(value: f64) -> Option<Number> {
    whole(value).map(Number::from).or_else(|| Number::from_f64(value))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn integer(text: &str) -> Option<Number> {
    let body = unsigned(text);
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &body[2..]),
        [b'0', b'o' | b'O', ..] => (8, &body[2..]),
        [b'0', b'b' | b'B', ..] => (2, &body[2..]),
        [b'0', _, ..] => (8, &body[1..]),
        _ => (10, body),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') { 0i64.checked_sub_unsigned(magnitude).map(Number::from) } else { Some(magnitude.into()) }
}

fn decimal(text: &str) -> Option<Number> {
    // Rust would also take words such as `-infinity`.
    if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    float(text.parse().ok()?)
}
