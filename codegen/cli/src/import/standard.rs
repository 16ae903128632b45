//! The structs of k8s-openapi that CRDs embed, and whose fields are the same in every Kubernetes release that it has.

use crdsmith_model::{Additional, Schema, Type};

use super::scalars::{formatted, quantity};
use super::syntax::{Ty, Use};

pub(super) struct Standard {
    pub ty: Ty,
    /// The schema that the type gives. An empty description stands for one that changes with k8s-openapi.
    pub schema: Schema,
}

pub(super) fn all() -> Vec<Standard> {
    let (text, flag) = (Schema::of_type(Type::String), Schema::of_type(Type::Boolean));
    let (long, time) = (formatted(Type::Integer, "int64"), formatted(Type::String, "date-time"));
    let requirement = object(&[(&["key!", "operator!"], &text), (&["values"], &list(&text))]);
    let claim = object(&[(&["name!", "request"], &text)]);
    let meta = |name, fields: &[(&[&str], &Schema)]| Standard {
        ty: Ty::Foreign(name, &[Use::MetaV1]),
        schema: object(fields),
    };
    let core = |name, fields: &[(&[&str], &Schema)]| Standard {
        ty: Ty::Foreign(name, &[Use::CoreV1]),
        schema: object(fields),
    };
    vec![
        meta(
            "meta_v1::Condition",
            &[
                (&["message!", "reason!", "status!", "type!"], &text),
                (&["lastTransitionTime!"], &time),
                (&["observedGeneration"], &long),
            ],
        ),
        meta(
            "meta_v1::LabelSelector",
            &[(&["matchExpressions"], &list(&requirement)), (&["matchLabels"], &map(&text))],
        ),
        meta(
            "meta_v1::OwnerReference",
            &[(&["apiVersion!", "kind!", "name!", "uid!"], &text), (&["blockOwnerDeletion", "controller"], &flag)],
        ),
        core("core_v1::HostAlias", &[(&["ip!"], &text), (&["hostnames"], &list(&text))]),
        core(
            "core_v1::ObjectReference",
            &[(&["apiVersion", "fieldPath", "kind", "name", "namespace", "resourceVersion", "uid"], &text)],
        ),
        core(
            "core_v1::ResourceRequirements",
            &[(&["claims"], &list(&claim)), (&["limits", "requests"], &map(&quantity()))],
        ),
        core("core_v1::SELinuxOptions", &[(&["level", "role", "type", "user"], &text)]),
        core(
            "core_v1::Toleration",
            &[(&["effect", "key", "operator", "value"], &text), (&["tolerationSeconds"], &long)],
        ),
    ]
}

impl Standard {
    /// Whether the type holds exactly the values of the node. Markers can add any constraints.
    pub fn fits(&self, node: &Schema) -> bool {
        holds(&self.schema, node)
    }
}

fn holds(standard: &Schema, node: &Schema) -> bool {
    let is_plain = !node.preserve_unknown_fields && !node.embedded_resource;
    let is_alike =
        standard.ty == node.ty && standard.format == node.format && standard.int_or_string == node.int_or_string;
    let mut children = standard.children().zip(node.children());
    is_plain
        && is_alike
        && !matches!(node.additional_properties, Some(Additional::Allowed(_)))
        && standard.pattern.as_ref().is_none_or(|pattern| node.pattern.as_ref() == Some(pattern))
        && standard.children().count() == node.children().count()
        && standard.required.len() == node.required.len()
        && standard.required.iter().all(|name| node.requires(name))
        && children.all(|((step, standard), (other, node))| step == other && !node.nullable && holds(standard, node))
}

/// Takes the names of the fields grouped by their schema. A name that ends in `!` is required.
fn object(fields: &[(&[&str], &Schema)]) -> Schema {
    let described = |schema: &Schema| Schema { description: Some(String::new()), ..schema.clone() };
    let mut object = described(&Schema::of_type(Type::Object));
    for (names, schema) in fields {
        for name in *names {
            object.required.extend(name.strip_suffix('!').map(str::to_owned));
            object.properties.insert(name.trim_end_matches('!').to_owned(), Box::new(described(schema)));
        }
    }
    object
}

fn list(items: &Schema) -> Schema {
    Schema { items: Some(Box::new(items.clone())), ..Schema::of_type(Type::Array) }
}

fn map(values: &Schema) -> Schema {
    Schema {
        additional_properties: Some(Additional::Schema(Box::new(values.clone()))),
        ..Schema::of_type(Type::Object)
    }
}
