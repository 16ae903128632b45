//! Collects every mistake of one derive, so that they are reported together.

use std::fmt::Display;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value, or nothing and a noted error.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

pub fn fail<T>(tokens: impl ToTokens, message: impl Display) -> syn::Result<T> {
    Err(syn::Error::new_spanned(tokens, message))
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |word: &str| word.replace('_', "").to_lowercase();
    let word = plain(word);
    let distances = candidates.into_iter().map(|candidate| (strsim::osa_distance(&word, &plain(candidate)), candidate));
    distances.filter(|(distance, _)| *distance <= (word.len() / 3).max(1)).min().map(|(_, candidate)| candidate)
}

/// An error for a name that is none of the few that `owner` takes.
pub fn unknown_option(name: &Ident, owner: &Ident, known: &[&str]) -> syn::Error {
    let help = match closest(&name.to_string(), known.iter().copied()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("it takes `{}`", known.join("`, `")),
    };
    syn::Error::new_spanned(name, format!("`{owner}` has no option `{name}`; {help}"))
}
