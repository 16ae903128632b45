//! `${NAME}` in resources, as Flux substitutes it.

use std::collections::HashMap;
use std::env;

use crdsmith_model::prose::code;
use crdsmith_model::{Data, Node, yaml};
use crdsmith_server::validate::{Cause, Finding, Outcome, Segment};

pub(super) struct Variables(pub HashMap<String, String>);

/// `${NAME}`, `${NAME:=default}` or `${NAME:-default}`, with the text around it.
struct Use<'a> {
    before: &'a str,
    written: &'a str,
    name: &'a str,
    default: Option<&'a str>,
    after: &'a str,
}

impl Variables {
    /// `NAME=VALUE`, or a `NAME` of the environment.
    pub fn parse(argument: &str) -> Result<(String, String), String> {
        let (name, value) = argument.split_once('=').unzip();
        let value = value.map(str::to_owned).or_else(|| env::var(argument).ok());
        Ok((name.unwrap_or(argument).to_owned(), value.ok_or("write NAME=VALUE, or set NAME in the environment")?))
    }

    /// With no variable given, defaults are not filled in either.
    pub fn substitute(&self, node: &mut Node) {
        match &mut node.data {
            _ if self.0.is_empty() => {}
            Data::List(items) => items.iter_mut().for_each(|item| self.substitute(item)),
            Data::Map(entries) => {
                for (key, value) in entries {
                    *key = self.substituted(key).unwrap_or_else(|| key.clone());
                    self.substitute(value);
                }
            }
            Data::String(text) => {
                let Some(result) = self.substituted(text) else { return };
                // Flux substitutes in YAML that has lost its quotes, so a whole value may become a number or a list.
                let is_whole = Use::first(text).is_some_and(|only| only.written == text && only.written != result);
                let parse = || {
                    yaml::parse(&format!("value: {result}"), &"".into(), &mut Vec::new()).ok()?.pop()?.remove("value")
                };
                *node = Node::from_value(
                    is_whole.then(parse).flatten().map_or(result.into(), |typed| typed.to_value()),
                    node.line,
                );
            }
            _ => {}
        }
    }

    fn substituted(&self, text: &str) -> Option<String> {
        let (mut result, mut rest) = (String::new(), text);
        Use::first(text)?;
        while let Some(Use { before, written, name, default, after }) = Use::first(rest) {
            let value = self.0.get(name).map(String::as_str).filter(|value| !value.is_empty() || default.is_none());
            result.extend([before, value.or(default).unwrap_or(written)]);
            rest = after;
        }
        Some(result + rest)
    }
}

impl<'a> Use<'a> {
    /// `$${NAME}` is none.
    fn first(text: &'a str) -> Option<Self> {
        text.match_indices("${").find_map(|(start, _)| {
            let (before, rest) = text.split_at(start);
            let inside = &rest[2..];
            let (name, more) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
            if name.is_empty() || before.ends_with('$') {
                return None;
            }
            let (more, after) = more.split_at(more.find(['}', '{', '\n']).filter(|end| more[*end..].starts_with('}'))?);
            let default = [":=", ":-", "=", "-"].iter().find_map(|sign| more.strip_prefix(sign));
            // Other forms, such as `${NAME/a/b}`, are never substituted.
            let name = if more.is_empty() || default.is_some() { name } else { "" };
            Some(Self { before, written: &rest[..=rest.len() - after.len()], name, default, after: &after[1..] })
        })
    }
}

/// An error about a value that still holds a variable says nothing about what will be applied.
pub(super) fn withhold_errors(root: &Node, outcome: &mut Outcome) {
    if outcome.errors.is_empty() || variable_in(root).is_none() {
        return;
    }
    for error in std::mem::take(&mut outcome.errors) {
        let node = error.location.iter().try_fold(root, |node, segment| match segment {
            Segment::Key(key) => node.get(key),
            Segment::Index(index) => node.items().get(*index),
        });
        // Only these look at the values within an object or a list.
        let looks_within = matches!(error.cause, Cause::Rule(_) | Cause::Branches | Cause::Enum | Cause::Metadata);
        match node.filter(|node| looks_within || node.as_str().is_some()).and_then(variable_in) {
            Some(variable) => {
                let message = format!("depends on {}; give its value with `--var`", code(variable));
                outcome.unchecked.push(Finding { message, ..error });
            }
            None => outcome.errors.push(error),
        }
    }
}

fn variable_in(node: &Node) -> Option<&str> {
    let inner = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
    node.as_str().and_then(Use::first).map(|found| found.written).or_else(|| inner.filter_map(variable_in).next())
}
