//! What a version says about its fields by path: printer columns, the scale subresource and selectable fields.

use std::collections::HashSet;

use crdsmith_model::prose::{code, list};
use crdsmith_model::{Column, Notation, Scale, Schema, SelectableField, Subresources, Type};

use super::findings::{Findings, Spot};
use super::{Rule, decoding, json_path};

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] = ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MOST_SELECTABLE: usize = 8;

pub(super) fn column(column: &Column, root: Option<&Schema>, spot: &Spot, findings: &mut Findings) {
    let Column { origin: _, name, ty, format, description: _, priority, json_path, extras } = column;
    decoding::extras(extras, spot, findings);
    for (key, text) in [("name", name), ("type", ty), ("jsonPath", json_path)] {
        if text.is_empty() && !decoding::is_mistyped(extras, key) {
            findings.report(Rule::Column, spot.key(key), format!("the column has no `{key}`"));
        }
    }
    for (key, word, known) in
        [("type", &**ty, &COLUMN_TYPES[..]), ("format", format.as_deref().unwrap_or(""), &COLUMN_FORMATS)]
    {
        if !word.is_empty() && !known.contains(&word) {
            findings
                .report(Rule::Column, spot.key(key), format!("a column cannot have the {key} {}", code(word)))
                .help(format!("the {key}s are {}", list(known)));
        }
    }
    if let Some(priority) = priority.filter(|&priority| i32::try_from(priority).is_err()) {
        decoding::mistyped("priority", &priority.into(), "a 32-bit integer", spot.key("priority"), findings);
    }
    if json_path.starts_with('.') {
        warn_if_dangling(json_path, root, spot.key("jsonPath"), findings);
    } else if !json_path.is_empty() {
        let message = format!("the path {} must start with a dot, as `.spec.replicas` does", code(json_path));
        findings.report(Rule::Column, spot.key("jsonPath"), message);
    }
}

pub(super) fn subresources(subresources: &Subresources, root: Option<&Schema>, spot: &Spot, findings: &mut Findings) {
    let Subresources { origin: _, status, scale, extras } = subresources;
    decoding::extras(extras, spot, findings);
    for key in status.iter().flat_map(|status| status.keys()) {
        decoding::unknown(key, &[], spot.key("status").key(key), findings);
    }
    if let Some(scale) = scale {
        check_scale(scale, root, &spot.key("scale").at(&scale.origin), findings);
    }
}

fn check_scale(scale: &Scale, root: Option<&Schema>, spot: &Spot, findings: &mut Findings) {
    let Scale { origin: _, spec_replicas_path, status_replicas_path, label_selector_path, extras } = scale;
    decoding::extras(extras, spot, findings);
    let paths: [(_, _, &[&str]); 3] = [
        ("specReplicasPath", Some(spec_replicas_path), &[".spec."]),
        ("statusReplicasPath", Some(status_replicas_path), &[".status."]),
        ("labelSelectorPath", label_selector_path.as_ref(), &[".spec.", ".status."]),
    ];
    for (key, path, starts) in paths {
        let Some(path) = path.filter(|_| !decoding::is_mistyped(extras, key)) else { continue };
        if starts.iter().any(|start| path.starts_with(start)) {
            warn_if_dangling(path, root, spot.key(key), findings);
        } else {
            let found = if path.is_empty() { "is missing".to_owned() } else { format!("is {}", code(path)) };
            let message = format!("`{key}` {found}; it must start with `{}`", starts.join("` or `"));
            findings.report(Rule::Scale, spot.key(key), message);
        }
    }
}

fn warn_if_dangling(path: &str, root: Option<&Schema>, spot: Spot, findings: &mut Findings) {
    if let Some(miss) = root.and_then(|root| json_path::follow(path, root).err()) {
        let message = format!("the path {} matches no field: {}", code(path), miss.cause);
        findings.report(Rule::DanglingPath, spot, message).help_if_any(miss.remedy);
    }
}

pub(super) fn selectable_fields(fields: &[SelectableField], root: &Schema, spot: &Spot, findings: &mut Findings) {
    let mut seen = HashSet::new();
    for (index, SelectableField { origin, json_path, extras }) in fields.iter().enumerate() {
        let spot = spot.entry(index).at(origin);
        decoding::extras(extras, &spot, findings);
        let is_scalar = |node: &Schema| matches!(node.ty, Some(Type::String | Type::Integer | Type::Boolean));
        let (cause, remedy) = match json_path::resolve(json_path, root) {
            _ if Notation::Dotted.path(json_path).is_some_and(|path| path.names().next() == Some("metadata")) => {
                ("it is in `metadata`".to_owned(), Some("the name and namespace are selectable anyway".to_owned()))
            }
            Err(miss) => (miss.cause, miss.remedy),
            Ok(node) if !node.is_some_and(is_scalar) => ("it is no string, integer or boolean".to_owned(), None),
            Ok(_) if !seen.insert(json_path) => ("it is listed already".to_owned(), None),
            Ok(_) => continue,
        };
        let message = format!("{} cannot be selectable: {cause}", code(json_path));
        findings.report(Rule::SelectableField, spot.key("jsonPath"), message).help_if_any(remedy);
    }
    if seen.len() > MOST_SELECTABLE {
        let message = format!("{} fields are selectable, and the most is {MOST_SELECTABLE}", seen.len());
        findings.report(Rule::SelectableField, spot.clone(), message);
    }
}
