//! Sends each keyword that differs to its judge.

use std::collections::BTreeMap;

use crdsmith_model::prose::{code, literal};
use crdsmith_model::{CelRule, Extras, Schema};

use super::site::Site;
use super::{combinations, defaults, enums, merging, numbers, rules, sizes, strings, types};
use crate::compare::finding::{Finding, Judgement};
use crate::rules::Rule;

type KeywordRule = fn(Site) -> Option<Finding>;

pub(super) fn changes(site: Site) -> Vec<Finding> {
    #[rustfmt::skip]
    let Schema {
        origin: _,
        // Wording.
        title: _, description: _, example: _, external_docs: _,
        // The walk judges these.
        ty: _, int_or_string: _, items: _, properties: _, required: _, additional_properties: _, preserve_unknown_fields: _,
        format, default, nullable, allowed, embedded_resource,
        minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of, min_length, max_length, pattern,
        min_items, max_items, unique_items, list_type, list_map_keys, min_properties, max_properties, map_type,
        all_of, any_of, one_of, not, rules, extras,
    } = site.old.schema;
    let new = site.new.schema;
    let judges: [(bool, KeywordRule); 16] = [
        (*nullable != new.nullable, types::nullable),
        (*embedded_resource != new.embedded_resource, types::embedded),
        (*allowed != new.allowed, enums::change),
        ((minimum, exclusive_minimum) != (&new.minimum, &new.exclusive_minimum), numbers::minimum),
        ((maximum, exclusive_maximum) != (&new.maximum, &new.exclusive_maximum), numbers::maximum),
        (*multiple_of != new.multiple_of, numbers::multiple),
        ((min_length, max_length) != (&new.min_length, &new.max_length), sizes::length),
        ((min_items, max_items) != (&new.min_items, &new.max_items), sizes::item_count),
        ((min_properties, max_properties) != (&new.min_properties, &new.max_properties), sizes::property_count),
        (*pattern != new.pattern, strings::pattern),
        (*format != new.format, strings::format),
        (*default != new.default, defaults::change),
        (*unique_items != new.unique_items, merging::unique_items),
        ((list_type, list_map_keys) != (&new.list_type, &new.list_map_keys), merging::list),
        (*map_type != new.map_type, merging::map),
        ((all_of, any_of, one_of, not) != (&new.all_of, &new.any_of, &new.one_of, &new.not), combinations::change),
    ];
    let mut findings: Vec<_> =
        judges.iter().filter(|(differs, _)| *differs).filter_map(|(_, judge)| judge(site)).collect();
    if *rules != new.rules {
        findings.extend(rules::changes(site));
        let [old, new] = [rules, &new.rules].map(|rules| rules.iter().map(|rule| &rule.extras));
        findings.extend(unclassified(old, new, &format!("a rule of {}", site.subject())));
    }
    if *extras != new.extras {
        findings.extend(unclassified([extras], [&new.extras], &site.subject()));
    }
    findings
}

pub(super) fn is_reworded(old: &Schema, new: &Schema) -> bool {
    let says_the_same = |a: &CelRule, b: &CelRule| {
        (&a.message, &a.message_expression, &a.reason, &a.field_path)
            == (&b.message, &b.message_expression, &b.reason, &b.field_path)
    };
    (&old.description, &old.title, &old.example, &old.external_docs)
        != (&new.description, &new.title, &new.example, &new.external_docs)
        || old.rules.iter().zip(&new.rules).any(|(old, new)| old.rule == new.rule && !says_the_same(old, new))
}

/// The differences in keys that the model has no field for.
pub(in crate::compare) fn unclassified<'a>(
    old: impl IntoIterator<Item = &'a Extras>,
    new: impl IntoIterator<Item = &'a Extras>,
    subject: &str,
) -> Vec<Finding> {
    let mut values = BTreeMap::<&str, [Vec<_>; 2]>::new();
    let old = old.into_iter().map(|extras| (0, extras));
    for (side, extras) in old.chain(new.into_iter().map(|extras| (1, extras))) {
        for extra in extras.meaningful() {
            values.entry(&extra.key).or_default()[side].push(&extra.value);
        }
    }
    let finding = |(key, [old, new]): (&str, [Vec<_>; 2])| {
        let spell = |values: Vec<_>| values.last().map_or("unset".to_owned(), |value: &&_| literal(value));
        let doubt = Judgement::undecided(format!("crdsmith does not know what {} means here", code(key)));
        let summary = format!("{} of {subject} went from {} to {}", code(key), spell(old), spell(new));
        Finding::judged(Rule::Unclassified, (doubt, Judgement::RISKY), summary)
    };
    values.into_iter().filter(|(_, [old, new])| old != new).map(finding).collect()
}

/// `gains `maxLength: 5``, `loses …` or `has … instead of …`, for keywords spelt as in YAML.
pub(super) fn transition(site: Site, old: Option<String>, new: Option<String>) -> String {
    let subject = site.subject();
    match (old.as_deref().map(code), new.as_deref().map(code)) {
        (Some(old), Some(new)) => format!("{subject} has {new} instead of {old}"),
        (Some(old), None) => format!("{subject} no longer has {old}"),
        (None, new) => format!("{subject} now has {}", new.unwrap_or_default()),
    }
}
