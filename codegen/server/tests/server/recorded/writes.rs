//! Writes of custom resources, what a server answered, and how crdsmith's answer is compared with that.

use std::collections::BTreeSet;

use crdsmith_fixtures::{root, widgets};
use crdsmith_server::validate::{Finding, Outcome, Validator};
use serde::Deserialize;
use serde_json::{Value, json};

/// A line of `cases/validate.jsonl` or `cases/validate-writes.jsonl`.
#[derive(Clone, Deserialize)]
pub struct Case {
    pub id: String,
    pub crd: Value,
    #[serde(flatten)]
    pub write: Write,
    pub server: Verdict,
}

/// A line of `cases/validate-values.jsonl`: a schema for `spec`, and values of it.
#[derive(Deserialize)]
pub struct Values {
    pub id: String,
    pub spec: Value,
    pub accepted: Vec<Value>,
    pub refused: Vec<Value>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Write {
    pub object: Value,
    /// Stored before the CRD had its schema, so it need not be valid.
    pub old: Option<Value>,
    pub subresource: Option<Subresource>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subresource {
    Status,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub accepted: bool,
    pub errors: Vec<Cause>,
    pub warnings: Vec<String>,
    /// Without `apiVersion`, `kind` and `metadata`. Where it is not recorded, the warnings are not either.
    pub stored: Option<Value>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Cause {
    pub field: String,
}

/// Every recorded case, with one for each of the [`values`].
pub fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = crdsmith_fixtures::cases(&["validate", "validate-writes"]);
    for Values { id, spec, accepted, refused } in values() {
        let crd = widgets(spec);
        for (accepted, values) in [(true, accepted), (false, refused)] {
            cases.extend(values.into_iter().map(|value| Case {
                id: format!("{id} {value}"),
                crd: crd.clone(),
                write: Write::create(widget(value)),
                server: Verdict { accepted, ..Verdict::default() },
            }));
        }
    }
    cases
}

pub fn values() -> Vec<Values> {
    crdsmith_fixtures::cases(&["validate-values"])
}

/// `widgets.example.com`, whose only version `v1` has this whole schema.
pub fn with_root(schema: Value) -> Value {
    let mut crd = widgets(Value::Null);
    *root(&mut crd) = schema;
    crd
}

pub fn widget(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": spec})
}

/// A resource without the fields that the server has a hand in.
pub fn content(resource: &Value) -> Value {
    let entries = resource.as_object().into_iter().flatten();
    let own = entries.filter(|(key, _)| !["apiVersion", "kind", "metadata"].contains(&key.as_str()));
    own.map(|(key, value)| (key.clone(), value.clone())).collect()
}

impl Write {
    pub fn create(object: Value) -> Self {
        Self { object, old: None, subresource: None }
    }

    pub fn outcome(&self, validator: &Validator) -> Outcome {
        match (&self.old, self.subresource) {
            (None, _) => validator.create(self.object.clone()),
            (Some(old), None) => validator.update(self.object.clone(), old),
            (Some(old), Some(Subresource::Status)) => validator.update_status(self.object.clone(), old),
        }
    }
}

impl Verdict {
    /// The fields of the errors. The server names none for some, such as a failed `anyOf`.
    pub fn fields(&self) -> BTreeSet<&str> {
        let fields = self.errors.iter().map(|cause| cause.field.as_str());
        // In the status subresource, 1.31 and 1.32 put those at `status`.
        let is_below_status = fields.clone().any(|field| field.starts_with("status."));
        fields.filter(|field| !(["", "<nil>"].contains(field) || *field == "status" && is_below_status)).collect()
    }

    /// Compares acceptance, the fields of errors, unknown fields and what is stored.
    pub fn disagreement(&self, outcome: &Outcome) -> Option<String> {
        let fields: BTreeSet<_> = outcome.errors().iter().map(Finding::field).collect();
        let pruned = outcome.pruned().iter().filter(|finding| finding.message().starts_with("unknown field"));
        let unknown: BTreeSet<_> = pruned.map(|finding| format!("unknown field \"{}\"", finding.field())).collect();
        let warned: BTreeSet<_> =
            self.warnings.iter().filter(|text| text.starts_with("unknown field")).cloned().collect();
        if let Some(finding) = outcome.unchecked().first() {
            Some(format!("crdsmith cannot tell: {finding}"))
        } else if let Some(error) = outcome.errors().first().filter(|_| self.accepted) {
            Some(format!("the server accepts it, and crdsmith says: {error}"))
        } else if !self.accepted && (outcome.is_valid() || !self.fields().is_subset(&fields)) {
            Some(format!("the server refuses it at {:?}, and crdsmith at {fields:?}", self.fields()))
        } else if self.stored.as_ref()? != &content(outcome.stored()) {
            Some(format!("the server stores {}, and crdsmith {}", self.stored.as_ref()?, content(outcome.stored())))
        } else {
            (warned != unknown).then(|| format!("the server warns of {warned:?}, and crdsmith of {unknown:?}"))
        }
    }
}
