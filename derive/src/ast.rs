//! The input as serde reads it, with the markers of each part.

use quote::format_ident;
use serde_derive_internals::ast::{self as serde_ast, Style};
use serde_derive_internals::{Ctxt, attr as serde_attr, ungroup};
use syn::{DeriveInput, GenericArgument, PathArguments, Type};

use crate::errors::Errors;
use crate::marker::{self, Marker};

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Crd,
    Schema,
}

pub struct Input<'a> {
    pub derive: Derive,
    pub original: &'a DeriveInput,
    pub serde: serde_attr::Container,
    pub markers: Vec<Marker>,
    pub data: Data<'a>,
}

pub enum Data<'a> {
    Struct(Fields<'a>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub original: &'a syn::Variant,
    pub serde: serde_attr::Variant,
    pub markers: Vec<Marker>,
    pub fields: Fields<'a>,
}

pub struct Fields<'a> {
    pub style: Style,
    pub all: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub original: &'a syn::Field,
    pub member: syn::Member,
    pub serde: serde_attr::Field,
    pub markers: Vec<Marker>,
}

impl<'a> Input<'a> {
    pub fn parse(original: &'a DeriveInput, derive: Derive, errors: &mut Errors) -> Option<Self> {
        let markers = marker::from_attributes(&original.attrs, errors);
        let context = Ctxt::new();
        let direction = serde_derive_internals::Derive::Deserialize;
        let container = serde_ast::Container::from_ast(&context, original, direction, &format_ident!("__private"));
        errors.keep(context.check());
        let container = container?;
        let data = match container.data {
            serde_ast::Data::Struct(style, fields) => Data::Struct(Fields::parse(style, fields, errors)),
            serde_ast::Data::Enum(variants) => {
                Data::Enum(variants.into_iter().map(|variant| Variant::parse(variant, errors)).collect())
            }
        };
        Some(Self { derive, original, serde: container.attrs, markers, data })
    }

    /// Whether this is the root's `metadata`, whose schema is the server's business.
    pub fn is_metadata(&self, field: &Field) -> bool {
        self.derive == Derive::Crd && !field.serde.flatten() && field.name() == "metadata"
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: serde_ast::Variant<'a>, errors: &mut Errors) -> Self {
        let markers = marker::from_attributes(&variant.original.attrs, errors);
        let fields = Fields::parse(variant.style, variant.fields, errors);
        Self { original: variant.original, serde: variant.attrs, markers, fields }
    }

    pub fn is_skipped(&self) -> bool {
        self.serde.skip_serializing() && self.serde.skip_deserializing()
    }
}

impl<'a> Fields<'a> {
    fn parse(style: Style, fields: Vec<serde_ast::Field<'a>>, errors: &mut Errors) -> Self {
        let field = |field: serde_ast::Field<'a>| Field {
            markers: marker::from_attributes(&field.original.attrs, errors),
            original: field.original,
            member: field.member,
            serde: field.attrs,
        };
        Self { style, all: fields.into_iter().map(field).collect() }
    }

    /// By its name in Rust.
    pub fn named(&self, name: &str) -> Option<&Field<'a>> {
        self.all.iter().find(|field| field.original.ident.as_ref().is_some_and(|ident| ident == name))
    }
}

impl Field<'_> {
    pub fn is_skipped(&self) -> bool {
        self.serde.skip_serializing() && self.serde.skip_deserializing()
    }

    pub fn name(&self) -> &str {
        let names = self.serde.name();
        &if self.serde.skip_serializing() { names.deserialize_name() } else { names.serialize_name() }.value
    }
}

/// The `T` of a type that is spelt `Option<T>`.
pub fn option_content(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ungroup(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(content) => Some(content),
        _ => None,
    }
}
