//! Checks what the markers of one type say about releases.

use crdsmith_model::Error;
use crdsmith_model::prose::{closest, code, list};
use schemars::SchemaGenerator;

use super::root::origin;
use crate::declare::__private::{Body, Field, Item, Marker, Reading, Type};
use crate::declare::{Note, Role, Timeline, accepts_null};

/// Whether there is a list of releases to hold names against. A type on its own has none.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Names {
    Listed,
    Unknown,
}

/// Covers the fields and variants that the current release lacks, too.
pub(super) fn check(ty: &'static Type, timeline: &Timeline, names: Names) -> Vec<Error> {
    let (variants, fields): (&[_], Vec<_>) = match &ty.body {
        Body::Resource(content) | Body::Struct(content) | Body::TaggedStruct { content, .. } => {
            (&[], content.fields().iter().collect())
        }
        Body::Enum(variants) => (variants, variants.iter().flat_map(|variant| variant.content.fields()).collect()),
        Body::Other(_) => (&[], Vec::new()),
    };
    let place = |item, role| origin(&Note { owner: ty, item, role }, None);
    let mut errors = Vec::new();
    if names == Names::Listed {
        let variants = variants.iter().map(|variant| (&variant.item, Role::Variant));
        let items = variants.chain(fields.iter().map(|field| (&field.item, Role::Field)));
        for (item, role) in [(&ty.item, Role::Type)].into_iter().chain(items) {
            errors.extend(check_names(item.markers, timeline).into_iter().map(|error| error.at(&place(item, role))));
        }
    }
    for field in fields.into_iter().filter(|field| is_retired(&field.item) && !may_be_absent(field)) {
        let error = Error::new("this field is retired, and serde cannot read an object that lacks it");
        errors
            .push(error.at(&place(&field.item, Role::Field)).remedy("make it an `Option`, or add `#[serde(default)]`"));
    }
    errors
}

fn is_retired(item: &Item) -> bool {
    item.markers.iter().any(|marker| matches!(marker, Marker::Until(_)))
}

/// The fields of a flattened type answer for themselves.
fn may_be_absent(field: &Field) -> bool {
    let is_option = || field.options > 0 || accepts_null((field.schema)(&mut SchemaGenerator::default()).as_value());
    match field.reading {
        _ if field.name.is_none() => true,
        Reading::Defaulted => true,
        Reading::RequiredUnlessOption => is_option(),
        Reading::Required => false,
    }
}

fn check_names(markers: &[Marker], timeline: &Timeline) -> Vec<Error> {
    let mut errors = Vec::new();
    let (mut since, mut until) = (None, None);
    for marker in markers {
        let (bound, release) = match marker {
            Marker::Since(release) => (&mut since, release),
            Marker::Until(release) => (&mut until, release),
            Marker::When(inner) | Marker::Items(inner) | Marker::Values(inner) | Marker::Property(_, inner) => {
                errors.extend(check_names(inner, timeline));
                continue;
            }
            _ => continue,
        };
        match timeline.position(release) {
            Some(position) => *bound = Some((position, release)),
            None => errors.push(unknown(release, &timeline.releases)),
        }
    }
    if let (Some(since), Some(until)) = (since, until)
        && since > until
    {
        let cause = format!("no release has this: {} comes after {}", code(since.1), code(until.1));
        errors.push(Error::new(cause).remedy("`since` is the first release that has it, and `until` the last"));
    }
    errors
}

pub(super) fn unknown(release: &str, known: &[String]) -> Error {
    let add = "add it to the project's `.releases([…])`";
    if known.is_empty() {
        return Error::new(format!("{} is no release: the project has none", code(release))).remedy(add);
    }
    let cause =
        format!("{} is no release: the project has {}", code(release), list(known.iter().map(|name| code(name))));
    Error::new(cause).remedy(match closest(release, known.iter().map(String::as_str)) {
        Some(likely) => format!("write {}, or {add}", code(likely)),
        None => format!("write one of these, or {add}"),
    })
}
