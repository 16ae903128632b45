//! The budgets for the estimated cost of rules, and advice on the bounds that would bring a rule within them.

use std::cmp::Reverse;

use super::rules::RuleSite;
use super::site::Site;
use crate::cel::{self, Compiled, Estimate, RULE_COST_LIMIT, SCHEMA_COST_LIMIT};
use crate::check::Rule;
use crate::check::findings::{Findings, Spot};
use crate::model::{Additional, Path, Schema, Step, Type};
use crate::origin::Origin;
use crate::prose::{code, short_list};

/// The bounds that advice tries, most generous first.
const ROUND_BOUNDS: [i64; 5] = [4096, 1024, 256, 64, 16];

/// The cost of all the rules of one schema.
#[derive(Default)]
pub(super) struct Total {
    cost: u64,
    has_rule_over_budget: bool,
    /// The few that cost most, with the advice for each.
    dearest: Vec<(Reverse<u64>, Spot, Vec<Bound>)>,
}

/// A `maxItems`, `maxProperties` or `maxLength` that an estimate depends on.
struct Bound {
    path: Path,
    keyword: &'static str,
    value: Option<i64>,
    origin: Origin,
}

pub(super) fn check(at: &RuleSite, compiled: &Compiled, total: &mut Total, findings: &mut Findings) {
    let estimate = compiled.estimate();
    let runs = bounded_runs(at.site, None).unwrap_or_else(|| cel::max_cardinality(at.typed_as, at.site.is_resource()));
    let cost = estimate.cost.saturating_mul(runs);
    let bounds = || enclosing_bounds(at.site).chain(inner_bounds(at, estimate)).collect::<Vec<_>>();
    total.add(cost, || (at.key("rule"), bounds()));
    if cost > RULE_COST_LIMIT {
        let repeated = if runs > 1 && estimate.cost <= RULE_COST_LIMIT {
            format!(": it costs {} and may run {runs} times", estimate.cost)
        } else {
            String::new()
        };
        let fits = |bound| {
            let runs = bounded_runs(at.site, Some(bound)).unwrap_or(runs);
            recompile(at, estimate, bound)
                .is_some_and(|rule| rule.estimate().cost.saturating_mul(runs) <= RULE_COST_LIMIT)
        };
        let message = format!("the rule's estimated cost is {}{repeated}", excess(cost, RULE_COST_LIMIT));
        findings.report(Rule::CelCost, at.key("rule"), message).help(advice(&bounds(), fits));
    }

    // The server does not multiply this one by the number of runs.
    let Some(estimate) = compiled.message_estimate() else { return };
    let bounds = || inner_bounds(at, estimate).collect::<Vec<_>>();
    total.add(estimate.cost, || (at.key("messageExpression"), bounds()));
    if estimate.cost > RULE_COST_LIMIT {
        let cost_with = |bound| Some(recompile(at, estimate, bound)?.message_estimate()?.cost);
        let fits = |bound| cost_with(bound).is_some_and(|cost| cost <= RULE_COST_LIMIT);
        let message =
            format!("the estimated cost of `messageExpression` is {}", excess(estimate.cost, RULE_COST_LIMIT));
        findings.report(Rule::CelCost, at.key("messageExpression"), message).help(advice(&bounds(), fits));
    }
}

impl Total {
    fn add(&mut self, cost: u64, describe: impl FnOnce() -> (Spot, Vec<Bound>)) {
        self.cost = self.cost.saturating_add(cost);
        self.has_rule_over_budget |= cost > RULE_COST_LIMIT;
        let rank = self.dearest.partition_point(|(Reverse(dearer), ..)| *dearer >= cost);
        if rank < 3 && cost >= SCHEMA_COST_LIMIT / 1000 {
            let (spot, bounds) = describe();
            self.dearest.insert(rank, (Reverse(cost), spot, bounds));
            self.dearest.truncate(3);
        }
    }

    /// Says nothing while one rule is over its own budget, since that may be all there is to it.
    pub fn check(self, root: Spot, findings: &mut Findings) {
        if self.cost <= SCHEMA_COST_LIMIT || self.has_rule_over_budget {
            return;
        }
        let describe = |(Reverse(cost), spot, bounds): &(Reverse<u64>, Spot, Vec<Bound>)| {
            let path = code(&spot.path.clone().unwrap_or_default().to_string());
            format!("the rule at {path} costs {cost}: {}", advice(bounds, |_| false))
        };
        let dearest: Vec<_> = self.dearest.iter().map(describe).collect();
        let remedy = if dearest.is_empty() { "use fewer rules".to_owned() } else { dearest.join("; ") };
        let message = format!("the estimated cost of all rules together is {}", excess(self.cost, SCHEMA_COST_LIMIT));
        findings.report(Rule::CelCost, root, message).help(remedy);
    }
}

