//! The repairs that make a schema structural, as v1 demands.

use crdsmith_model::prose::code;
use crdsmith_model::v1beta1::Remarks;
use crdsmith_model::{Additional, ExtraKind, ListType, Path, Schema, Step, Type};
use serde_json::Value;

use super::branches;

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// `stored_unknown` is whether the CRD as a whole had pruning turned off.
pub(super) fn repair_root(root: &mut Schema, stored_unknown: bool, remarks: &mut Remarks) {
    let mut repairs = Repairs { stored_unknown, remarks };
    let path = Path::default();
    if root.additional_properties.take().is_some_and(|additional| additional != Additional::Allowed(false)) {
        root.preserve_unknown_fields = true;
        repairs.report(
            root,
            &path,
            format!("replaced `additionalProperties`, which a root may not have, with `{PRESERVE}`"),
        );
    }
    repairs.force_type(root, Type::Object, &path);
    repairs.node(root, &path, Role::Root);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Root,
    /// The `metadata` of a resource, whose fields the server knows and keeps.
    Metadata,
    Other,
}

struct Repairs<'a> {
    stored_unknown: bool,
    remarks: &'a mut Remarks,
}

impl Repairs<'_> {
    fn node(&mut self, node: &mut Schema, path: &Path, role: Role) {
        self.drop_foreign_keywords(node, path);
        branches::hoist(node, path, self.remarks);
        self.give_type(node, path);
        branches::strip(node, path, self.remarks);
        self.complete_list(node, path);
        self.settle_additional_properties(node, path);
        if role != Role::Metadata {
            self.open_if_bare(node, path);
        }
        let is_resource = role == Role::Root || node.embedded_resource;
        if is_resource {
            self.type_resource_fields(node, path, role);
        }
        for (name, field) in &mut node.properties {
            let role = if is_resource && name == "metadata" { Role::Metadata } else { Role::Other };
            self.node(field, &path.join(Step::field(name)), role);
        }
        if let Some(items) = &mut node.items {
            self.node(items, &path.join(Step::Items), Role::Other);
        }
        if let Some(Additional::Schema(values)) = &mut node.additional_properties {
            self.node(values, &path.join(Step::Values), Role::Other);
        }
    }

    fn drop_foreign_keywords(&mut self, node: &mut Schema, path: &Path) {
        node.extras.0.retain(|extra| {
            let why = match extra.kind {
                ExtraKind::Idle if extra.key == PRESERVE => "which may only be true".to_owned(),
                ExtraKind::Idle => return true,
                ExtraKind::Unknown { known: _ } => "which the server does not know".to_owned(),
                ExtraKind::Unsupported => "which a CRD may not use".to_owned(),
                ExtraKind::Mistyped { expected } => format!("which must be {expected}"),
            };
            self.remarks.on_node(&extra.origin, path, format!("removed {}, {why}", code(&extra.key)));
            false
        });
    }

    fn give_type(&mut self, node: &mut Schema, path: &Path) {
        if node.int_or_string && std::mem::take(&mut node.preserve_unknown_fields) {
            self.report(node, path, format!("removed `{PRESERVE}`, which an int-or-string may not have"));
        }
        if node.embedded_resource {
            self.force_type(node, Type::Object, path);
        }
        if node.ty.is_some() || node.int_or_string || node.preserve_unknown_fields {
            return;
        }
        node.ty = evident_type(node);
        node.preserve_unknown_fields = match node.ty {
            None => true,
            Some(Type::Object) => self.stored_unknown && node.additional_properties.is_none(),
            Some(_) => false,
        };
        let text = match (node.ty, node.preserve_unknown_fields) {
            (None, _) => format!("has no type: added `{PRESERVE}`, so that any value is stored"),
            (Some(ty), true) => format!("added `type: {}` and `{PRESERVE}`", ty.as_str()),
            (Some(ty), false) => format!("added `type: {}`", ty.as_str()),
        };
        self.report(node, path, text);
    }

    fn force_type(&mut self, node: &mut Schema, ty: Type, path: &Path) {
        match node.ty.replace(ty) {
            None => self.report(node, path, format!("added `type: {}`", ty.as_str())),
            Some(old) if old != ty => {
                self.report(node, path, format!("changed `type: {}` to `{}`", old.as_str(), ty.as_str()));
            }
            Some(_) => {}
        }
    }

    fn complete_list(&mut self, node: &mut Schema, path: &Path) {
        if node.ty == Some(Type::Array) && node.items.is_none() {
            let any = Schema { origin: node.origin.clone(), preserve_unknown_fields: true, ..Schema::default() };
            node.items = Some(Box::new(any));
            self.report(node, path, "added `items` that accept and store any value");
        }
        if std::mem::take(&mut node.unique_items) {
            let item_type = node.items.as_ref().filter(|items| !items.nullable).and_then(|items| items.ty);
            let item_type = item_type.filter(|_| node.ty == Some(Type::Array));
            if node.list_type.is_none() && item_type.is_some_and(|ty| !matches!(ty, Type::Object | Type::Array)) {
                node.list_type = Some(ListType::Set);
                self.report(node, path, "replaced `uniqueItems` with `x-kubernetes-list-type: set`");
            } else {
                self.report(node, path, "removed `uniqueItems`, which a CRD may not use");
            }
        }
    }

    fn settle_additional_properties(&mut self, node: &mut Schema, path: &Path) {
        let is_struct = !node.properties.is_empty() || node.embedded_resource;
        let keeps_others = match &node.additional_properties {
            // The server would keep the other fields, and empty every object within them.
            Some(Additional::Allowed(true)) if self.stored_unknown || node.embedded_resource => true,
            Some(Additional::Schema(_)) if is_struct => true,
            Some(Additional::Allowed(false)) if is_struct => false,
            Some(_) | None => return,
        };
        node.additional_properties = None;
        node.preserve_unknown_fields |= keeps_others;
        if keeps_others {
            self.report(node, path, format!("replaced `additionalProperties` with `{PRESERVE}`"));
        } else {
            self.report(node, path, "removed `additionalProperties: false`, which may not stand beside `properties`");
        }
    }

    fn open_if_bare(&mut self, node: &mut Schema, path: &Path) {
        let is_bare =
            node.ty == Some(Type::Object) && node.properties.is_empty() && node.additional_properties.is_none();
        if is_bare && !node.preserve_unknown_fields && (self.stored_unknown || node.embedded_resource) {
            node.preserve_unknown_fields = true;
            self.report(node, path, format!("has no properties: added `{PRESERVE}`, so that its fields are stored"));
        }
    }

    fn type_resource_fields(&mut self, resource: &mut Schema, path: &Path, role: Role) {
        for (name, ty) in [("apiVersion", Type::String), ("kind", Type::String), ("metadata", Type::Object)] {
            let Some(field) = resource.properties.get_mut(name) else { continue };
            let path = path.join(Step::field(name));
            self.force_type(field, ty, &path);
            if role == Role::Root && name == "metadata" {
                self.trim_root_metadata(field, &path);
            }
        }
    }

    fn trim_root_metadata(&mut self, metadata: &mut Schema, path: &Path) {
        let mut trimmed = Schema { origin: metadata.origin.clone(), ..Schema::of_type(Type::Object) };
        let names = ["name", "generateName"].into_iter();
        trimmed.properties = names
            .filter_map(|name| metadata.properties.get_key_value(name))
            .map(|(name, field)| (name.clone(), field.clone()))
            .collect();
        trimmed.extras.0 = metadata.extras.0.iter().filter(|extra| extra.kind == ExtraKind::Idle).cloned().collect();
        if trimmed != *metadata {
            *metadata = trimmed;
            self.report(
                metadata,
                path,
                "removed all but `name` and `generateName`, the only parts that v1 may describe",
            );
        }
    }

    fn report(&mut self, node: &Schema, path: &Path, text: impl Into<String>) {
        self.remarks.on_node(&node.origin, path, text);
    }
}

/// The type that the other keywords of a node were plainly written for.
fn evident_type(node: &Schema) -> Option<Type> {
    let is_object = !node.properties.is_empty() || node.additional_properties.is_some();
    match (is_object, node.items.is_some()) {
        (true, false) => Some(Type::Object),
        (false, true) => Some(Type::Array),
        (false, false) if !node.allowed.is_empty() && node.allowed.iter().all(Value::is_string) => Some(Type::String),
        (true, true) | (false, false) => None,
    }
}
