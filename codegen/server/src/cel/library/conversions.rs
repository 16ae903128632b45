//! The functions that are named after a type, and convert to it.

use super::{A, Args, Library, malformed, overflow, time};
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, Outcome, Val};
use crate::cel::types::Type;
use crate::string_format::{self, Moment};

pub(in crate::cel) fn is_conversion(name: &str) -> bool {
    matches!(name, "bool" | "bytes" | "double" | "duration" | "dyn" | "int" | "string" | "timestamp" | "type" | "uint")
}

pub(super) fn declare(library: &mut Library) {
    use Type::{Bool, Bytes, Double, Duration, Dyn, Int, Meta, String, Timestamp, Uint};
    library.function("dyn", &[A], Dyn).costs(Price::Dyn).runs(|args| args.value(0).cloned());
    library.function("type", &[A], Meta(Box::new(A))).runs(|args| Ok(Val::Type(args.value(0)?.type_name())));
    library.function("bytes", &[Bytes], Bytes).runs(|args| args.value(0).cloned());
    library
        .function("bytes", &[String], Bytes)
        .costs(Price::ToBytes)
        .runs(|it| Ok(Val::Bytes(it.text(0)?.as_bytes().into())));
    for ty in [Bool, String] {
        library.function("bool", &[ty], Bool).runs(to_bool);
    }
    for ty in [Int, Uint, Double, String] {
        let from = std::slice::from_ref(&ty);
        library.function("int", from, Int).runs(to_int);
        library.function("uint", from, Uint).runs(to_uint);
        library.function("double", from, Double).runs(to_double);
    }
    for ty in [Duration, Timestamp] {
        library.function("int", &[ty], Int).runs(to_int);
    }
    for ty in [Duration, Int, String] {
        library.function("duration", &[ty], Duration).runs(to_duration);
    }
    for ty in [Timestamp, Int, String] {
        library.function("timestamp", &[ty], Timestamp).runs(to_timestamp);
    }
    for ty in [String, Bool, Bytes, Double, Duration, Int, Timestamp, Uint] {
        let price = if ty == Bytes { Price::FromBytes } else { Price::Fixed(1) };
        library.function("string", &[ty], String).costs(price).runs(|args| Ok(to_string(args.value(0)?)?.into()));
    }
}

fn to_bool<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let Val::String(text) = args.value(0)? else { return args.value(0).cloned() };
    match &**text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(Val::Bool(true)),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(Val::Bool(false)),
        other => Err(malformed(other, "bool")),
    }
}

fn to_int<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let value = match args.value(0)? {
        Val::Int(value) | Val::Duration(value) => Some(*value),
        Val::Uint(value) => i64::try_from(*value).ok(),
        Val::Double(value) => (value.abs() < i64::MAX as f64).then_some(*value as i64),
        Val::Timestamp(moment) => Some(moment.seconds),
        _ => Some(args.text(0).and_then(|text| text.parse().map_err(|_| malformed(text, "int")))?),
    };
    value.map(Val::Int).ok_or_else(overflow)
}

fn to_uint<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let parse =
        |text: &str| text.parse().ok().filter(|_| !text.starts_with('+')).ok_or_else(|| malformed(text, "uint"));
    let value = match args.value(0)? {
        Val::Uint(value) => Some(*value),
        Val::Int(value) => u64::try_from(*value).ok(),
        Val::Double(value) => (0.0..u64::MAX as f64).contains(value).then_some(*value as u64),
        _ => Some(args.text(0).and_then(parse)?),
    };
    value.map(Val::Uint).ok_or_else(overflow)
}

fn to_double<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let parse = || args.text(0).and_then(|text| parse_double(text).ok_or_else(|| malformed(text, "double")));
    args.value(0)?.as_double().map_or_else(parse, Ok).map(Val::Double)
}

/// As Go reads one: also in hexadecimal and with `_` between digits, but not past the largest.
fn parse_double(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let is_digit = |c: char| c.is_ascii_digit() || unsigned.starts_with("0x") && (c.is_ascii_hexdigit() || c == 'x');
    let groups: Vec<_> = unsigned.split('_').collect();
    if !groups.windows(2).all(|pair| matches!(pair, [a, b] if a.ends_with(is_digit) && b.starts_with(is_digit))) {
        return None;
    }
    let magnitude = match (groups.concat().as_str(), unsigned.starts_with("0x")) {
        ("nan", _) => return (text.len() == 3).then_some(f64::NAN),
        ("inf" | "infinity", _) => f64::INFINITY,
        (number, true) => parse_hexadecimal(number.get(2..)?).filter(|value| value.is_finite())?,
        (number, false) if number.starts_with(['+', '-']) => return None,
        (number, false) => number.parse().ok().filter(|value: &f64| value.is_finite())?,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let value = digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    Some(value * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2())
}

/// `duration(1)` passes the type check, and always fails.
fn to_duration<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    match args.value(0)? {
        Val::Duration(value) => Ok(Val::Duration(*value)),
        Val::String(text) => {
            let parsed = string_format::parse_go_duration(text).map(Val::Duration);
            parsed.ok_or_else(|| malformed(text, "duration, such as `1h30m`; the largest unit is `h`"))
        }
        _ => Err(args.unfit("`duration`")),
    }
}

fn to_timestamp<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let moment = match args.value(0)? {
        Val::Int(seconds) => Moment { seconds: *seconds, ..Moment::default() },
        Val::String(text) => string_format::parse_rfc3339(text)
            .ok_or_else(|| malformed(text, "timestamp, such as `2025-01-31T12:00:00Z`"))?,
        same => return Ok(same.clone()),
    };
    time::shift(moment, 0)
}

pub(super) fn to_string(value: &Val) -> Result<String, Fault> {
    Ok(match value {
        Val::String(text) => text.to_string(),
        Val::Bool(value) => value.to_string(),
        Val::Int(value) => value.to_string(),
        Val::Uint(value) => value.to_string(),
        Val::Double(value) => double_to_string(*value),
        Val::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| Fault::error("the bytes are not UTF-8"))?.to_owned(),
        Val::Duration(nanoseconds) => time::duration_to_string(*nanoseconds),
        Val::Timestamp(moment) => time::timestamp_to_string(*moment),
        other => return Err(Fault::unfit("`string`", &[other])),
    })
}

/// Go's `%g`: the fewest digits that read back, with an exponent below 0.0001 and from a million on.
pub(super) fn double_to_string(value: f64) -> String {
    let scientific = format!("{value:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((_, -4..6)) => value.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None if value.is_nan() => "NaN".to_owned(),
        None => if value > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
    }
}
