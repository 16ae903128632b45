//! Schemas reduced to lines, with equal sets of fields stored once.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{into_object, keywords, take, take_list, take_object, value};
use crate::Step;

/// The index of a set of fields.
pub(super) type ShapeId = usize;

#[derive(Default)]
pub(super) struct Shapes {
    fields: Vec<Rc<[Field]>>,
    ids: HashMap<Rc<[Field]>, ShapeId>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub name: String,
    pub is_required: bool,
    pub node: Line,
}

/// A schema, through any lists and maps down to the first struct.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Line {
    /// Such as `list<string maxLength=9> list-type=set`.
    pub line: String,
    /// The CEL rules, each after the way to its own node.
    pub rules: Vec<(Vec<Step>, String)>,
    /// The way to the struct, and its fields.
    pub inner: Option<(Vec<Step>, ShapeId)>,
}

impl Shapes {
    pub fn fields(&self, id: ShapeId) -> &[Field] {
        self.fields.get(id).map_or(&[], AsRef::as_ref)
    }

    pub fn node(&mut self, schema: Value) -> Line {
        let mut schema = into_object(schema);
        schema.remove("description");
        let mut rules: Vec<_> = take_list(&mut schema, "x-kubernetes-validations").into_iter().map(rule).collect();
        let ty = take_type(&mut schema);
        let mut node = if let Some(id) = self.take_fields(&mut schema) {
            Line { line: ty, rules: Vec::new(), inner: Some((Vec::new(), id)) }
        } else if ty == "array"
            && let Some(items) = take(&mut schema, "items", Value::is_object)
        {
            self.node(items).within("list", Step::Items)
        } else if ty == "object"
            && let Some(values) = take(&mut schema, "additionalProperties", Value::is_object)
        {
            self.node(values).within("map", Step::Values)
        } else {
            Line { line: ty, ..Line::default() }
        };
        node.line += &keywords(schema);
        rules.append(&mut node.rules);
        Line { rules, ..node }
    }

    fn take_fields(&mut self, schema: &mut Map<String, Value>) -> Option<ShapeId> {
        let properties = take_object(schema, "properties");
        if properties.is_empty() {
            return None;
        }
        let is_declared = |name: &Value| name.as_str().is_some_and(|name| properties.contains_key(name));
        let (declared, undeclared): (Vec<_>, Vec<_>) = take_list(schema, "required").into_iter().partition(is_declared);
        if !undeclared.is_empty() {
            schema.insert("required".to_owned(), undeclared.into());
        }
        let required: BTreeSet<_> = declared.iter().filter_map(Value::as_str).collect();
        let field = |(name, schema): (String, Value)| Field {
            is_required: required.contains(name.as_str()),
            node: self.node(schema),
            name,
        };
        let mut fields: Vec<_> = properties.into_iter().map(field).collect();
        fields.sort_by(|left, right| left.name.cmp(&right.name));
        Some(*self.ids.entry(fields.into()).or_insert_with_key(|fields| {
            self.fields.push(fields.clone());
            self.fields.len() - 1
        }))
    }
}

impl Line {
    fn within(mut self, collection: &str, step: Step) -> Self {
        self.line = format!("{collection}<{}>", self.line);
        let rules = self.rules.iter_mut().map(|(way, _)| way);
        for way in rules.chain(self.inner.as_mut().map(|(way, _)| way)) {
            way.insert(0, step.clone());
        }
        self
    }
}

fn take_type(schema: &mut Map<String, Value>) -> String {
    if let Some(ty) = schema.remove("type") {
        return value(&ty);
    }
    let is_usual = |branches: &Value| *branches == json!([{"type": "integer"}, {"type": "string"}]);
    if schema.get("x-kubernetes-int-or-string").is_some_and(|flag| flag == true)
        && take(schema, "anyOf", is_usual).is_some()
    {
        schema.remove("x-kubernetes-int-or-string");
        return "int-or-string".to_owned();
    }
    "any".to_owned()
}

fn rule(rule: Value) -> (Vec<Step>, String) {
    let mut rule = into_object(rule);
    let expression = rule.remove("rule").unwrap_or_default();
    (Vec::new(), value(&expression) + &keywords(rule))
}
