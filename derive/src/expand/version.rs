//! The markers about API versions as constants.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::markers;
use crate::marker::version::{Kind, Options, Versioned};
use crate::value::Value;

/// The variants of `Marker` that one marker stands for. What `was` says beside its options is a `when`.
pub fn variants(marker: &Ident, versioned: &Versioned, serde_default: Option<&TokenStream>) -> Vec<TokenStream> {
    let Versioned { kind, version, options, inner } = versioned;
    let Options { name, at, via, with, copy_of, up, down, .. } = options;
    let version = version.to_str();
    let own = match kind {
        Kind::Since => quote!(Since(#version)),
        Kind::Until => quote!(Until(#version)),
        Kind::Older => {
            let settings = markers::list(inner, None);
            quote!(Older(#version, #settings))
        }
        Kind::Was => {
            let name = name.as_ref().map(Value::to_str).map(|name| quote!(__crd::Place::Name(#name)));
            let place = option(name.or(at.as_ref().map(Value::to_str).map(|at| quote!(__crd::Place::At(#at)))));
            let lens = option(
                via.as_ref().map(|lens| quote_spanned!(lens.span()=> ::crdsmith::__private::JsonLens::of::<#lens>())),
            );
            let despite = despite(options);
            quote!(Was(__crd::Was { version: #version, place: #place, lens: #lens, despite: #despite }))
        }
        Kind::AddedIn => {
            let fate = fate(options);
            quote!(AddedIn(#version, #fate))
        }
        Kind::Had => {
            let (name, markers) = (name.as_ref().map(Value::to_str), markers::list(inner, None));
            let line = u32::try_from(marker.span().unwrap().line()).unwrap_or_default();
            let item = quote!(__crd::Item { ident: #name, line: #line, doc: "", markers: #markers });
            let schema = option(
                with.as_ref().map(|ty| quote_spanned!(ty.span()=> <#ty as ::crdsmith::__private::HasSchema>::schema)),
            );
            let (copy_of, fate) = (option(copy_of.as_ref().map(Value::to_str)), fate(options));
            quote!(Had(__crd::Had { version: #version, item: #item, schema: #schema, copy_of: #copy_of, fate: #fate }))
        }
        Kind::Converts => quote!(Converts { to: #version, up: #up, down: #down }),
    };
    let mut all = vec![quote!(Version(&const { __crd::VersionMarker::#own }))];
    if *kind == Kind::Was && !inner.is_empty() {
        let inner = markers::list(inner, serde_default);
        all.push(quote!(When(&[__crd::Marker::Version(&__crd::VersionMarker::Until(#version)), __crd::Marker::When(#inner)])));
    }
    all
}

fn fate(options: &Options) -> TokenStream {
    let keep = option(options.keep.as_deref().map(variant).map(|keep| quote!(__crd::Keep::#keep)));
    let (fallback, despite) = (option(options.fallback.as_ref().map(Value::to_str)), despite(options));
    quote!(__crd::Fate { keep: #keep, fallback: #fallback, despite: #despite })
}

fn despite(options: &Options) -> TokenStream {
    let hazards = options.despite.iter().map(|word| variant(word));
    quote!(&[#(__crd::Hazard::#hazards),*])
}

/// `transition_rule` is `TransitionRule`.
fn variant(word: &str) -> Ident {
    let capital = |part: &str| part.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
    format_ident!("{}", word.split('_').filter_map(capital).collect::<String>())
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}
