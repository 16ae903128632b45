//! Random edits of random schemas, and resources that put the verdicts on them to the test.
//!
//! The conformance suites use this too.

mod rules;
mod schemas;
mod values;

use crdsmith_diff::Verdict;
use crdsmith_diff::sample::Sampler;
use crdsmith_fixtures::widgets;
use crdsmith_model::Definition;
use crdsmith_server::validate::Validator;
use fastrand::Rng;
use serde_json::{Value, json};

const BLIND_RESOURCES: usize = 60;
const SAMPLED_RESOURCES: usize = 6;
const UPDATES: usize = 40;

/// Two CRDs that the server accepts and that differ a little.
pub struct Edit {
    pub seed: u64,
    pub old: Definition,
    pub new: Definition,
}

/// A creation, or an update of `old`.
pub struct Write {
    pub object: Value,
    pub old: Option<Value>,
}

impl Edit {
    /// Depends on nothing but the seed.
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let depth = random.u8(..3);
        let mut old = schemas::object(random, depth);
        for _ in 0..random.u8(..12) {
            old = edited(random, &old, None);
        }
        // Edits that meet at one node are those that have to be judged together.
        let node = random.choice(schemas::nodes(&old, String::new())).unwrap_or_default();
        for _ in 0..random.u8(..3) {
            old = edited(random, &old, Some(&node));
        }
        let mut new = edited(random, &old, Some(&node));
        while new == old || random.u8(..4) == 0 {
            let again = random.bool().then_some(node.as_str());
            new = edited(random, &new, again);
        }
        Self { seed, old: definition(&old), new: definition(&new) }
    }

    /// The upgrade, the rollback or both, where the diff says that they are safe.
    pub fn safe_directions(self) -> Vec<Self> {
        let diff = crdsmith_diff::diff(std::slice::from_ref(&self.old), std::slice::from_ref(&self.new));
        let upgrades = diff.changes().iter().all(|change| change.verdict() == Verdict::Safe);
        let rolls_back = diff.changes().iter().all(|change| change.rollback() == Verdict::Safe);
        let rollback = rolls_back.then(|| Self { seed: self.seed, old: self.new.clone(), new: self.old.clone() });
        upgrades.then_some(self).into_iter().chain(rollback).collect()
    }

    /// Creations and updates that OLD accepts and stores whole, as far as crdsmith knows. Each has its own name.
    pub fn writes(&self) -> Vec<Write> {
        let random = &mut Rng::with_seed(self.seed);
        let validator = Validator::new(std::slice::from_ref(&self.old));
        let schema = spec_schema(&self.old);
        let sampler = Sampler::new(&self.old, "v1").expect("the CRD has this version");
        let sampled = (0..SAMPLED_RESOURCES as u64).filter_map(|seed| sampler.random(seed)?.get("spec").cloned());
        let mut specs: Vec<Value> =
            (0..BLIND_RESOURCES).map(|_| values::near(random, &schema, 4)).chain(sampled).collect();
        specs.sort_by_cached_key(Value::to_string);
        specs.dedup();
        specs.retain(|spec| Write::new(0, spec, None).is_kept_by(&validator));

        let creations = specs.iter().map(|spec| (spec, None));
        let updates =
            (0..UPDATES.min(specs.len().pow(2))).filter_map(|_| Some((random.choice(&specs)?, random.choice(&specs))));
        let writes = creations.chain(updates).enumerate().map(|(index, (spec, old))| Write::new(index, spec, old));
        writes.filter(|write| write.old.is_none() || write.is_kept_by(&validator)).collect()
    }

    /// Describes one of `writes` that NEW refuses, or stores in another way than OLD.
    pub fn contradiction(&self, writes: &[Write]) -> Option<String> {
        let old = Validator::new(std::slice::from_ref(&self.old));
        let new = Validator::new(std::slice::from_ref(&self.new));
        let differs = |write: &&Write| !same(&write.stored(&old, &old).into(), &write.stored(&old, &new).into());
        Some(self.describe(writes.iter().find(differs)?))
    }

    pub fn describe(&self, write: &Write) -> String {
        let (old, new) = (spec_schema(&self.old), spec_schema(&self.new));
        let before = write.old.as_ref().map(|old| format!(" updating {}", old["spec"])).unwrap_or_default();
        format!("seed {}: called safe\n  from {old}\n  to   {new}\n  for  {}{before}", self.seed, write.object["spec"])
    }
}

