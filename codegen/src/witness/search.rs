//! From attempts to a confirmed witness.

use serde_json::Value;

use super::claim::Claim;
use super::trial::{Reading, Status, Trial, Write};
use crate::cel;
use crate::model::CelRule;
use crate::sample::{Edit, Fault, Maker, is_envelope};

/// What one repair may spend, so that one hopeless attempt leaves work for the next.
const REPAIR: usize = 120;
/// Each new state is tried as an update from and to this many of the first.
const MOST_STATES: usize = 10;

impl<'a> Trial<'_, 'a> {
    pub fn search(&self, maker: &Maker<'a>, hints: &[Value]) -> Option<Write> {
        let mut base = maker.resource(self.versions.definition, self.versions.old);
        if let Some(opening) = self.opening(maker) {
            maker.apply(self.versions.old_root(), &mut base, &opening);
        }
        let candidates = || {
            let mut seen = foldhash::HashSet::default();
            let edited = self.attempts(maker, hints).map(|edits| self.edited(maker, &base, &edits));
            edited
                .take_while(|candidate| self.work.spend(candidate))
                .filter(move |candidate| seen.insert(candidate.clone()))
        };
        let is_transition = |rule: &&CelRule| cel::facts(rule).uses_old_self;
        let (transitions, plain): (Vec<_>, Vec<_>) = self.rules().partition(is_transition);
        let judges_creation = transitions.is_empty()
            || !plain.is_empty()
            || transitions.iter().any(|rule| rule.optional_old_self == Some(true));
        // Updates must get their turn even if no creation is refused.
        let share = if transitions.is_empty() { usize::MAX } else { 40 };
        let created = judges_creation.then(|| candidates().take(share).find_map(|object| self.creation(maker, object)));
        created.flatten().or_else(|| (!transitions.is_empty()).then(|| self.update(maker, candidates())).flatten())
    }

    fn edited(&self, maker: &Maker<'a>, base: &Value, edits: &[Edit]) -> Value {
        let mut resource = base.clone();
        for edit in edits {
            maker.apply(self.versions.old_root(), &mut resource, edit);
        }
        // An edit of the root replaces all of it.
        if let (Value::Object(resource), Value::Object(base)) = (&mut resource, base) {
            for (name, value) in base.iter().filter(|(name, _)| is_envelope(name)) {
                resource.entry(name).or_insert_with(|| value.clone());
            }
        }
        resource
    }

    fn creation(&self, maker: &Maker<'a>, mut object: Value) -> Option<Write> {
        let mut reading = self.read(&object, None, Status::Together);
        if !reading.shows_change() && reading.hides_rules && self.claim == Claim::Rule {
            object = self.repair(maker, object, &|reading| Some(self.other_faults(&reading))).ok()?;
            reading = self.read(&object, None, Status::Together);
        }
        if !reading.shows_change() {
            return None;
        }
        if !reading.faults.is_empty() {
            object = self.repair(maker, object, &|reading| reading.shows_change().then_some(reading.faults)).ok()?;
        }
        let alone = |reading: Reading<'a>| {
            reading.shows_change().then(|| [self.other_faults(&reading), reading.faults].concat())
        };
        let object = self.repair(maker, object.clone(), &alone).unwrap_or(object);
        self.read(&object, None, Status::Separately).is_witness().then_some(Write { object, old: None })
    }

    fn update(&self, maker: &Maker<'a>, candidates: impl Iterator<Item = Value>) -> Option<Write> {
        let root = self.versions.old_root();
        let mut states: Vec<Value> = Vec::new();
        for candidate in candidates {
            let repaired =
                self.work.lend(REPAIR, |work| maker.repair(root, candidate, work, &|it| Some(self.old_faults(it))));
            let Ok(state) = repaired else { continue };
            let alone = |reading: Reading<'a>| Some([self.other_faults(&reading), reading.faults].concat());
            let state = self.repair(maker, state.clone(), &alone).unwrap_or(state);
            if states.contains(&state) {
                continue;
            }
            let updates = states.iter().flat_map(|other| [(other, &state), (&state, other)]).chain([(&state, &state)]);
            for (old, object) in updates.take_while(|(_, object)| self.work.spend(object)) {
                if self.read(object, Some(old), Status::Separately).is_witness() {
                    return Some(Write { object: object.clone(), old: Some(old.clone()) });
                }
            }
            states.extend((states.len() < MOST_STATES).then_some(state));
        }
        None
    }

    fn repair(
        &self,
        maker: &Maker<'a>,
        object: Value,
        judge: &dyn Fn(Reading<'a>) -> Option<Vec<Fault<'a>>>,
    ) -> Result<Value, Value> {
        let judge = |object: &Value| judge(self.read(object, None, Status::Together));
        self.work.lend(REPAIR, |work| maker.repair(self.versions.old_root(), object, work, &judge))
    }

    /// What NEW holds against a resource, apart from the change.
    fn other_faults(&self, reading: &Reading<'a>) -> Vec<Fault<'a>> {
        let errors = reading.others.iter().filter_map(|symptom| symptom.refusal());
        errors.flat_map(|error| Fault::of_error(self.versions.new_root(), error)).collect()
    }
}
