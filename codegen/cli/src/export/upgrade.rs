//! Turns a v1beta1 CRD, which the model holds in v1's layout already, into one that v1 accepts.

use crdsmith_model::prose::{code, list};
use crdsmith_model::v1beta1::Remarks;
use crdsmith_model::{Additional, Definition, Diagnostic, Origin, Path, Schema, Step, Type, Version};
use serde_json::{Map, Value};

use super::structural;

const APPROVAL: &str = "api-approved.kubernetes.io";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SET_BY_A_SERVER: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];

/// What becomes of the fields that a schema does not declare, in a CRD that stored them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnknownFields {
    Keep,
    /// Except in nodes with no type or no properties, where nothing would be left.
    Prune,
}

/// The CRD as v1, and each repair that it took. A valid v1 CRD needs none.
pub(crate) fn to_v1(mut definition: Definition, unknown: UnknownFields) -> (Definition, Vec<Diagnostic>) {
    let mut remarks = Remarks::about(&definition);
    let was_legacy = std::mem::take(&mut definition.legacy);
    let stored_unknown = std::mem::take(&mut definition.spec.preserve_unknown_fields);
    forget_the_server(&mut definition);
    if was_legacy {
        fill_in_names(&mut definition, &mut remarks);
        mark_unapproved(&mut definition, &mut remarks);
    }
    let mut opened = false;
    for version in &mut definition.spec.versions {
        remarks.enter(&version.name);
        let mut root = take_root(version, &mut remarks);
        let declared_fields = !root.properties.is_empty();
        if root.ty.is_none() && declared_fields {
            // Every resource is an object, so an untyped root says no less than a typed one.
            root.ty = Some(Type::Object);
            remarks.on_node(&root.origin, &Path::default(), "added `type: object`");
        }
        structural::repair_root(&mut root, stored_unknown, &mut remarks);
        if stored_unknown && unknown == UnknownFields::Keep {
            opened |= keep_unknown_fields(&mut root, true);
        }
        if was_legacy {
            declare_root_fields(&mut root, version, &mut remarks);
        }
        version.set_root(root);
    }
    if opened {
        let text = "added `x-kubernetes-preserve-unknown-fields` to every object, since unknown fields were stored";
        remarks.on_crd(&definition.spec.origin, text);
    } else if stored_unknown && unknown == UnknownFields::Prune {
        remarks.on_crd(&definition.spec.origin, "unknown fields were stored, and are now pruned from typed objects");
    }
    (definition, remarks.finish())
}

/// A CRD that was read from a cluster is converted to be applied to another.
fn forget_the_server(definition: &mut Definition) {
    definition.status = None;
    definition.metadata.retain(|key, _| !SET_BY_A_SERVER.contains(&key.as_str()));
    if let Some(Value::Object(annotations)) = definition.metadata.get_mut("annotations") {
        annotations.remove(LAST_APPLIED);
    }
}

fn fill_in_names(definition: &mut Definition, remarks: &mut Remarks) {
    let names = &mut definition.spec.names;
    let (singular, list_kind) = (names.singular_or_default(), names.list_kind_or_default());
    let slots = [("singular", &mut names.singular, singular), ("listKind", &mut names.list_kind, list_kind)];
    for (key, slot, name) in slots.into_iter().filter(|(_, slot, _)| slot.is_none()) {
        remarks.on_crd(&names.origin, format!("filled in {}", code(&format!("{key}: {name}"))));
        *slot = Some(name);
    }
}

/// Only v1 demands the annotation of the groups that the Kubernetes project reserves.
fn mark_unapproved(definition: &mut Definition, remarks: &mut Remarks) {
    let group = format!(".{}", definition.spec.group);
    if !group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io") {
        return;
    }
    let annotations = definition.metadata.entry("annotations").or_insert(Value::Null);
    if annotations.is_null() {
        *annotations = Map::new().into();
    }
    if let Value::Object(annotations) = annotations
        && !annotations.contains_key(APPROVAL)
    {
        annotations.insert(APPROVAL.to_owned(), "unapproved, converted from v1beta1".into());
        let text = format!("added the annotation `{APPROVAL}: unapproved`, which v1 demands of this group");
        remarks.on_crd(&definition.origin, text);
    }
}

fn take_root(version: &mut Version, remarks: &mut Remarks) -> Schema {
    version.root_mut().map(std::mem::take).unwrap_or_else(|| {
        remarks.on_node(&version.origin, &Path::default(), "added a schema that accepts and stores any field");
        open_object(&version.origin)
    })
}

/// The keyword does not reach into declared fields, so every object needs its own. Tells whether any did.
fn keep_unknown_fields(node: &mut Schema, is_root: bool) -> bool {
    let opens = node.ty == Some(Type::Object) && node.additional_properties.is_none() && !node.preserve_unknown_fields;
    node.preserve_unknown_fields |= opens;
    // The server prunes the metadata of a resource by its own rules.
    let is_resource = is_root || node.embedded_resource;
    let fields = node.properties.iter_mut().filter(|(name, _)| !is_resource || *name != "metadata");
    let values = match &mut node.additional_properties {
        Some(Additional::Schema(values)) => Some(values),
        Some(Additional::Allowed(_)) | None => None,
    };
    let children = fields.map(|(_, field)| field).chain(&mut node.items).chain(values);
    children.fold(opens, |opened, child| keep_unknown_fields(child, false) | opened)
}

fn declare_root_fields(root: &mut Schema, version: &Version, remarks: &mut Remarks) {
    let mut added = Vec::new();
    for (name, ty) in [("apiVersion", Type::String), ("kind", Type::String), ("metadata", Type::Object)] {
        if !root.properties.contains_key(name) {
            let field = Schema { origin: root.origin.clone(), ..Schema::of_type(ty) };
            root.properties.insert(name.to_owned(), Box::new(field));
            added.push(code(name));
        }
    }
    if !added.is_empty() {
        remarks.on_node(&root.origin, &Path::default(), format!("declared {}", list(added)));
    }
    if version.has_status_subresource() && !root.properties.contains_key("status") {
        root.properties.insert("status".to_owned(), Box::new(open_object(&root.origin)));
        let path = Path::default().join(Step::field("status"));
        remarks.on_node(
            &root.origin,
            &path,
            "declared as an object that stores any field, since the subresource is on",
        );
    }
}

fn open_object(origin: &Origin) -> Schema {
    Schema { origin: origin.clone(), preserve_unknown_fields: true, ..Schema::of_type(Type::Object) }
}
