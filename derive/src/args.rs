//! Cuts an attribute into `name`, `name = …` and `name(…)`. One bad argument does not hide the next.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::errors::{Errors, fail};

pub struct Arg {
    pub name: Ident,
    pub form: Form,
}

pub enum Form {
    Bare,
    Value(TokenStream),
    List(TokenStream),
}

impl Arg {
    pub fn parse(tokens: Vec<TokenTree>) -> syn::Result<Self> {
        let (name, form) = match tokens.as_slice() {
            [TokenTree::Ident(name)] => (name, Form::Bare),
            [TokenTree::Ident(name), TokenTree::Group(list)] if list.delimiter() == Delimiter::Parenthesis => {
                (name, Form::List(list.stream()))
            }
            [TokenTree::Ident(name), equals] if is_punct(equals, '=') => {
                return fail(equals, format!("`{name} =` needs a value"));
            }
            [TokenTree::Ident(name), equals, value @ ..] if is_punct(equals, '=') => {
                (name, Form::Value(value.iter().cloned().collect()))
            }
            [TokenTree::Ident(name), TokenTree::Group(list), stray, ..]
                if list.delimiter() == Delimiter::Parenthesis =>
            {
                return fail(stray, format!("expected `,` after `{name}(…)`"));
            }
            [TokenTree::Ident(name), stray, ..] => {
                return fail(stray, format!("expected `=`, `(` or `,` after `{name}`"));
            }
            _ => return fail(TokenStream::from_iter(tokens), "expected a name, as in `max_length = 63`"),
        };
        Ok(Self { name: name.clone(), form })
    }

    pub fn parse_all(parts: impl IntoIterator<Item = Vec<TokenTree>>, errors: &mut Errors) -> Vec<Self> {
        parts.into_iter().filter_map(|part| errors.keep(Self::parse(part))).collect()
    }

    /// The comma-separated parts of `name(…)`, where `example` shows what belongs there.
    pub fn parts(&self, example: &str) -> syn::Result<Vec<Vec<TokenTree>>> {
        match &self.form {
            Form::List(tokens) => Ok(split(tokens.clone())),
            Form::Bare | Form::Value(_) => fail(&self.name, format!("write `{}({example})`", self.name)),
        }
    }
}

/// Splits at commas, except those between the angle brackets of a type.
pub fn split(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut parts, mut part) = (Vec::new(), Vec::<TokenTree>::new());
    let mut depth = 0_usize;
    for token in tokens {
        if depth == 0 && is_punct(&token, ',') {
            parts.push(std::mem::take(&mut part));
            continue;
        }
        if is_punct(&token, '<') && (depth > 0 || opens_generics(&part)) {
            depth += 1;
        } else if is_punct(&token, '>') {
            depth = depth.saturating_sub(1);
        }
        part.push(token);
    }
    parts.push(part);
    parts.retain(|part| !part.is_empty());
    parts
}

/// In an expression, `<` is an operator unless it comes first or follows `::`. Only `with` and `via` take a type.
fn opens_generics(before: &[TokenTree]) -> bool {
    matches!(before.first(), Some(TokenTree::Ident(name)) if name == "with" || name == "via")
        || before.last().is_none_or(|last| is_punct(last, ':') || is_punct(last, '='))
}

pub fn is_punct(token: &TokenTree, punct: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == punct)
}
