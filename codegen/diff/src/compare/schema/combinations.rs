//! `allOf`, `anyOf`, `oneOf` and `not`, as logic over which fields are set and which plain constraints hold.

use std::collections::BTreeMap;

use crdsmith_model::Schema;

use super::formula::{Formula, Implication};
use super::numbers::{self, End};
use super::site::Site;
use super::types::Types;
use super::view::View;
use super::{enums, sizes, strings, values};
use crate::compare::finding::{Finding, Judgement};
use crate::edit::Edit;
use crate::rules::Rule;

/// Comparing every plain constraint with every other is quadratic.
const MOST_COMPARED: usize = 16;

pub(super) fn change(site: Site) -> Option<Finding> {
    let (old, new) = (site.old, site.new);
    if let (Some(before), Some(after)) = (lift_enum(&old), lift_enum(&new)) {
        return enums::change(site.between(old.with(&before), new.with(&after)));
    }
    let differs = [
        ("allOf", old.all_of != new.all_of),
        ("anyOf", old.any_of != new.any_of),
        ("oneOf", old.one_of != new.one_of),
        ("not", old.not != new.not),
    ];
    let keywords = differs.iter().filter(|(_, differs)| *differs).map(|(keyword, _)| *keyword).collect();
    let [had_any, has_any] = [old, new].map(|node| node.branches().next().is_some());
    let edit = Edit::Combination { keywords, had_any, has_any };
    Some(Finding::directed([Rule::CombinationTightened, Rule::CombinationLoosened], site.both_ways(judge), edit))
}

/// No `enum` admits a null, so a nullable value has its `enum` under `allOf`, which the server skips for a null.
fn lift_enum(node: &Schema) -> Option<Schema> {
    let [branch] = &node.all_of[..] else { return None };
    let is_only_enum = *branch == Schema { allowed: branch.allowed.clone(), ..Schema::default() };
    (is_only_enum && node.allowed.is_empty() && node.branches().count() == 1).then(|| Schema {
        allowed: branch.allowed.clone(),
        all_of: Vec::new(),
        nullable: false,
        ..node.clone()
    })
}

fn judge(site: Site) -> Judgement {
    let Site { old, new, .. } = site;
    let only_branches = Schema {
        all_of: new.all_of.clone(),
        any_of: new.any_of.clone(),
        one_of: new.one_of.clone(),
        not: new.not.clone(),
        ..Schema::default()
    };
    values::by_members(old, &only_branches).unwrap_or_else(|| follows(site, &only_branches))
}

/// Whether every value of OLD meets `demand`.
pub(super) fn follows(site: Site, demand: &Schema) -> Judgement {
    let mut logic = Logic { site, atoms: BTreeMap::new(), constraints: Vec::new() };
    let given = logic.branches(&site.old, site.old, &[]);
    let demanded = logic.schema(demand, site.old, &[]);
    let known = logic.relations();
    match Formula::all([given, known]).implies(demanded) {
        Implication::Holds => Judgement::SAFE,
        Implication::Fails(atoms) if logic.is_about_presence(&atoms) => Judgement::BREAKING,
        Implication::Fails(_) => Judgement::undecided("the old schema is not known to imply the new branches"),
        Implication::TooLarge => Judgement::undecided("the branches involve too many conditions to try them all"),
    }
}

struct Logic<'s, 'a> {
    site: Site<'s, 'a>,
    /// By the fields that lead to a value, and the constraint on it. No constraint means that it is set.
    atoms: BTreeMap<(Vec<String>, Option<String>), usize>,
    constraints: Vec<(Vec<String>, View<'a>, Schema, usize)>,
}

impl<'a> Logic<'_, 'a> {
    /// `schema` as a statement about the value at `fields`, which `node` governs in OLD.
    fn schema(&mut self, schema: &Schema, node: View<'a>, fields: &[String]) -> Formula {
        // The server skips most keywords for a null, `not` among them.
        if node.nullable && !fields.is_empty() {
            return self.constraint(schema.clone(), node, fields);
        }
        let mut parts = vec![self.branches(schema, node, fields)];
        let mut plain =
            Schema { all_of: Vec::new(), any_of: Vec::new(), one_of: Vec::new(), not: None, ..schema.clone() };
        if node.types() == Types::OBJECT {
            for name in std::mem::take(&mut plain.required) {
                parts.push(self.is_set(node, fields, &name));
            }
            for (name, below) in std::mem::take(&mut plain.properties) {
                let Some(field) = node.holder(&name) else { continue };
                let is_unset = self.is_set(node, fields, &name).negated();
                parts.push(Formula::any([is_unset, self.schema(&below, field, &[fields, &[name]].concat())]));
            }
        }
        parts.push(self.constraint(plain, node, fields));
        Formula::all(parts)
    }

