//! The lints that go by a field's name and shape.

use crdsmith_model::prose::code;
use crdsmith_model::{ListType, Schema, Type};
use heck::AsLowerCamelCase;

use super::{Linter, Rule};
use crate::check::{Edge, Site};

pub(super) fn lint(site: &Site, has_status_subresource: bool, linter: &mut Linter) {
    unbounded(site, linter);
    let (Edge::Field(name), Some(holder), node) = (site.edge, site.parent, site.node) else { return };
    match name {
        "spec" if holder.is_root() && may_be_left_out(node, holder.node) => {
            let message = "`spec` has required fields but is optional, so an object without them passes".to_owned();
            let yaml = "add `required: [spec]` to the root";
            linter.report(Rule::OptionalSpec, site, message, "`#[crd(required)]` on `spec`", yaml);
        }
        "status" if holder.is_root() && !has_status_subresource => {
            let message =
                "`status` has no subresource, so users can overwrite it, and writing it raises the generation";
            let yaml = "add `subresources: {status: {}}` to the version";
            linter.report(
                Rule::StatusWithoutSubresource,
                site,
                message.to_owned(),
                "`#[crd(status_subresource)]`",
                yaml,
            );
        }
        "metadata" if stores_nothing(node) => {
            let message = "this `metadata` has no fields, so the server drops its labels and annotations".to_owned();
            let marker = "use a struct with the fields, or `#[crd(preserve_unknown_fields)]`";
            linter.report(Rule::EmptyMetadata, site, message, marker, "declare them in its `properties`");
        }
        _ => {}
    }
    list(name, site, linter);
    case(name, site, linter);
}

fn may_be_left_out(spec: &Schema, root: &Schema) -> bool {
    let is_demanded = root.requires("spec")
        || root.branches().any(|branch| branch.requires("spec"))
        || root.rules.iter().any(|rule| rule.rule.contains("has(self.spec)"));
    let has_no_default = |name: &String| spec.property(name).is_none_or(|field| field.default.is_none());
    !is_demanded && spec.default.is_none() && spec.required.iter().any(has_no_default)
}

fn stores_nothing(node: &Schema) -> bool {
    node.ty == Some(Type::Object)
        && node.properties.is_empty()
        && node.additional_properties.is_none()
        && !node.preserve_unknown_fields
}

fn list(name: &str, site: &Site, linter: &mut Linter) {
    let (node, Some(items)) = (site.node, site.node.items.as_deref()) else { return };
    let is_conditions = name == "conditions" && ["type", "status"].iter().all(|name| items.property(name).is_some());
    let (rule, key, message) = if is_conditions && node.list_type != Some(ListType::Map) && site.path().is_in_status() {
        let effect = "a type can occur twice, and controllers overwrite each other's";
        (Rule::ConditionsList, "type", format!("`conditions` is no map by `type`, so {effect}"))
    } else if node.list_type.is_none() && is_named(items) && !site.path().is_in_status() {
        let effect = "a name can occur twice, and an apply replaces the whole list";
        (Rule::NamedList, "name", format!("{} has named items but no list type, so {effect}", code(name)))
    } else {
        return;
    };
    let marker = format!("`#[crd(list_type = \"map\", list_map_keys = [\"{key}\"])]`");
    let yaml = format!("`x-kubernetes-list-type: map` and `x-kubernetes-list-map-keys: [{key}]`");
    let is_set = items.requires(key) || items.property(key).is_some_and(|key| key.default.is_some());
    let first = if is_set { String::new() } else { format!("make `{key}` required, and add ") };
    linter.report(rule, site, message, &format!("{first}{marker}"), &format!("{first}{yaml}"));
}

/// A name that is only part of a reference, or of a mount, may well occur twice.
fn is_named(items: &Schema) -> bool {
    let others = ["kind", "group", "namespace", "mountPath", "devicePath"];
    let can_be_key = items.property("name").is_some_and(|name| name.ty == Some(Type::String) && !name.nullable);
    items.requires("name") && can_be_key && !items.nullable && others.iter().all(|name| items.property(name).is_none())
}

fn case(name: &str, site: &Site, linter: &mut Linter) {
    // Any other name, such as `-Xmx` or `example.com/key`, is spelt as something outside Kubernetes demands.
    let is_words = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if !is_words || !name.contains(['_', '-']) && name.starts_with(|first: char| first.is_ascii_lowercase()) {
        return;
    }
    // Beside its successor, it is kept for those who still use it.
    let better = AsLowerCamelCase(name).to_string();
    if site.parent.is_some_and(|holder| holder.node.property(&better).is_none()) {
        let message = format!("the name {} is not camelCase, and a released field cannot be renamed", code(name));
        let yaml = format!("call it `{better}`");
        linter.report(Rule::FieldCase, site, message, "`#[serde(rename_all = \"camelCase\")]`", &yaml);
    }
}

fn unbounded(site: &Site, linter: &mut Linter) {
    let node = site.node;
    let has_own_length = matches!(node.format.as_deref(), Some("date" | "date-time" | "uuid" | "ipv4" | "ipv6"));
    let (rule, keyword, marker) = match node.ty {
        Some(Type::String) if node.max_length.is_none() && node.allowed.is_empty() && !has_own_length => {
            (Rule::UnboundedString, "maxLength", "`#[crd(max_length = …)]`")
        }
        Some(Type::Array) if node.max_items.is_none() => (Rule::UnboundedList, "maxItems", "`#[crd(max_items = …)]`"),
        _ => return,
    };
    if (linter.is_on)(rule) {
        let message = format!("there is no `{keyword}`, and one that is added later refuses stored objects");
        linter.report(rule, site, message, marker, &format!("`{keyword}`"));
    }
}
