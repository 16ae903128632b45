//! `x-kubernetes-validations`. What cannot be decided here is left to the search for a witness.

use std::collections::BTreeMap;

use crdsmith_model::{CelRule, Schema, Step};

use super::site::Site;
use super::types::Types;
use super::values;
use super::view::View;
use crate::compare::finding::{Finding, Judgement};
use crate::edit::{Edit, NewRule};
use crate::logic::{self, Condition};
use crate::rules::Rule;

const MOST_PREMISES: usize = 8;

pub(super) fn changes(site: Site) -> Vec<Finding> {
    let Site { old, new, .. } = site;
    let texts = |rules: &[CelRule]| {
        let mut texts: Vec<_> =
            rules.iter().map(|rule| (rule.rule.clone(), rule.optional_old_self == Some(true))).collect();
        texts.sort();
        texts
    };
    if texts(&old.rules) == texts(&new.rules) {
        return Vec::new();
    }
    let comparison = logic::compare(&old.rules, &new.rules);
    let dropped = comparison.dropped.iter().map(one_line).collect();
    let each_dropped = by_rule(&comparison.dropped).into_keys().map(|rule| judge(site.reversed(), rule));
    let rollback = each_dropped.fold(Judgement::SAFE, Judgement::worst);

    let mut findings = Vec::new();
    for (rule, conditions) in by_rule(&comparison.added) {
        let upgrade = judge(site, rule);
        let id = if upgrade.is_safe() { Rule::RuleHarmless } else { Rule::RuleTightened };
        let edit = Edit::Cel {
            added: conditions.into_iter().map(one_line).collect(),
            dropped: Vec::new(),
            rule: NewRule::at(rule, &old.rules, &new.rules),
        };
        findings.push(Finding { cel_rule: Some(rule), ..Finding::judged(id, (upgrade, Judgement::SAFE), edit) });
    }
    match &mut findings[..] {
        [] if comparison.dropped.is_empty() => {
            findings.push(Finding::new(Rule::ConstraintRestated, Edit::Cel { added: Vec::new(), dropped, rule: None }));
        }
        _ if comparison.dropped.is_empty() => {}
        [only] => {
            if let Edit::Cel { dropped: before, .. } = &mut only.edit {
                *before = dropped;
            }
            if only.upgrade.is_safe() && !rollback.is_safe() {
                only.rule = Rule::RuleLoosened;
            }
            only.rollback = rollback;
        }
        _ => {
            let edit = Edit::Cel { added: Vec::new(), dropped, rule: None };
            findings.push(Finding::judged(Rule::RuleLoosened, (Judgement::SAFE, rollback), edit));
        }
    }
    findings
}

/// Judges NEW's rule at `index`.
fn judge(Site { old, new, .. }: Site, index: usize) -> Judgement {
    let is_absent = |steps: &[Step]| is_never_set(old, new, steps);
    let Some(rule) = new.rules.get(index) else { return Judgement::SAFE };
    let premises = keywords_as_rules(old).into_iter().chain(unused_values(old, new));
    let premises = premises.map(|rule| CelRule { rule, ..CelRule::default() });
    let given: Vec<_> = old.rules.iter().cloned().chain(premises).collect();
    if logic::compare(&given, std::slice::from_ref(rule)).added.iter().all(|unmet| unmet.holds_without(&is_absent)) {
        return Judgement::SAFE;
    }
    let only_rule = Schema {
        ty: new.ty,
        format: new.format.clone(),
        int_or_string: new.int_or_string,
        rules: vec![rule.clone()],
        ..Schema::default()
    };
    let is_plain = new.is_scalar() && !logic::facts(rule).uses_old_self;
    let tried = if is_plain && old.rules.is_empty() { values::by_members(old, &only_rule) } else { None };
    tried.unwrap_or_else(|| {
        Judgement::undecided("the old schema is not known to imply the rule, and no value was found that fails it")
    })
}

/// Whether no object that OLD stores has a value at `steps`, even after NEW's defaults.
fn is_never_set(old: View, new: View, steps: &[Step]) -> bool {
    fn below<'a>(view: View<'a>, step: &Step) -> Option<View<'a>> {
        match step {
            Step::Field(name) => view.holder(name),
            Step::Items if view.types().has(Types::ARRAY) => Some(view.item()),
            Step::Items | Step::Values => view.rest().view(),
        }
    }
    let Some((step, rest)) = steps.split_first() else { return false };
    match (below(old, step), below(new, step)) {
        (Some(old), Some(new)) => is_never_set(old, new, rest),
        (None, new) => old.types() == Types::OBJECT && new.is_none_or(|field| field.default.is_none()),
        (Some(_), None) => false,
    }
}

/// What the node's plain keywords already promise, so that moving one into CEL is seen to be harmless.
fn keywords_as_rules(node: View) -> Vec<String> {
    let mut rules = Vec::new();
    let mut bound = |subject: &str, operator: &str, limit: Option<i64>| {
        rules.extend(limit.map(|limit| format!("{subject} {operator} {limit}")));
    };
    let sizes = match node.types() {
        Types::INTEGER => {
            let [least, most] = [&node.minimum, &node.maximum].map(|limit| limit.as_ref()?.as_i64());
            bound("self", if node.exclusive_minimum { ">" } else { ">=" }, least);
            bound("self", if node.exclusive_maximum { "<" } else { "<=" }, most);
            (None, None)
        }
        Types::STRING if node.format.is_none() => (node.min_length, node.max_length),
        Types::ARRAY => (node.min_items, node.max_items),
        _ => (None, None),
    };
    for size in ["self.size()", "size(self)"] {
        bound(size, ">=", sizes.0);
        bound(size, "<=", sizes.1);
    }
    let is_never_null = |name: &&String| node.property(name).is_some_and(|field| !field.nullable);
    rules.extend(
        node.required
            .iter()
            .filter(is_never_null)
            .filter(|name| is_identifier(name))
            .map(|name| format!("has(self.{name})")),
    );
    rules
}

/// No stored object has a value that only NEW's `enum` allows, so a rule about that value refuses nothing.
fn unused_values(old: View, new: View) -> Vec<String> {
    let mut rules = Vec::new();
    for (name, before) in old.properties.iter().filter(|(name, field)| is_identifier(name) && !field.allowed.is_empty())
    {
        let Some(after) = new.property(name).filter(|after| after.default == before.default) else { continue };
        let added = after.allowed.iter().filter(|value| value.is_string() && !before.allowed.contains(value));
        rules.extend(added.take(MOST_PREMISES).map(|value| format!("!has(self.{name}) || self.{name} != {value}")));
    }
    rules
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric())
}

fn by_rule(conditions: &[Condition]) -> BTreeMap<usize, Vec<&Condition>> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for condition in conditions {
        grouped.entry(condition.rule).or_default().push(condition);
    }
    grouped
}

fn one_line(condition: &Condition) -> String {
    condition.text.split_whitespace().collect::<Vec<_>>().join(" ")
}
