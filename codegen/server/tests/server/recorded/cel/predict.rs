//! The answers that crdsmith expects of another version, in the form of the recorded ones.

use crdsmith_model::{Origin, Schema};
use crdsmith_server::cel::{self, Budget, RULE_COST_LIMIT, Verdict};
use crdsmith_server::{Feature, Kubernetes};

use super::{Answer, Case};

impl Case {
    /// It has the figures that this case has, as far as they can be probed on that version.
    pub fn predicted(self, target: Kubernetes) -> Self {
        let node = Schema::from_json(self.node(&self.rule), &Origin::Unknown).expect("a node is an object");
        let refused = |server, case| Self { server, estimate: None, cost: None, ..case };
        let Ok(rule) = cel::compile_for(&node.rules[0], &node, false, target) else {
            return refused(Answer::Refused, self);
        };
        if [rule.estimate()].into_iter().chain(rule.message_estimate()).any(|it| it.cost > RULE_COST_LIMIT) {
            return refused(Answer::TooCostly, self);
        }
        let mut budget = Budget::default();
        let server = match rule.evaluate(&node, &self.value(), self.old_value().as_ref(), &mut budget) {
            Verdict::Pass => Answer::True,
            Verdict::Fail { .. } => Answer::False,
            Verdict::Error { .. } | Verdict::Unchecked { .. } => Answer::Error,
            Verdict::OverBudget { .. } => Answer::OverLimit,
        };
        // The padding that pins an actual cost is made of `sets.intersects`, and cannot tell zero from one.
        let cost = self.cost.filter(|_| target.has(Feature::Sets)).map(|_| budget.spent().max(1));
        Self { server, estimate: self.estimate.map(|_| rule.estimate().cost), cost, ..self }
    }
}
