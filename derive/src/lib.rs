//! The derive macros of `crdsmith`, which re-exports and documents them.
//!
//! The input is parsed into a small tree (`ast`, `marker`), checked (`valid`) and expanded to one constant table
//! (`expand`). All that needs no compiler happens in `crdsmith`, when a CRD is generated.

mod args;
mod ast;
mod errors;
mod expand;
mod generics;
mod marker;
mod names;
mod valid;
mod valid_versions;
mod value;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::ast::{Derive, Input};
use crate::errors::Errors;

/// Makes a struct the root of a custom resource. `#[crd(group = "…", version = "…")]` is required.
#[proc_macro_derive(Crd, attributes(crd, serde))]
pub fn derive_crd(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Derive::Crd).into()
}

/// Lets a struct or an enum be part of a custom resource, with the shape that serde gives it.
#[proc_macro_derive(Schema, attributes(crd, serde))]
pub fn derive_schema(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Derive::Schema).into()
}

fn derive(original: &DeriveInput, derive: Derive) -> proc_macro2::TokenStream {
    let mut errors = Errors::default();
    let input = Input::parse(original, derive, &mut errors);
    if let Some(input) = &input {
        valid::check(input, &mut errors);
    }
    match input {
        Some(input) if errors.is_empty() => expand::derive(&input),
        _ => expand::fallback(original, derive, errors),
    }
}
