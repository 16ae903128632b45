//! A rule that every old value meets can still refuse a large one, by costing more than the server lets it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crdsmith_model::{Additional, CelRule, Schema, Step};
use crdsmith_server::cel::{self, Estimate};

use super::site::Site;
use crate::compare::finding::Judgement;
use crate::solver::{Hint, Sketch};
use crate::view::View;

/// What the new rules of a node may cost: the server's limit, or as much as a rule that they replace.
pub(super) struct Allowance<'a> {
    old: View<'a>,
    new: View<'a>,
    replaced: Vec<&'a CelRule>,
    /// NEW's node with OLD's sizes, and the cost of the dearest rule that was replaced. Few rules need these.
    baseline: OnceCell<(Schema, u64)>,
}

impl<'a> Allowance<'a> {
    pub fn new(site: Site<'_, 'a>, replaced: Vec<&'a CelRule>) -> Self {
        Self { old: site.old, new: site.new, replaced, baseline: OnceCell::new() }
    }

    pub fn judge(&self, rule: &CelRule) -> Judgement {
        if self.estimate(rule, &self.new).cost <= cel::RUN_COST_LIMIT {
            return Judgement::SAFE;
        }
        let (node, before) = self.baseline.get_or_init(|| {
            let mut node = self.new.schema.clone();
            narrow(&mut node, Some(self.old));
            (node, self.replaced.iter().map(|rule| self.estimate(rule, &self.old).cost).max().unwrap_or(0))
        });
        let estimate = self.estimate(rule, node);
        if estimate.cost <= cel::RUN_COST_LIMIT.max(*before) {
            return Judgement::SAFE;
        }
        let largest = estimate.sizes.iter().filter(|sized| sized.keyword == "maxItems").filter_map(|sized| {
            let size = sized.bound.map_or(Some(usize::MAX), |bound| bound.try_into().ok())?;
            let list = Sketch::List { items: BTreeMap::new(), size };
            Some(Hint { up: 0, value: sized.path.steps().iter().rev().try_fold(list, within)?, old: None })
        });
        let doubt = "every old value meets the rule, but on a large one it may cost more than the server allows";
        Judgement { hints: largest.take(1).collect(), ..Judgement::undecided(doubt) }
    }

    fn estimate(&self, rule: &CelRule, node: &Schema) -> Estimate {
        let compiled = cel::compile(rule, node, self.new.is_root() || node.embedded_resource);
        compiled.map(|compiled| compiled.estimate().clone()).unwrap_or_default()
    }
}

/// Lowers each size to what OLD allows, which is nothing for a new field without a default.
fn narrow(node: &mut Schema, old: Option<View>) {
    if old.is_none() && node.default.is_some() {
        return;
    }
    let sizes = old.map_or([Some(0); 3], |old| [old.max_items, old.max_properties, old.max_length]);
    for (own, old) in [&mut node.max_items, &mut node.max_properties, &mut node.max_length].into_iter().zip(sizes) {
        *own = own.iter().copied().chain(old).min();
    }
    node.properties.iter_mut().for_each(|(name, field)| narrow(field, old.and_then(|old| old.holder(name))));
    node.items.iter_mut().for_each(|items| narrow(items, old.map(View::item)));
    if let Some(Additional::Schema(values)) = &mut node.additional_properties {
        narrow(values, old.and_then(|old| old.rest().view()));
    }
}

fn within(inner: Sketch, step: &Step) -> Option<Sketch> {
    match step {
        Step::Field(name) => Some(Sketch::Object { fields: [(name.to_string(), Some(inner))].into(), size: None }),
        Step::Items => Some(Sketch::List { items: [(0, inner)].into(), size: 1 }),
        Step::Values => None,
    }
}
