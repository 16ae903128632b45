//! String and bytes literals: single, double and triple quotes, raw or with escapes.

use crdsmith_model::prose::code;

use super::Literal;

/// What an escape stands for.
enum Escaped {
    /// A byte in bytes, and the character of that number in a string.
    Byte(u8),
    Character(char),
}

/// The literal that `text` starts with, if it does, and what follows it.
pub(super) fn literal(text: &str) -> Option<Result<(Literal, &str), String>> {
    let bytes = text.strip_prefix(['b', 'B']);
    let raw = bytes.unwrap_or(text).strip_prefix(['r', 'R']);
    let quoted = raw.or(bytes).unwrap_or(text);
    let (quote, body) =
        ["'''", "\"\"\"", "'", "\""].into_iter().find_map(|quote| Some((quote, quoted.strip_prefix(quote)?)))?;
    Some(Quoting { quote, is_bytes: bytes.is_some(), is_raw: raw.is_some() }.read(body))
}

struct Quoting {
    quote: &'static str,
    is_bytes: bool,
    is_raw: bool,
}

impl Quoting {
    fn read<'s>(&self, mut text: &'s str) -> Result<(Literal, &'s str), String> {
        let mut content = Vec::new();
        loop {
            if let Some(rest) = text.strip_prefix(self.quote) {
                let string = |content| Literal::String(String::from_utf8(content).unwrap_or_default());
                return Ok((if self.is_bytes { Literal::Bytes(content) } else { string(content) }, rest));
            }
            let (next, rest) = self.next(text)?;
            match next {
                Escaped::Byte(byte) if self.is_bytes => content.push(byte),
                Escaped::Byte(byte) => content.extend(char::from(byte).encode_utf8(&mut [0; 4]).bytes()),
                Escaped::Character(c) => content.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
            text = rest;
        }
    }

    fn next<'s>(&self, text: &'s str) -> Result<(Escaped, &'s str), String> {
        let mut chars = text.chars();
        let first = chars.next().filter(|c| self.quote.len() == 3 || !matches!(c, '\n' | '\r'));
        let rest = chars.as_str();
        match first.ok_or_else(|| format!("the string is not closed; end it with `{}`", self.quote))? {
            '\\' if !self.is_raw => self.escape(rest).ok_or_else(|| {
                let escape: String = text.chars().take(2).collect();
                format!("{} is no valid escape; double the backslash, or write a raw string: `r'…'`", code(&escape))
            }),
            '\r' => Ok((Escaped::Character('\n'), rest.strip_prefix('\n').unwrap_or(rest))),
            c => Ok((Escaped::Character(c), rest)),
        }
    }

    fn escape<'s>(&self, text: &'s str) -> Option<(Escaped, &'s str)> {
        let (letter, rest) = text.split_at_checked(1)?;
        let byte = |(value, rest): (u32, &'s str)| Some((Escaped::Byte(value.try_into().ok()?), rest));
        let character = |(value, rest): (u32, &'s str)| Some((Escaped::Character(char::from_u32(value)?), rest));
        let simple = match letter {
            "x" | "X" => return digits(rest, 2, 16).and_then(byte),
            "0" | "1" | "2" | "3" => return digits(text, 3, 8).and_then(byte),
            "u" if !self.is_bytes => return digits(rest, 4, 16).and_then(character),
            "U" if !self.is_bytes => return digits(rest, 8, 16).and_then(character),
            "a" => 7,
            "b" => 8,
            "t" => b'\t',
            "n" => b'\n',
            "v" => 11,
            "f" => 12,
            "r" => b'\r',
            "\\" | "'" | "\"" | "`" | "?" => letter.bytes().next()?,
            _ => return None,
        };
        Some((Escaped::Byte(simple), rest))
    }
}

fn digits(text: &str, count: usize, radix: u32) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(count)?;
    Some((digits.chars().try_fold(0, |value, c| Some(value * radix + c.to_digit(radix)?))?, rest))
}
