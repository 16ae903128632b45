//! Operations on all keywords alike. The table names every field of a schema, so a new one cannot be missed.

use std::mem::take;

use crdsmith_model::{Extras, Schema};

macro_rules! keywords {
    (own { $($own_key:literal => $own:ident),+ $(,)? } nested { $($nested_key:literal => $nested:ident),+ $(,)? }) => {
        /// Moves one keyword, set or not, by its name in a CRD.
        pub(super) fn transfer(keyword: &str, from: &mut Schema, to: &mut Schema) {
            match keyword {
                $($own_key => to.$own = take(&mut from.$own),)+
                $($nested_key => to.$nested = take(&mut from.$nested),)+
                _ => {}
            }
            to.extras.0.retain(|extra| extra.key != keyword);
            to.extras.0.extend(from.extras.get(keyword).cloned());
        }

        /// Takes every keyword that `from` sets.
        pub(super) fn overlay(to: &mut Schema, from: Schema) {
            let unset = Schema::default();
            let Schema { origin, extras: Extras(extras), $($own,)+ $($nested,)+ } = from;
            $(if $own != unset.$own { to.$own = $own; })+
            $(if $nested != unset.$nested { to.$nested = $nested; })+
            to.extras.0.retain(|kept| extras.iter().all(|extra| extra.key != kept.key));
            to.extras.0.extend(extras);
            if origin.is_known() {
                to.origin = origin;
            }
        }

        /// The keywords on which all agree, without fields, items and values.
        pub(super) fn common(first: &Schema, others: &[&Schema]) -> Schema {
            let mut common = Schema { origin: first.origin.clone(), ..Schema::default() };
            $(if others.iter().all(|other| other.$own == first.$own) { common.$own = first.$own.clone(); })+
            common
        }
    };
}

keywords! {
    own {
        "type" => ty,
        "format" => format,
        "title" => title,
        "description" => description,
        "example" => example,
        "externalDocs" => external_docs,
        "default" => default,
        "nullable" => nullable,
        "enum" => allowed,
        "minimum" => minimum,
        "maximum" => maximum,
        "exclusiveMinimum" => exclusive_minimum,
        "exclusiveMaximum" => exclusive_maximum,
        "multipleOf" => multiple_of,
        "minLength" => min_length,
        "maxLength" => max_length,
        "pattern" => pattern,
        "minItems" => min_items,
        "maxItems" => max_items,
        "uniqueItems" => unique_items,
        "required" => required,
        "minProperties" => min_properties,
        "maxProperties" => max_properties,
        "allOf" => all_of,
        "anyOf" => any_of,
        "oneOf" => one_of,
        "not" => not,
        "x-kubernetes-preserve-unknown-fields" => preserve_unknown_fields,
        "x-kubernetes-embedded-resource" => embedded_resource,
        "x-kubernetes-int-or-string" => int_or_string,
        "x-kubernetes-list-type" => list_type,
        "x-kubernetes-list-map-keys" => list_map_keys,
        "x-kubernetes-map-type" => map_type,
        "x-kubernetes-validations" => rules,
    }
    nested {
        "items" => items,
        "properties" => properties,
        "additionalProperties" => additional_properties,
    }
}
