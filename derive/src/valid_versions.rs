//! Where the markers about API versions may stand.

use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::TagType;

use crate::ast::{Data, Derive, Input};
use crate::errors::Errors;
use crate::marker::version::{Kind, Versioned};
use crate::marker::{Effect, Marker, Part};
use crate::valid::{Place, Scope, check_markers};

/// Completes "`name` …".
pub fn misplaced(marker: &Versioned, place: Place, scope: Scope) -> Option<&'static str> {
    let Versioned { kind, options, .. } = marker;
    let has_place = options.name.is_some() || options.at.is_some();
    match (kind, place) {
        (Kind::Since | Kind::Until, _) => {
            (scope != Scope::When).then_some("needs a `when`, as in `when(until_version = \"…\", max_length = 63)`")
        }
        _ if scope == Scope::When => Some("is the same in every release; move it out of `when`"),
        (Kind::Older | Kind::Converts, _) => {
            (place != Place::Root).then_some("belongs on the root struct, which has `#[derive(Crd)]`")
        }
        (Kind::Had, Place::Root | Place::Type) => None,
        (Kind::Had, _) => Some("belongs on the struct or the enum that had it"),
        (Kind::Was, Place::Variant) if options.at.is_some() || options.via.is_some() => {
            Some("can only rename a variant: write `name = \"…\"`")
        }
        (Kind::AddedIn, Place::Variant) if options.keep.is_none() => {
            Some("needs `keep = \"annotation\"` or `keep = \"drop\"` on a variant")
        }
        (Kind::AddedIn, Place::NamedField | Place::NamelessField) if options.fallback.is_some() => {
            Some("takes `fallback` only on a variant")
        }
        (_, Place::NamedField | Place::NamelessField | Place::Variant) => None,
        (Kind::Was, _) if !has_place && options.via.is_none() => None,
        (_, Place::Element | Place::Property) => {
            Some("cannot reach inside a type: mark that type's own field, or put a lens on this one")
        }
        _ => Some("belongs on a named field or a variant"),
    }
}

/// The markers inside it.
pub fn check_inner(marker: &Versioned, place: Place, errors: &mut Errors) {
    let (place, scope) = match marker.kind {
        Kind::Had if marker.options.with.is_some() => (Place::NamedField, Scope::AllReleases),
        Kind::Had => (Place::Variant, Scope::AllReleases),
        Kind::Older => (Place::Root, Scope::AllReleases),
        _ => (place, Scope::When),
    };
    check_markers(&marker.inner, place, scope, errors);
    each(&marker.inner, &mut |inner| match (&inner.effect, marker.kind) {
        (
            Effect::Setting(Part::Version, _) | Effect::Since(_) | Effect::Until(_) | Effect::When(_) | Effect::Nothing,
            Kind::Older,
        ) => {}
        (_, Kind::Older) => errors
            .add(&inner.name, format!("`{}` is no setting of one version; put it outside `older_version`", inner.name)),
        (Effect::SerdeDefault, Kind::Had) => {
            errors.add(&inner.name, "`default` needs a value here: write `default = …`")
        }
        (Effect::Name(_), _) => errors.add(&inner.name, RENAME),
        _ => {}
    });
}

const RENAME: &str = "another name needs a conversion: write `was(\"…\", name = \"…\")`";

/// A `when` that is about versions changes the schema and converts nothing.
pub fn check_when(inner: &[Marker], errors: &mut Errors) {
    if inner.iter().any(|marker| matches!(marker.effect, Effect::Version(_))) {
        each(inner, &mut |marker| {
            if matches!(marker.effect, Effect::Name(_)) {
                errors.add(&marker.name, RENAME);
            }
        });
    }
}

/// What depends on the kind of type that the markers are on.
pub fn check_type(input: &Input, errors: &mut Errors) {
    let (all, has_fields): (Vec<_>, _) = match &input.data {
        Data::Struct(fields) => (vec![fields], matches!(fields.style, Style::Struct) && !input.serde.transparent()),
        Data::Enum(variants) => (variants.iter().map(|variant| &variant.fields).collect(), false),
    };
    let has_words = matches!(input.data, Data::Enum(_)) && !matches!(input.serde.tag(), TagType::None);
    for (marker, had) in versioned(&input.markers).filter(|(_, found)| found.kind == Kind::Had) {
        match (had.options.with.is_some(), has_fields || input.derive == Derive::Crd, has_words) {
            (true, true, _) | (false, _, true) => {}
            (false, true, _) => errors.add(&marker.name, "`had` needs the field's type, as in `with = String`"),
            _ => errors.add(&marker.name, "`had` adds a named field to a struct, or a variant without data to an enum; for anything else, use a lens"),
        }
    }
    let is_only = |style| matches!(style, Style::Newtype) || input.serde.transparent();
    for (fields, field) in all.iter().flat_map(|fields| fields.all.iter().map(move |field| (fields, field))) {
        for (marker, Versioned { kind, options, .. }) in versioned(&field.markers) {
            if is_only(fields.style) && (*kind == Kind::AddedIn || options.name.is_some() || options.at.is_some()) {
                errors.add(
                    &marker.name,
                    "this field has no name of its own; mark the field or the variant that holds it",
                );
            } else if field.serde.flatten() && options.via.is_some() {
                errors.add(&marker.name, "a flattened field has no value of its own for a lens; mark its fields");
            }
        }
    }
}

fn versioned(markers: &[Marker]) -> impl Iterator<Item = (&Marker, &Versioned)> {
    markers
        .iter()
        .filter_map(|marker| if let Effect::Version(found) = &marker.effect { Some((marker, &**found)) } else { None })
}

fn each(markers: &[Marker], visit: &mut impl FnMut(&Marker)) {
    for marker in markers {
        visit(marker);
        if let Effect::When(inner) = &marker.effect {
            each(inner, visit);
        }
    }
}
