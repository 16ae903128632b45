//! The lengths of strings and lists, and the sizes of objects.

use std::collections::BTreeSet;

use crdsmith_model::{ListType, Schema};

use super::keywords::transition;
use super::site::Site;
use super::types::Types;
use super::values;
use super::view::{Rest, View};
use crate::compare::finding::{Finding, Judgement};
use crate::edit::{Edit, Keyword};
use crate::inclusion::{self, Lengths};
use crate::rules::Rule;

const OBJECT_NAME: Lengths = Lengths { min: 1, max: Some(253) };

pub(super) fn length(site: Site) -> Option<Finding> {
    let edit = edit(site, |schema| [("minLength", schema.min_length), ("maxLength", schema.max_length)])?;
    Some(Finding::directed([Rule::LengthTightened, Rule::LengthLoosened], site.both_ways(judge_length), edit))
}

pub(super) fn item_count(site: Site) -> Option<Finding> {
    let edit = edit(site, |schema| [("minItems", schema.min_items), ("maxItems", schema.max_items)])?;
    Some(Finding::directed([Rule::ItemCountTightened, Rule::ItemCountLoosened], site.both_ways(judge_items), edit))
}

pub(super) fn property_count(site: Site) -> Option<Finding> {
    let edit =
        edit(site, |schema| [("minProperties", schema.min_properties), ("maxProperties", schema.max_properties)])?;
    let rules = [Rule::PropertyCountTightened, Rule::PropertyCountLoosened];
    Some(Finding::directed(rules, site.both_ways(judge_properties), edit))
}

pub(super) fn judge_length(site: Site) -> Judgement {
    let Site { old, new, .. } = site;
    let limits = declared_lengths(&new);
    let is_object_name = site.as_field().is_some_and(|(name, holder)| name == "name" && holder.implies_required(name));
    if is_object_name && fits(narrow(declared_lengths(&old), OBJECT_NAME), limits) {
        return Judgement::SAFE;
    }
    if !old.types().has(Types::STRING) || fits(reach(old, declared_lengths), limits) {
        return Judgement::SAFE;
    }
    let keywords = Schema { min_length: new.min_length, max_length: new.max_length, ..Schema::default() };
    values::by_members(old, &keywords).unwrap_or_else(|| {
        let of_pattern = old.pattern.as_deref().map(inclusion::lengths).unwrap_or_default();
        let lengths = narrow(narrow(reach(old, declared_lengths), of_pattern), of_format(old.format.as_deref()));
        let is_text = old.types() == Types::STRING && old.format.is_none();
        let is_met = fits(lengths, limits) || (is_text && is_promised(old, lengths, limits));
        values::unless_ruled_out(old, Judgement::breaking_if(!is_met))
    })
}

pub(super) fn judge_items(Site { old, new, .. }: Site) -> Judgement {
    let declared = |schema: &Schema| Lengths::new(schema.min_items, schema.max_items);
    if !old.types().has(Types::ARRAY) {
        return Judgement::SAFE;
    }
    // A set holds each value once.
    let distinct = (old.list_type == Some(ListType::Set)).then(|| values::members(old.item())).flatten();
    let counts = narrow(reach(old, declared), Lengths { min: 0, max: distinct.map(|members| members.len()) });
    Judgement::breaking_if(!fits(counts, declared(&new)) && !is_promised(old, counts, declared(&new)))
}

pub(super) fn judge_properties(Site { old, new, .. }: Site) -> Judgement {
    let declared = |schema: &Schema| Lengths::new(schema.min_properties, schema.max_properties);
    if !old.types().has(Types::OBJECT) {
        return Judgement::SAFE;
    }
    let has_default = |name: &&String| new.property(name).is_some_and(|field| field.default.is_some());
    let always: BTreeSet<_> = old.required.iter().chain(new.properties.keys().filter(has_default)).collect();
    let is_closed = matches!(old.rest(), Rest::Pruned | Rest::Refused) && !old.implies_required("kind");
    let of_fields = Lengths { min: always.len(), max: is_closed.then_some(old.properties.len()) };
    let counts = narrow(reach(old, declared), of_fields);
    values::unless_ruled_out(old, Judgement::breaking_if(!fits(counts, declared(&new))))
}

pub(super) fn declared_lengths(schema: &Schema) -> Lengths {
    Lengths::new(schema.min_length, schema.max_length)
}

/// Whether CEL rules keep the size within each of the `limits` that the `known` sizes exceed.
fn is_promised(old: View, known: Lengths, limits: Lengths) -> bool {
    let least = (known.min < limits.min).then(|| format!(">= {}", limits.min));
    let most = limits.max.filter(|most| known.max.is_none_or(|known| known > *most)).map(|most| format!("<= {most}"));
    least.into_iter().chain(most).all(|bound| {
        ["size(self)", "self.size()"].iter().any(|size| values::is_promised(old, format!("{size} {bound}")))
    })
}

/// What a node and its `allOf` declare together.
fn reach(node: View, declared: impl Fn(&Schema) -> Lengths) -> Lengths {
    node.all_of.iter().map(&declared).fold(declared(&node), narrow)
}

fn of_format(format: Option<&str>) -> Lengths {
    let (min, max) = match format {
        Some("uuid" | "uuid3" | "uuid4" | "uuid5") => (32, Some(36)),
        Some("date") => (10, Some(10)),
        Some("hostname") => (1, Some(255)),
        Some(format) if !crdsmith_server::string_format::accepts(format, "") => (1, None),
        _ => (0, None),
    };
    Lengths { min, max }
}

fn narrow(a: Lengths, b: Lengths) -> Lengths {
    Lengths { min: a.min.max(b.min), max: a.max.into_iter().chain(b.max).min() }
}

fn fits(inner: Lengths, outer: Lengths) -> bool {
    narrow(inner, outer) == inner
}

fn edit(site: Site, limits: impl Fn(&Schema) -> [(&'static str, Option<i64>); 2]) -> Option<Edit> {
    let keyword = |(name, limit): (_, Option<i64>)| Some(Keyword::limit(name, &limit?.into(), false));
    transition(site, |schema| limits(schema).into_iter().filter_map(keyword))
}