fn excess(cost: u64, limit: u64) -> String {
    match cost / limit {
        0 | 1 => format!("{cost}, over the budget of {limit}"),
        times @ 2..1000 => format!("{times} times the budget of {limit}"),
        _ => format!("over 1000 times the budget of {limit}"),
    }
}

/// The keyword that limits how often a node repeats its children, if it does repeat them.
fn repetition(node: &Schema) -> Option<(&'static str, Option<i64>)> {
    match node.ty? {
        Type::Array => Some(("maxItems", node.max_items)),
        Type::Object => node.additional_properties.as_ref().map(|_| ("maxProperties", node.max_properties)),
        Type::String | Type::Integer | Type::Number | Type::Boolean => None,
    }
}

/// How many values a node can have in one resource, with `assumed` for each bound that is missing.
fn bounded_runs(site: &Site, assumed: Option<i64>) -> Option<u64> {
    let mut bounds = site.upwards().skip(1).filter_map(|above| repetition(above.node));
    bounds.try_fold(1_u64, |runs, (_, bound)| Some(runs.saturating_mul(bound.or(assumed)?.try_into().unwrap_or(0))))
}

fn enclosing_bounds(site: &Site) -> impl Iterator<Item = Bound> {
    let bound = |above: &Site| {
        let (keyword, value) = repetition(above.node)?;
        Some(Bound { path: above.path(), keyword, value, origin: above.node.origin.clone() })
    };
    site.upwards().skip(1).filter_map(bound).collect::<Vec<_>>().into_iter().rev()
}

fn inner_bounds(at: &RuleSite, estimate: &Estimate) -> impl Iterator<Item = Bound> {
    let (node, path) = (at.site.node, at.site.path());
    estimate.sizes.iter().map(move |size| Bound {
        path: path.steps().iter().chain(size.path.steps()).cloned().collect(),
        keyword: size.keyword,
        value: size.bound,
        origin: node.at(&size.path).map(|sized| sized.origin.clone()).unwrap_or_default(),
    })
}

/// The rule as it would be with `bound` for every size that lacks one.
fn recompile(at: &RuleSite, estimate: &Estimate, bound: i64) -> Option<Compiled> {
    let mut node = at.typed_as.clone();
    for size in estimate.sizes.iter().filter(|size| size.bound.is_none()) {
        let sized = size.path.steps().iter().try_fold(&mut node, child_mut)?;
        match size.keyword {
            "maxItems" => sized.max_items = Some(bound),
            "maxProperties" => sized.max_properties = Some(bound),
            _ => sized.max_length = Some(bound),
        }
    }
    cel::compile(at.rule, &node, at.site.is_resource()).ok()
}

fn child_mut<'a>(node: &'a mut Schema, step: &Step) -> Option<&'a mut Schema> {
    match (step, &mut node.additional_properties) {
        (Step::Field(name), _) => node.properties.get_mut(&**name).map(AsMut::as_mut),
        (Step::Items, _) => node.items.as_deref_mut(),
        (Step::Values, Some(Additional::Schema(values))) => Some(values),
        (Step::Values, _) => None,
    }
}

fn advice(bounds: &[Bound], fits: impl Fn(i64) -> bool) -> String {
    let (missing, given): (Vec<_>, Vec<_>) = bounds.iter().partition(|bound| bound.value.is_none());
    let named = |bounds: &[&Bound]| short_list(bounds.iter().map(|bound| bound.describe()), 6);
    if missing.is_empty() && given.is_empty() {
        return "simplify it; no bound in the schema limits what it computes".to_owned();
    } else if missing.is_empty() {
        return format!("lower {}, or simplify it", named(&given));
    }
    let each = if missing.len() > 1 { " for each" } else { "" };
    match ROUND_BOUNDS.into_iter().find(|&bound| fits(bound)) {
        Some(bound) => format!("set {}; {bound}{each} is low enough", named(&missing)),
        None if given.is_empty() => format!("set {}, or simplify it", named(&missing)),
        None => format!("set {}, lower {}, or simplify it", named(&missing), named(&given)),
    }
}

impl Bound {
    fn describe(&self) -> String {
        let value = self.value.map(|value| format!(" = {value}")).unwrap_or_default();
        let path = code(&self.path.to_string());
        match self.origin.rust() {
            Some(rust) => {
                let marker = heck::AsSnakeCase(self.keyword);
                format!("`{marker}{value}` on {path} ({} at {}:{})", code(&rust.item()), rust.file, rust.line)
            }
            None => format!("`{}{}` on {path}", self.keyword, value.replace(" =", ":")),
        }
    }
}
