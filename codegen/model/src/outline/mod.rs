//! A CRD in few enough lines to be read in a snapshot.
//!
//! The outline is made from the CRD's JSON, so every keyword shows in it without being named here.

mod shapes;
mod tree;

use serde_json::{Map, Value};

use self::shapes::Shapes;
use crate::Definition;
use crate::prose::printable;

impl Definition {
    pub fn outline(&self) -> String {
        let mut crd = into_object(self.to_json());
        let (mut metadata, mut spec) = (take_object(&mut crd, "metadata"), take_object(&mut crd, "spec"));
        metadata.remove("name");
        let versions: Vec<_> = take_list(&mut spec, "versions").into_iter().map(into_object).collect();
        let names = take_object(&mut spec, "names");

        let mut text = format!("{}\n", printable(self.name()));
        for (label, rest) in [("metadata", metadata), ("names", names), ("spec", spec)] {
            if !rest.is_empty() {
                text += &format!("  {label}{}\n", keywords(rest));
            }
        }

        let mut shapes = Shapes::default();
        let (mut headings, mut roots) = (Vec::new(), Vec::new());
        for (mut json, version) in versions.into_iter().zip(&self.spec.versions) {
            let root = take_object(&mut json, "schema").remove("openAPIV3Schema").unwrap_or_default();
            roots.push((version.name.as_str(), shapes.node(root)));
            headings.push(heading(&version.name, json));
        }
        let trees = tree::print(&shapes, &roots);
        text.extend(headings.into_iter().zip(trees).flat_map(<[String; 2]>::from));
        text
    }
}

fn heading(name: &str, mut version: Map<String, Value>) -> String {
    version.remove("name");
    let columns = take_list(&mut version, "additionalPrinterColumns");
    let mut text = format!("\nversion {}{}\n", printable(name), keywords(version));
    for mut column in columns.into_iter().map(into_object) {
        column.remove("description");
        let name = column.remove("name").unwrap_or_default();
        text += &format!("  column {}{}\n", value(&name), keywords(column));
    }
    text
}

/// ` key=value` for each entry, or ` key` for one that is true.
fn keywords(entries: Map<String, Value>) -> String {
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by(|(left, _), (right, _)| left.cmp(right));
    let spell = |(key, entry): (String, Value)| {
        let key = printable(key.strip_prefix("x-kubernetes-").unwrap_or(&key));
        if entry == true { format!(" {key}") } else { format!(" {key}={}", value(&entry)) }
    };
    entries.into_iter().map(spell).collect()
}

/// JSON, except that a plain word needs no quotes.
fn value(value: &Value) -> String {
    let is_word = |text: &&str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c))
            && !matches!(*text, "true" | "false" | "null")
    };
    value.as_str().filter(is_word).map(str::to_owned).unwrap_or_else(|| {
        let mut sorted = value.clone();
        sorted.sort_all_objects();
        printable(&sorted.to_string()).into_owned()
    })
}

fn into_object(value: Value) -> Map<String, Value> {
    if let Value::Object(object) = value { object } else { Map::new() }
}

/// Leaves a value of another type where it is, to be shown as a keyword.
fn take(object: &mut Map<String, Value>, key: &str, fits: fn(&Value) -> bool) -> Option<Value> {
    if object.get(key).is_some_and(fits) { object.remove(key) } else { None }
}

fn take_object(object: &mut Map<String, Value>, key: &str) -> Map<String, Value> {
    take(object, key, Value::is_object).map(into_object).unwrap_or_default()
}

fn take_list(object: &mut Map<String, Value>, key: &str) -> Vec<Value> {
    if let Some(Value::Array(items)) = take(object, key, Value::is_array) { items } else { Vec::new() }
}
