//! Reads a Helm template whose actions cannot affect any `spec`.

use std::sync::Arc;

use crdsmith_model::{Error, Node, Origin, Result, yaml};

/// Stands for an action that only closes a block or is a comment. Neither mark is allowed in YAML.
const SILENT: char = '\u{1}';
/// Stands for any other action.
const ACTIVE: char = '\u{2}';
const PLACEHOLDER: &str = "templated";

pub(super) fn is_template(text: &str) -> bool {
    // Descriptions may speak of `{{ templates }}` in a file that is broken for another reason.
    text.lines().any(|line| {
        let starts_value =
            line.split_once(": ").is_some_and(|(_, value)| value.trim_start_matches('"').starts_with("{{"));
        starts_value || line.trim_start_matches([' ', '-']).starts_with("{{")
    })
}

pub(super) fn read(text: &str, file: &Arc<str>) -> Result<Vec<Node>> {
    let render_first = |cause: &str, line: u32| {
        let remedy = "run `helm template --include-crds CHART` and pass its output";
        Error::new(cause).at(&Origin::in_file(file.clone(), line)).remedy(remedy)
    };
    let masked = mask(text);
    if let Some(line) = first_action_in_spec(&masked) {
        return Err(render_first("this Helm template has an action inside `spec`", line));
    }
    let plain: String = masked.lines().flat_map(|line| [without_actions(line), "\n".to_owned()]).collect();
    let mut roots = yaml::parse(&plain, file, &mut Vec::new()).map_err(|error| {
        let line = error.faults().first().and_then(|fault| fault.origin.line());
        render_first("this Helm template is not YAML without its actions", line.unwrap_or(0))
    })?;
    roots.iter_mut().for_each(restore_crd_name);
    Ok(roots)
}

/// Replaces each action by one mark, and keeps its line breaks.
fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, (action, after))) =
        rest.split_once("{{").and_then(|(before, after)| Some((before, after.split_once("}}")?)))
    {
        let words = action.trim_matches(|c: char| c == '-' || c.is_whitespace());
        masked.push_str(before);
        masked.push(if words == "end" || words.starts_with("/*") { SILENT } else { ACTIVE });
        masked.extend(action.matches('\n'));
        rest = after;
    }
    masked + rest
}

fn first_action_in_spec(masked: &str) -> Option<u32> {
    let mut in_spec = false;
    // An `end` after the last line of a `spec` closes something around it, and so may a new `if`.
    let (mut trailing, mut is_closed) = (None, false);
    for (line, number) in masked.lines().zip(1..) {
        let content = line.trim_matches([' ', '\t', SILENT, ACTIVE]);
        let has_action = line.contains([SILENT, ACTIVE]);
        if content.is_empty() || content.starts_with('#') {
            if in_spec && line.contains(ACTIVE) && !is_closed {
                return Some(number);
            }
            is_closed |= line.starts_with(SILENT);
            trailing = trailing.or(has_action.then_some(number));
            continue;
        }
        if !line.starts_with([' ', '\t', SILENT, ACTIVE]) {
            in_spec = line.starts_with("spec:");
            trailing = None;
        }
        if in_spec && (has_action || trailing.is_some()) {
            return trailing.or(Some(number));
        }
        (trailing, is_closed) = (None, false);
    }
    None
}

fn without_actions(line: &str) -> String {
    let line = line.replace(SILENT, "");
    let rest = line.trim_end_matches([' ', ACTIVE]);
    let holds_map = ["labels:", "annotations:"].contains(&rest.trim_start());
    if rest.trim().is_empty() || holds_map { rest.to_owned() } else { line.replace(ACTIVE, PLACEHOLDER) }
}

/// A CRD's name follows from its `spec`, whatever the template makes of it.
fn restore_crd_name(root: &mut Node) {
    let name = root.get("spec").and_then(|spec| {
        Some(format!("{}.{}", spec.get("names")?.get("plural")?.as_str()?, spec.get("group")?.as_str()?))
    });
    if let Some(name) = name
        && let Some(slot) = root.get_mut("metadata").and_then(|metadata| metadata.get_mut("name"))
        && slot.as_str().is_some_and(|written| written.contains(PLACEHOLDER))
    {
        *slot = Node::from_value(name.into(), slot.line);
    }
}
