//! `fieldPath`: the field below a rule's node that a failure is reported at.

use crdsmith_model::prose::{closest, code, shorten};
use crdsmith_model::{Notation, Path, Schema};

const SYNTAX: &str = "write it as `.field`, `.a.b` or `['odd.name']`; it cannot index a list";

#[derive(Debug)]
pub struct FieldPath {
    pub path: Path,
    /// As the server spells it in errors: `a.b[key]`.
    pub spelling: String,
}

pub(super) fn resolve(text: &str, node: &Schema) -> Result<FieldPath, String> {
    Notation::Rule.parse(text).map_err(|rest| format!("cannot read {}; {SYNTAX}", code(&shorten(rest, 40))))?;
    let (path, mut node, mut spelling) = (Notation::Rule.path(text).unwrap_or_default(), Some(node), String::new());
    for name in path.names() {
        match node {
            Some(map) if map.properties.is_empty() && map.additional_properties.is_some() => {
                spelling += &format!("[{name}]");
                node = map.values();
            }
            _ => {
                node = Some(node.and_then(|node| node.property(name)).ok_or_else(|| no_field(name, node))?);
                spelling += if spelling.is_empty() { "" } else { "." };
                spelling += name;
            }
        }
    }
    Ok(FieldPath { path, spelling })
}

fn no_field(name: &str, parent: Option<&Schema>) -> String {
    let known = parent.into_iter().flat_map(|parent| parent.properties.keys()).map(String::as_str);
    let advice = closest(name, known).map(|likely| format!("; did you mean {}?", code(likely)));
    format!("there is no field {}{}", code(&shorten(name, 80)), advice.unwrap_or_default())
}
