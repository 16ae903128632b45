//! `'%s is %d'.format([name, count])`.

use std::fmt::Write;
use std::sync::LazyLock;

use crdsmith_model::prose::code;

use super::conversions::{double_to_string, to_string};
use super::{Args, strings};
use crate::cel::runtime::{Fault, MAX_WEIGHT, Outcome, Val};
use crate::cel::types::Type;
use crate::pattern::Pattern;

/// The largest precision that Rust's formatting takes, near enough.
const MAX_PRECISION: usize = 1000;

static PRINTABLE: LazyLock<Option<Pattern>> = LazyLock::new(|| Pattern::new(r"[\pL\pM\pN\pP\pS]").ok());

pub(in crate::cel) enum Piece<'t> {
    Text(&'t str),
    Verb(Verb),
}

#[derive(Clone, Copy)]
pub(in crate::cel) struct Verb {
    letter: char,
    precision: usize,
}

impl Piece<'_> {
    pub fn verb(&self) -> Option<Verb> {
        if let Self::Verb(verb) = self { Some(*verb) } else { None }
    }
}

pub(in crate::cel) fn parse(mut template: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    while let Some((text, rest)) = template.split_once('%') {
        let (piece, rest) = clause(rest).ok_or("`%` must be followed by one of `s d f e b o x X %`, as in `%.2f`")?;
        pieces.extend([Piece::Text(text), piece]);
        template = rest;
    }
    pieces.push(Piece::Text(template));
    Ok(pieces)
}

fn clause(text: &str) -> Option<(Piece<'_>, &str)> {
    if let Some(rest) = text.strip_prefix('%') {
        return Some((Piece::Text("%"), rest));
    }
    let (precision, rest) = match text.strip_prefix('.') {
        Some(rest) => {
            let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            (digits.parse().ok()?, rest)
        }
        None => (6, text),
    };
    let mut chars = rest.chars();
    let letter = chars.next().filter(|letter| "sdfeboxX".contains(*letter))?;
    Some((Piece::Verb(Verb { letter, precision }), chars.as_str()))
}

impl Verb {
    pub fn takes(self, ty: &Type) -> bool {
        match (self.letter, ty) {
            (_, Type::Dyn) | ('d' | 'b' | 'o' | 'x' | 'X', Type::Int | Type::Uint) | ('b', Type::Bool) => true,
            ('f' | 'e', Type::Double | Type::String) | ('x' | 'X', Type::String | Type::Bytes) => true,
            ('s', ty) => !matches!(ty, Type::Object(_) | Type::Optional(_) | Type::Library(_)),
            _ => false,
        }
    }

    pub fn refusal(self, ty: &str) -> String {
        format!("`%{}` cannot format {}", self.letter, code(ty))
    }

    fn apply(self, value: &Val) -> Result<String, Fault> {
        let hexadecimal = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let text = match (self.letter, value) {
            ('s', _) => plain(value)?,
            ('d' | 'b' | 'o' | 'x' | 'X', Val::Int(value)) => self.integer(*value < 0, value.unsigned_abs()),
            ('d' | 'b' | 'o' | 'x' | 'X', Val::Uint(value)) => self.integer(false, *value),
            ('b', Val::Bool(value)) => self.integer(false, (*value).into()),
            ('x' | 'X', Val::String(text)) => hexadecimal(text.as_bytes()),
            ('x' | 'X', Val::Bytes(bytes)) => hexadecimal(bytes),
            ('f' | 'e', _) if self.precision > MAX_PRECISION => return Err(Fault::too_large()),
            ('f' | 'e', Val::Double(value)) => self.double(*value),
            ('f' | 'e', Val::String(text)) if ["NaN", "Infinity", "-Infinity"].contains(&&**text) => {
                self.double(text.parse().unwrap_or(f64::NAN))
            }
            _ => return Err(Fault::Error(self.refusal(value.type_name()))),
        };
        Ok(if self.letter == 'X' { text.to_ascii_uppercase() } else { text })
    }

    fn integer(self, is_negative: bool, magnitude: u64) -> String {
        let sign = if is_negative { "-" } else { "" };
        match self.letter {
            'b' => format!("{sign}{magnitude:b}"),
            'o' => format!("{sign}{magnitude:o}"),
            'd' => format!("{sign}{magnitude}"),
            _ => format!("{sign}{magnitude:x}"),
        }
    }

