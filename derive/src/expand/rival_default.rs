//! The serde default of a field that also has a `default = …` marker, for the generator to compare the two.

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::attr::Default;

use crate::ast::{Field, Input};
use crate::marker::{Effect, Marker};

/// The type need not implement `Default` or `Serialize`, so both are asked for through the library's `probe`.
pub fn of(input: &Input, field: &Field) -> TokenStream {
    let none = quote!(::core::option::Option::None);
    let (ty, member, serde) = (&field.original.ty, &field.member, &input.serde);
    let is_written_its_own_way =
        field.serde.serialize_with().is_some() || serde.remote().is_some() || serde.is_packed();
    if !sets_default(&field.markers) || is_written_its_own_way || input.original.generics.type_params().count() > 0 {
        return none;
    }
    let made = |ty| quote!((&__probe::Make::<#ty>::NEW).make()?);
    let value = match (field.serde.default(), serde.default()) {
        (Default::Path(function), _) => quote!(::core::convert::identity::<#ty>(#function())),
        (Default::Default, _) => made(quote!(#ty)),
        (Default::None, Default::Path(function)) => quote!(::core::convert::identity::<Self>(#function()).#member),
        (Default::None, Default::Default) => {
            let whole = made(quote!(Self));
            quote!(#whole.#member)
        }
        (Default::None, Default::None) => return none,
    };
    quote!(::core::option::Option::Some(|| {
        use __crd::probe::{self as __probe, Makes as _, Writes as _};
        (&__probe::Write(&#value)).write()
    }))
}

fn sets_default(markers: &[Marker]) -> bool {
    markers.iter().any(|marker| match &marker.effect {
        Effect::When(inner) => sets_default(inner),
        effect => matches!(effect, Effect::Set("default", _)),
    })
}
