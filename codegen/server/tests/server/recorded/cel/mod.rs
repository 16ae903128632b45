//! CEL expressions with the answers of kube-apiserver 1.34.3, and the questions that hold a judge to them.
//!
//! The tests ask crdsmith and the conformance run asks a server, both with nothing but CRDs and resources.

mod predict;
mod probes;

use std::sync::LazyLock;

use crdsmith_fixtures::read;
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub use probes::{Judge, disagreements};

/// One rule, on an object that has those of the fields in `cel-fields.json` that the rule names.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Case {
    pub topic: String,
    pub rule: String,
    message_expression: Option<String>,
    field_path: Option<String>,
    optional_old_self: Option<bool>,
    /// Whether the write replaces an object with the fields' `old` values.
    #[serde(default)]
    update: bool,
    pub server: Answer,
    /// Set where crdsmith says that it cannot tell.
    #[serde(default)]
    pub unchecked: bool,
    /// The estimated and the actual cost of the rule.
    estimate: Option<u64>,
    cost: Option<u64>,
    /// How the path and the message of the failure end.
    field: Option<String>,
    message: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// The CRD is refused, because the rule does not compile or for its estimated cost.
    Refused,
    TooCostly,
    True,
    False,
    Error,
    OverLimit,
}

pub fn cases() -> Vec<Case> {
    crdsmith_fixtures::cases(&["cel"])
}

static TABLE: LazyLock<Map<String, Value>> =
    LazyLock::new(|| serde_json::from_str(&read("cases/cel-fields.json")).expect("the fields are a JSON object"));

impl Case {
    /// The schema of the object, with `rule` in place of the case's own.
    pub fn node(&self, rule: &str) -> Value {
        let mut rule = json!({
            "rule": rule,
            "message": "it is false",
            "messageExpression": self.message_expression,
            "fieldPath": self.field_path,
            "optionalOldSelf": self.optional_old_self,
        });
        rule.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        json!({"type": "object", "properties": self.pick(&["schema"]), "x-kubernetes-validations": [rule]})
    }

    pub fn value(&self) -> Value {
        self.pick(&["value"])
    }

    fn old_value(&self) -> Option<Value> {
        self.update.then(|| self.pick(&["old", "value"]))
    }

    /// For each field that is named after a dot, the first of `keys` that it has.
    fn pick(&self, keys: &[&str]) -> Value {
        let texts = [&self.rule].into_iter().chain(&self.message_expression).chain(&self.field_path);
        let after_dots = texts.flat_map(|text| text.split('.').skip(1)).map(|rest| rest.trim_start_matches('?'));
        let names = after_dots.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let entry = |name| Some((name, keys.iter().find_map(|key| TABLE.get(name)?.get(key))?.clone()));
        names.filter_map(entry).collect()
    }
}

/// A cluster-scoped CRD of the kind `Probe`.
pub fn crd(group: &str, root: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("probes.{group}")},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": "Probe", "plural": "probes"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}

pub fn resource(group: &str, field: &str, value: Value) -> Value {
    json!({"apiVersion": format!("{group}/v1"), "kind": "Probe", "metadata": {"name": field}, field: value})
}