impl Write {
    fn new(index: usize, spec: &Value, old: Option<&Value>) -> Self {
        let metadata = json!({"name": format!("w{index}")});
        let whole =
            |spec| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec});
        Self { object: whole(spec), old: old.map(whole) }
    }

    fn is_kept_by(&self, validator: &Validator) -> bool {
        self.stored(validator, validator).is_some_and(|stored| holds(&stored, &self.object["spec"]))
    }

    /// The `spec` that `then` stores, where `first` stored what the write updates.
    fn stored(&self, first: &Validator, then: &Validator) -> Option<Value> {
        let outcome = match &self.old {
            None => then.create(self.object.clone()),
            Some(old) => then.update(self.object.clone(), first.create(old.clone()).stored()),
        };
        outcome.is_valid().then(|| outcome.stored()["spec"].clone())
    }
}

/// The same CRD with a new description at every node. Unlike an exact copy, no rule can skip it as unchanged.
pub fn reworded(crd: &Value) -> Value {
    fn reword(node: &mut Value) {
        for (keyword, below) in node.as_object_mut().into_iter().flatten() {
            match (keyword.as_str(), below) {
                // The server allows no description of `metadata`.
                ("properties", Value::Object(fields)) => {
                    fields.iter_mut().filter(|(name, _)| *name != "metadata").for_each(|(_, field)| reword(field));
                }
                ("items" | "additionalProperties", below) if below.is_object() => reword(below),
                _ => {}
            }
        }
        // The old lines stay, since one of them may deprecate the field.
        node["description"] = format!("Reworded.\n{}", node["description"].as_str().unwrap_or_default()).into();
    }
    let mut crd = crd.clone();
    let versions = crd["spec"]["versions"].as_array_mut().into_iter().flatten();
    versions.filter_map(|version| version.pointer_mut("/schema/openAPIV3Schema")).for_each(reword);
    crd
}

/// Whether `stored` has all of `written`. Defaults may add to it.
pub fn holds(stored: &Value, written: &Value) -> bool {
    match (stored, written) {
        (Value::Object(stored), Value::Object(written)) => {
            written.iter().all(|(key, written)| stored.get(key).is_some_and(|stored| holds(stored, written)))
        }
        (Value::Array(stored), Value::Array(written)) => {
            stored.len() == written.len() && stored.iter().zip(written).all(|(stored, written)| holds(stored, written))
        }
        (Value::Number(stored), Value::Number(written)) => stored.as_f64() == written.as_f64(),
        _ => stored == written,
    }
}

/// Equal, however numbers are spelt.
pub fn same(first: &Value, second: &Value) -> bool {
    holds(first, second) && holds(second, first)
}

/// `spec` with one edit that the server accepts: at `node` if a few tries find one there.
fn edited(random: &mut Rng, spec: &Value, node: Option<&str>) -> Value {
    for tries in 0.. {
        let mut edited = spec.clone();
        let anywhere = random.choice(schemas::nodes(spec, String::new())).unwrap_or_default();
        let Some(target) = edited.pointer_mut(node.filter(|_| tries < 10).unwrap_or(&anywhere)) else { continue };
        schemas::edit(random, target);
        if edited != *spec
            && !crdsmith_server::check::check(&definition(&edited)).iter().any(|problem| problem.is_error())
        {
            return edited;
        }
    }
    unreachable!("the tries do not end")
}

fn definition(spec: &Value) -> Definition {
    Definition::from_json(&widgets(spec.clone())).expect("it is a CRD")
}

fn spec_schema(definition: &Definition) -> Value {
    definition.to_json()["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].take()
}
