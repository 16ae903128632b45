//! The budgets for the estimated cost of rules: one for each rule, and one for a whole schema.

use std::cmp::Reverse;

use crdsmith_model::prose::{code, short_list, shorten};

use super::bounds::{Bound, advice, bounded_runs, enclosing_bounds, inner_bounds, recompile};
use super::rules::RuleSite;
use crate::cel::{self, Compiled, Estimate, RULE_COST_LIMIT, SCHEMA_COST_LIMIT};
use crate::check::Rule;
use crate::check::findings::{Findings, Spot};
use crate::{Feature, Kubernetes};

/// The bounds that advice tries, most generous first.
const ROUND_BOUNDS: [i64; 5] = [4096, 1024, 256, 64, 16];

/// Each try copies the rule's node, so only this many rules of a schema get them.
const MOST_ADVISED: usize = 32;

/// The cost of all the rules of one schema.
#[derive(Default)]
pub(super) struct Total {
    cost: u64,
    rules_over_budget: usize,
    /// The few that cost most, with the advice for each.
    dearest: Vec<(Reverse<u64>, Spot, Vec<Bound>)>,
}

pub(super) fn check(at: &RuleSite, compiled: &Compiled, total: &mut Total, findings: &mut Findings) {
    rule(at, compiled.estimate(), total, findings);
    if let Some(estimate) = compiled.message_estimate() {
        message_expression(at, estimate, total, findings);
    }
}

fn rule(at: &RuleSite, estimate: &Estimate, total: &mut Total, findings: &mut Findings) {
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
        let target = findings.target;
        let fits = |bound| {
            let runs = bounded_runs(at.site, Some(bound)).unwrap_or(runs);
            recompile(at, estimate, bound, target)
                .is_some_and(|rule| rule.estimate().cost.saturating_mul(runs) <= RULE_COST_LIMIT)
        };
        let message = format!("the rule's estimated cost is {}{repeated}", excess(cost, RULE_COST_LIMIT));
        findings.report(Rule::CelCost, at.key("rule"), message).help(total.remedy(estimate, &bounds(), fits, target));
    }
}

/// The server does not multiply this cost by the number of runs.
fn message_expression(at: &RuleSite, estimate: &Estimate, total: &mut Total, findings: &mut Findings) {
    let bounds = || inner_bounds(at, estimate).collect::<Vec<_>>();
    total.add(estimate.cost, || (at.key("messageExpression"), bounds()));
    if estimate.cost > RULE_COST_LIMIT {
        let target = findings.target;
        let cost_with = |bound| Some(recompile(at, estimate, bound, target)?.message_estimate()?.cost);
        let fits = |bound| cost_with(bound).is_some_and(|cost| cost <= RULE_COST_LIMIT);
        let message =
            format!("the estimated cost of `messageExpression` is {}", excess(estimate.cost, RULE_COST_LIMIT));
        findings.report(Rule::CelCost, at.key("messageExpression"), message).help(total.remedy(
            estimate,
            &bounds(),
            fits,
            target,
        ));
    }
}

impl Total {
    fn add(&mut self, cost: u64, describe: impl FnOnce() -> (Spot, Vec<Bound>)) {
        self.cost = self.cost.saturating_add(cost);
        self.rules_over_budget += usize::from(cost > RULE_COST_LIMIT);
        let rank = self.dearest.partition_point(|(Reverse(dearer), ..)| *dearer >= cost);
        if rank < 3 && cost >= SCHEMA_COST_LIMIT / 1000 {
            let (spot, bounds) = describe();
            self.dearest.insert(rank, (Reverse(cost), spot, bounds));
            self.dearest.truncate(3);
        }
    }

    fn remedy(&self, estimate: &Estimate, bounds: &[Bound], fits: impl Fn(i64) -> bool, target: Kubernetes) -> String {
        let fitting = ROUND_BOUNDS.into_iter().find(|&bound| self.rules_over_budget <= MOST_ADVISED && fits(bound));
        if fitting.is_some() || estimate.endless.is_empty() {
            return advice(bounds, fitting);
        }
        let endless = short_list(estimate.endless.iter().map(|part| code(&shorten(part, 60))), 3);
        let also = Feature::MacroSizes.instead().filter(|_| !target.has(Feature::MacroSizes));
        format!(
            "the server takes the size of {endless} as endless, whatever the bounds; \
             use a field itself, after `has()` if it is optional, and {}",
            also.unwrap_or("build text with `'%s'.format([…])`")
        )
    }

    /// Says nothing while one rule is over its own budget, since that may be all there is to it.
    pub fn check(self, root: Spot, findings: &mut Findings) {
        if self.cost <= SCHEMA_COST_LIMIT || self.rules_over_budget > 0 {
            return;
        }
        let describe = |(Reverse(cost), spot, bounds): &(Reverse<u64>, Spot, Vec<Bound>)| {
            let path = code(&spot.path.clone().unwrap_or_default().to_string());
            format!("the rule at {path} costs {cost}: {}", advice(bounds, None))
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
