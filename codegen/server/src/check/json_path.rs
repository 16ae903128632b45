//! Follows the JSON paths of columns and selectable fields through a schema.

use crdsmith_model::prose::code;
use crdsmith_model::{Additional, Notation, Schema, Selector, Step, Type};

use super::decoding::did_you_mean;
use super::metadata::OBJECT_META_KEYS;

/// Why a path leads nowhere.
#[derive(Debug)]
pub(super) struct Miss {
    pub cause: String,
    pub remedy: Option<String>,
}

impl Miss {
    fn new(cause: &str) -> Self {
        Self { cause: cause.to_owned(), remedy: None }
    }

    fn no_field<'a>(name: &str, fields: impl IntoIterator<Item = &'a str>) -> Self {
        Self { cause: format!("there is no {}", code(name)), remedy: did_you_mean(name, fields) }
    }

    fn not_in(node: &Schema, name: &str) -> Self {
        Self::no_field(name, node.properties.keys().map(String::as_str))
    }
}

/// The node that a path of plain field names leads to. A value of a map of anything has none.
pub(super) fn resolve<'a>(path: &str, root: &'a Schema) -> Result<Option<&'a Schema>, Miss> {
    let is_plain = |name: &str| !name.is_empty() && !name.contains(['[', ']']);
    let path = Notation::Dotted.path(path).filter(|path| !path.steps().is_empty() && path.names().all(is_plain));
    let path = path.ok_or_else(|| Miss::new("the path must be field names, each after a dot"))?;
    path.names().try_fold(Some(root), |node, name| match node {
        Some(map) if map.properties.is_empty() && map.additional_properties.is_some() => Ok(map.values()),
        Some(object) => object.property(name).map(Some).ok_or_else(|| Miss::not_in(object, name)),
        None => Err(Miss::no_field(name, [])),
    })
}

/// Fails if a JSONPath cannot match any resource of this schema.
pub(super) fn follow(path: &str, root: &Schema) -> Result<(), Miss> {
    let mut selectors = Notation::Column.parse(path).map_err(|_| Miss::new("a `[` is not closed"))?.into_iter();
    let mut node = root;
    while let Some(selector) = selectors.next() {
        let is_resource = std::ptr::eq(node, root) || node.embedded_resource;
        let is_open = node.preserve_unknown_fields || node.additional_properties == Some(Additional::Allowed(true));
        let Selector::Step(step) = selector else { return Ok(()) };
        node = match step {
            Step::Values => return Ok(()),
            Step::Field(name) if is_resource && &*name == "metadata" => return follow_metadata(selectors.next()),
            Step::Field(name) if is_resource && matches!(&*name, "kind" | "apiVersion") => return Ok(()),
            Step::Field(name) => match node.entry(&name) {
                Some(field) => field,
                None if node.ty == Some(Type::Array) => {
                    let remedy = Some("pick its items with `[*]`, an index or a filter".to_owned());
                    return Err(Miss { cause: format!("what comes before {} is a list", code(&name)), remedy });
                }
                None if is_open => return Ok(()),
                None => return Err(Miss::not_in(node, &name)),
            },
            Step::Items => match &node.items {
                Some(items) => items,
                None if node.ty.is_none() => return Ok(()),
                None => return Err(Miss::new("it takes items of something that is no list")),
            },
        };
    }
    Ok(())
}

fn follow_metadata(selector: Option<Selector>) -> Result<(), Miss> {
    match selector {
        Some(Selector::Step(Step::Field(name))) if !OBJECT_META_KEYS.contains(&&*name) => {
            Err(Miss::no_field(&name, OBJECT_META_KEYS))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use crdsmith_model::Origin;
    use serde_json::json;

    use super::*;

    fn cause(path: &str) -> Option<String> {
        let conditions = json!({"type": "array", "items": {"type": "object", "properties": {"type": {}, "a.b": {}}}});
        let fields = json!({
            "conditions": conditions,
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
            "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
        });
        let root = json!({"type": "object", "properties": {"status": {"type": "object", "properties": fields}}});
        follow(path, &Schema::from_json(root, &Origin::Unknown).unwrap()).err().map(|miss| miss.cause)
    }

    #[test]
    fn paths_that_can_match() {
        for path in [
            ".metadata.creationTimestamp",
            r".metadata.labels.example\.com/tier",
            r#".status.conditions[?(@.type=="Ready")].type"#,
            r".status.conditions[-1:].a\.b",
            ".status['labels'].any",
            ".status.free.any[0].thing",
            ".status..type",
            ".kind",
        ] {
            assert_eq!(cause(path), None, "{path}");
        }
    }

    #[test]
    fn paths_that_cannot() {
        assert_eq!(cause(".spec.replicas").unwrap(), "there is no `spec`");
        assert_eq!(cause(".metadata.created").unwrap(), "there is no `created`");
        assert_eq!(cause(".status.conditions[*].typo").unwrap(), "there is no `typo`");
        assert_eq!(cause(".status.conditions.type").unwrap(), "what comes before `type` is a list");
        assert_eq!(cause(".status.labels[0]").unwrap(), "it takes items of something that is no list");
        assert_eq!(cause(".status.conditions[0").unwrap(), "a `[` is not closed");
    }
}