    /// For American readers: `1,234.50`, `1.234500×10⁰³` and `∞`. With `%e`, the precision is taken as a width.
    fn double(self, value: f64) -> String {
        let (sign, magnitude, precision) = (if value < 0.0 { "-" } else { "" }, value.abs(), self.precision);
        let digits = match self.letter {
            _ if value.is_nan() => "NaN".to_owned(),
            _ if value.is_infinite() => "∞".to_owned(),
            'f' => with_commas(&format!("{magnitude:.precision$}")),
            _ => scientific(magnitude),
        };
        let width = if self.letter == 'e' { precision } else { 0 };
        format!("{:>width$}", format!("{sign}{digits}"))
    }
}

fn with_commas(number: &str) -> String {
    let whole = number.find('.').unwrap_or(number.len());
    let comma = |at: usize| (at > 0 && at < whole && (whole - at).is_multiple_of(3)).then_some(',');
    number.char_indices().flat_map(|(at, c)| comma(at).into_iter().chain([c])).collect()
}

fn scientific(magnitude: f64) -> String {
    let text = format!("{magnitude:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (sign, exponent) = exponent.strip_prefix('-').map_or(("", exponent), |exponent| ("⁻", exponent));
    let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    format!("{digits}×10{sign}{}", format!("{exponent:0>2}").chars().filter_map(raise).collect::<String>())
}

/// Values past the last verb are ignored.
pub(super) fn format<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let (mut text, mut values) = (String::new(), args.list(1)?.iter());
    for piece in parse(args.text(0)?).map_err(Fault::Error)? {
        match piece {
            Piece::Text(plain) => text += plain,
            Piece::Verb(verb) => {
                let value = values.next().ok_or_else(|| Fault::error("the format string takes more values"))?;
                text += &verb.apply(&value)?;
            }
        }
        if text.len() as u64 > MAX_WEIGHT {
            return Err(Fault::too_large());
        }
    }
    Ok(text.into())
}

fn plain(value: &Val) -> Result<String, Fault> {
    match value {
        Val::Null => Ok("null".to_owned()),
        Val::Type(name) => Ok((*name).to_owned()),
        Val::List(list) => Ok(format!("[{}]", joined(list.iter().map(|item| as_literal(&item)))?)),
        Val::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.iter() {
                if !matches!(key, Val::String(_) | Val::Bool(_) | Val::Int(_) | Val::Uint(_)) {
                    return Err(Fault::unfit("formatting a key", &[&key]));
                }
                entries.push((as_literal(&key)?, value));
            }
            entries.sort_by(|(a, _), (b, _)| a.cmp(b));
            Ok(format!("{{{}}}", joined(entries.iter().map(|(key, it)| Ok(format!("{key}:{}", as_literal(it)?))))?))
        }
        other => to_string(other),
    }
}

fn joined(parts: impl Iterator<Item = Result<String, Fault>>) -> Result<String, Fault> {
    let mut text = String::new();
    for part in parts {
        text.extend([if text.is_empty() { "" } else { ", " }, &part?]);
        if text.len() as u64 > MAX_WEIGHT {
            return Err(Fault::too_large());
        }
    }
    Ok(text)
}

/// How a value looks within a list or map.
fn as_literal(value: &Val) -> Result<String, Fault> {
    Ok(match value {
        Val::String(text) => quote(text),
        Val::Bytes(_) => format!("b{}", quote(&plain(value)?)),
        Val::Double(value) if value.is_finite() => format!("{value:.6}"),
        Val::Double(value) => quote(&double_to_string(*value)),
        Val::Duration(_) => format!("duration({})", quote(&plain(value)?)),
        Val::Timestamp(_) => format!("timestamp({})", quote(&plain(value)?)),
        other => plain(other)?,
    })
}

/// Go's `%q`.
fn quote(text: &str) -> String {
    let is_printable = |c: char| PRINTABLE.as_ref().is_some_and(|class| class.is_match(c.encode_utf8(&mut [0; 4])));
    let mut quoted = String::from('"');
    for c in text.chars() {
        // Writing to a string cannot fail.
        let _ = match (strings::escape_letter(c), u32::from(c)) {
            (Some(letter), _) => write!(quoted, "\\{letter}"),
            (None, number @ (..0x20 | 0x7f)) => write!(quoted, "\\x{number:02x}"),
            (None, number) if number < 0x7f || is_printable(c) => write!(quoted, "{c}"),
            (None, number @ ..=0xffff) => write!(quoted, "\\u{number:04x}"),
            (None, number) => write!(quoted, "\\U{number:08x}"),
        };
    }
    quoted + "\""
}
