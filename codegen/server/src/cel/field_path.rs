//! `fieldPath`: the field below a rule's node that a failure is reported at.

use crdsmith_model::Schema;
use crdsmith_model::prose::{closest, code, shorten};

const SYNTAX: &str = "write it as `.field`, `.a.b` or `['odd.name']`; it cannot index a list";

/// The path as the server spells it in errors: `a.b[key]`.
pub(super) fn resolve(path: &str, node: &Schema) -> Result<String, String> {
    let (mut rest, mut node, mut resolved) = (path, Some(node), String::new());
    while !rest.is_empty() {
        let (name, after) = step(rest).ok_or_else(|| format!("cannot read {}; {SYNTAX}", code(&shorten(rest, 40))))?;
        match node {
            Some(map) if map.properties.is_empty() && map.additional_properties.is_some() => {
                resolved += &format!("[{name}]");
                node = map.values();
            }
            _ => {
                node = Some(node.and_then(|node| node.property(&name)).ok_or_else(|| no_field(&name, node))?);
                resolved += if resolved.is_empty() { "" } else { "." };
                resolved += &name;
            }
        }
        rest = after;
    }
    Ok(resolved)
}

fn no_field(name: &str, parent: Option<&Schema>) -> String {
    let known = parent.into_iter().flat_map(|parent| parent.properties.keys()).map(String::as_str);
    let advice = closest(name, known).map(|likely| format!("; did you mean {}?", code(likely)));
    format!("there is no field {}{}", code(&shorten(name, 80)), advice.unwrap_or_default())
}

/// The name in the first step, and the other steps.
fn step(path: &str) -> Option<(String, &str)> {
    if let Some(rest) = path.strip_prefix('.') {
        return token(rest).map(|(name, rest)| (name.to_owned(), rest));
    }
    let (quoted, rest) = token(path.strip_prefix('[')?)?;
    Some((unquote(quoted.strip_prefix('\'')?.strip_suffix('\'')?)?, rest.strip_prefix(']')?))
}

/// Quoted text, one delimiter, or all up to the next. After a dot, the server takes any of them as a name.
fn token(text: &str) -> Option<(&str, &str)> {
    let end = if text.starts_with('\'') {
        text.as_bytes().windows(2).position(|pair| matches!(pair, [before, b'\''] if *before != b'\\')).map(|at| at + 2)
    } else {
        text.find(['.', '[', ']']).map(|at| at.max(1))
    };
    text.split_at_checked(end.unwrap_or(text.len())).filter(|(token, _)| !token.is_empty())
}

fn unquote(text: &str) -> Option<String> {
    let mut chars = text.chars();
    let mut name = String::new();
    while let Some(c) = chars.next() {
        name.push(match (c == '\\').then(|| chars.next()).flatten() {
            None => c,
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some(same @ ('\'' | '\\')) => same,
            Some(_) => return None,
        });
    }
    Some(name)
}
