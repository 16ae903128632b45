//! The value of a marker: JSON written in place, with Rust expressions anywhere in it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Lit, LitStr};

use crate::args::{Arg, Form, is_punct, split};
use crate::errors::{closest, fail};

#[derive(Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    Expression(TokenStream),
}

/// What a marker or an option accepts. An expression can only be checked when it is evaluated.
#[derive(Clone, Copy)]
pub enum Takes {
    Flag,
    Any,
    Text,
    Number,
    Count,
    List,
    Texts,
    Object,
    Objects,
    TextMap,
    Word(&'static [&'static str]),
}

impl Value {
    pub fn parse(tokens: TokenStream) -> syn::Result<Self> {
        match Vec::from_iter(tokens.clone()).as_slice() {
            [TokenTree::Group(group)] => match group.delimiter() {
                Delimiter::None => Self::parse(group.stream()),
                Delimiter::Bracket => {
                    let items = split(group.stream()).into_iter().map(|item| Self::parse(item.into_iter().collect()));
                    items.collect::<Result<_, _>>().map(Self::List)
                }
                Delimiter::Brace => {
                    split(group.stream()).into_iter().map(entry).collect::<Result<_, _>>().map(Self::Object)
                }
                Delimiter::Parenthesis => Ok(Self::Expression(tokens)),
            },
            [TokenTree::Ident(word)] if word == "null" => Ok(Self::Null),
            [TokenTree::Literal(_), next @ (TokenTree::Ident(_) | TokenTree::Literal(_)), ..]
                if next.to_string() != "as" =>
            {
                fail(next, "expected `,` before this")
            }
            _ => Ok(match syn::parse2(tokens.clone()) {
                Ok(Lit::Bool(flag)) => Self::Bool(flag.value),
                Ok(Lit::Str(text)) => Self::Text(text.value()),
                Ok(Lit::Int(number)) => Self::Integer(number.base10_parse()?),
                Ok(Lit::Float(number)) => match number.base10_parse::<f64>()? {
                    float if float.is_finite() => Self::Float(float),
                    _ => return fail(number, "JSON has no number this large"),
                },
                _ => Self::Expression(tokens),
            }),
        }
    }

    /// An object of one entry.
    pub fn under(self, key: &str) -> Self {
        Self::Object(vec![(key.to_owned(), self)])
    }

    /// A string, or an expression that the compiler holds to being a constant one.
    pub fn to_str(&self) -> TokenStream {
        match self {
            Self::Text(text) => text.to_token_stream(),
            Self::Expression(expression) => expression.clone(),
            _ => quote!(""),
        }
    }
}

fn entry(tokens: Vec<TokenTree>) -> syn::Result<(String, Value)> {
    if let [key, colon, value @ ..] = tokens.as_slice()
        && let Ok(key) = syn::parse2::<LitStr>(key.to_token_stream())
        && is_punct(colon, ':')
        && !value.is_empty()
    {
        return Ok((key.value(), Value::parse(value.iter().cloned().collect())?));
    }
    fail(TokenStream::from_iter(tokens), "write an entry as in JSON: `\"key\": value`")
}

impl Takes {
    pub fn read(self, arg: &Arg) -> syn::Result<Value> {
        let name = &arg.name;
        let tokens = match (&arg.form, self) {
            (Form::Bare, Self::Flag) => return Ok(Value::Bool(true)),
            (Form::Value(tokens), _) => tokens,
            (Form::Bare | Form::List(_), _) => return fail(name, format!("write `{name} = {}`", self.example())),
        };
        let value = Value::parse(tokens.clone())?;
        if self.accepts(&value) {
            return Ok(value);
        }
        if let (Self::Word(words), Value::Text(text)) = (self, &value)
            && let Some(likely) = closest(text, words.iter().copied())
        {
            return fail(tokens, format!("`{name}` cannot be {text:?}; did you mean {likely:?}?"));
        }
        fail(tokens, format!("`{name}` takes {}, as in `{name} = {}`", self.expected(), self.example()))
    }

    pub fn accepts(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Flag, value) => matches!(value, Value::Bool(_)),
            (Self::Any, _)
            | (_, Value::Expression(_))
            | (Self::Text, Value::Text(_))
            | (Self::Number, Value::Integer(_) | Value::Float(_))
            | (Self::List, Value::List(_))
            | (Self::Object, Value::Object(_)) => true,
            (Self::Count, Value::Integer(count)) => *count >= 0,
            (Self::Texts, Value::List(items)) => items.iter().all(|item| Self::Text.accepts(item)),
            (Self::Objects, Value::List(items)) => items.iter().all(|item| Self::Object.accepts(item)),
            (Self::TextMap, Value::Object(entries)) => entries.iter().all(|(_, value)| Self::Text.accepts(value)),
            (Self::Word(words), Value::Text(word)) => words.contains(&word.as_str()),
            _ => false,
        }
    }

    fn expected(self) -> String {
        let expected = match self {
            Self::Flag => "`true` or `false`",
            Self::Any => "any value",
            Self::Text => "a string",
            Self::Number => "a number",
            Self::Count => "a whole number that is not negative",
            Self::List => "a list",
            Self::Texts => "a list of strings",
            Self::Object => "an object",
            Self::Objects => "a list of objects",
            Self::TextMap => "an object of strings",
            Self::Word(words) => return format!("one of \"{}\"", words.join("\", \"")),
        };
        expected.to_owned()
    }

    fn example(self) -> String {
        let example = match self {
            Self::Flag => "true",
            Self::Any | Self::Number | Self::Count => "1",
            Self::Text => r#""…""#,
            Self::List | Self::Texts => r#"["a", "b"]"#,
            Self::Object | Self::TextMap => r#"{"key": "value"}"#,
            Self::Objects => r#"[{"required": ["a"]}]"#,
            Self::Word(words) => return format!("{:?}", words.first().unwrap_or(&"")),
        };
        example.to_owned()
    }
}
