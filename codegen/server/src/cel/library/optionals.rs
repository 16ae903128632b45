//! Optional values.

use super::{A, Args, B, Library, time};
use crate::Feature;
use crate::cel::runtime::{Fault, Outcome, Val};
use crate::cel::types::Type::{Bool, Int};
use crate::cel::types::{list, map, optional};

pub(super) fn declare(library: &mut Library) {
    library.operator("[]", &[optional(list(A)), Int], optional(A)).only_declared();
    library.operator("[]", &[optional(map(A, B)), A], optional(B)).only_declared();
    library.operator("[?]", &[list(A), Int], optional(A)).only_declared();
    library.operator("[?]", &[optional(list(A)), Int], optional(A)).only_declared();
    library.operator("[?]", &[map(A, B), A], optional(B)).only_declared();
    library.operator("[?]", &[optional(map(A, B)), A], optional(B)).only_declared();
    library.method("or", &[optional(A), optional(A)], optional(A)).only_declared();
    library.method("orValue", &[optional(A), A], A).only_declared();

    library.function("optional.none", &[], optional(A)).runs(|_| Ok(Val::Optional(None)));
    library.function("optional.of", &[A], optional(A)).runs(|args| Ok(Val::optional(args.all().first().cloned())));
    library
        .function("optional.ofNonZeroValue", &[A], optional(A))
        .runs(|args| Ok(Val::optional(args.all().first().filter(|value| !is_zero(value)).cloned())));
    library.method("hasValue", &[optional(A)], Bool).runs(|args| Ok(content(args.value(0)?)?.is_some().into()));
    library
        .method("value", &[optional(A)], A)
        .runs(|args| content(args.value(0)?)?.ok_or_else(|| Fault::error("the optional has no value"))?.valid());
    library.add(Feature::ListEnds, declare_for_lists);
}

fn declare_for_lists(library: &mut Library) {
    library.method("first", &[list(A)], optional(A)).runs(|args| Ok(Val::optional(args.list(0)?.get(0))));
    library.method("last", &[list(A)], optional(A)).runs(|args| Ok(Val::optional(args.list(0)?.iter().next_back())));
    library.function("optional.unwrap", &[list(optional(A))], list(A)).runs(unwrap);
    library.method("unwrapOpt", &[list(optional(A))], list(A)).runs(unwrap);
}

fn content<'a>(optional: &Val<'a>) -> Result<Option<Val<'a>>, Fault> {
    match optional {
        Val::Optional(value) => Ok(value.as_deref().cloned()),
        other => Err(Fault::unfit("unwrapping", &[other])),
    }
}

fn unwrap<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let contents: Result<Vec<_>, _> = args.list(0)?.iter().map(|item| content(&item)).collect();
    Val::list(contents?.into_iter().flatten())
}

/// A list or map from the resource is never zero, even when it is empty.
fn is_zero(value: &Val) -> bool {
    match value {
        Val::Null | Val::Bool(false) | Val::Int(0) | Val::Uint(0) | Val::Double(0.0) | Val::Duration(0) => true,
        Val::String(text) => text.is_empty(),
        Val::Bytes(bytes) => bytes.is_empty(),
        Val::Timestamp(moment) => (moment.seconds, moment.nanoseconds) == (time::FIRST_SECOND, 0),
        Val::List(list) => list.is_empty() && list.node().is_none(),
        Val::Map(map) => map.len() == 0 && !map.is_typed(),
        _ => false,
    }
}