    fn branches(&mut self, schema: &Schema, node: View<'a>, fields: &[String]) -> Formula {
        let mut each = |branches: &[Schema]| -> Vec<_> {
            branches.iter().map(|branch| self.schema(branch, node, fields)).collect()
        };
        let mut parts = each(&schema.all_of);
        if !schema.any_of.is_empty() && !only_restates_types(&schema.any_of, node) {
            parts.push(Formula::any(each(&schema.any_of)));
        }
        if !schema.one_of.is_empty() {
            parts.push(Formula::exactly_one(each(&schema.one_of)));
        }
        parts.extend(schema.not.as_deref().map(|not| self.schema(not, node, fields).negated()));
        Formula::all(parts)
    }

    /// A default that differs between the sides is a finding of its own.
    fn is_set(&mut self, node: View<'a>, fields: &[String], name: &str) -> Formula {
        match node.holder(name) {
            None => Formula::Constant(false),
            Some(field) if node.demands(name) || field.default.is_some() => Formula::Constant(true),
            Some(_) => Formula::Atom(self.atom([fields, &[name.to_owned()]].concat(), None)),
        }
    }

    fn constraint(&mut self, mut plain: Schema, node: View<'a>, fields: &[String]) -> Formula {
        plain.visit_mut(&mut |below| (below.description, below.title) = (None, None));
        if plain == Schema::default() || (!node.nullable && self.is_met(&plain, node)) {
            return Formula::Constant(true);
        }
        // The branch of a new variant, whose tag OLD never has.
        let is_never_met = |members: Vec<_>| members.iter().all(|member| !values::accepts(&plain, member));
        if !node.nullable
            && !plain.allowed.is_empty()
            && node.is_scalar()
            && values::members(node).is_some_and(is_never_met)
        {
            return Formula::Constant(false);
        }
        let known = self.atoms.len();
        let atom = self.atom(fields.to_vec(), Some(plain.to_json().to_string()));
        if atom == known {
            self.constraints.push((fields.to_vec(), node, plain, atom));
        }
        Formula::Atom(atom)
    }

    fn atom(&mut self, fields: Vec<String>, constraint: Option<String>) -> usize {
        let next = self.atoms.len();
        *self.atoms.entry((fields, constraint)).or_insert(next)
    }

    /// Which plain constraints on one value imply which others.
    fn relations(&self) -> Formula {
        let compared = || self.constraints.iter().take(MOST_COMPARED);
        let mut relations = Vec::new();
        for (fields, node, stronger, premise) in compared().filter(|(_, node, ..)| !node.nullable) {
            let typed = Schema { ty: node.ty, int_or_string: node.int_or_string, ..stronger.clone() };
            for (_, _, weaker, conclusion) in compared().filter(|other| other.0 == *fields && other.3 != *premise) {
                if self.is_met(weaker, node.with(&typed)) {
                    relations.push(Formula::any([Formula::Atom(*premise).negated(), Formula::Atom(*conclusion)]));
                }
            }
        }
        Formula::all(relations)
    }

    /// Whether every value of `node` meets a schema that has only bounds, an enum, a pattern and a format.
    fn is_met(&self, plain: &Schema, node: View) -> bool {
        let site = Site::new(node, node.with(plain), &[], self.site.patterns);
        let unjudged = Schema { allowed: Vec::new(), pattern: None, format: None, multiple_of: None, ..plain.clone() };
        let unjudged =
            Schema { minimum: None, maximum: None, exclusive_minimum: false, exclusive_maximum: false, ..unjudged };
        let unjudged = Schema { min_length: None, max_length: None, min_items: None, max_items: None, ..unjudged };
        let judges: [fn(Site) -> Judgement; 8] = [
            enums::judge,
            |site| numbers::judge_bound(site, End::Lower),
            |site| numbers::judge_bound(site, End::Upper),
            numbers::judge_multiple,
            sizes::judge_length,
            sizes::judge_items,
            strings::judge_format,
            strings::judge_pattern,
        ];
        unjudged == Schema::default() && judges.iter().all(|judge| judge(site).is_safe())
    }

    /// Optional fields can be set in any combination, unless something else limits them.
    fn is_about_presence(&self, atoms: &std::collections::BTreeSet<usize>) -> bool {
        let old = self.site.old;
        let is_free = old.rules.is_empty() && old.min_properties.or(old.max_properties).is_none();
        is_free
            && self.atoms.iter().all(|((fields, constraint), atom)| {
                !atoms.contains(atom) || (constraint.is_none() && fields.len() == 1)
            })
    }
}

/// Recognizes the `anyOf` that controller-gen writes for int-or-string.
fn only_restates_types(any_of: &[Schema], node: View) -> bool {
    let has = |ty| any_of.contains(&Schema::of_type(ty));
    let types = [(Types::INTEGER, crdsmith_model::Type::Integer), (Types::STRING, crdsmith_model::Type::String)];
    (node.int_or_string || types.iter().any(|(only, _)| node.types() == *only))
        && types.iter().all(|(kind, ty)| !node.types().has(*kind) || has(*ty))
}
