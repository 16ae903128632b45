//! List types, map types and list keys, which tell server-side apply how to merge.

use std::collections::HashSet;

use crdsmith_model::prose::code;
use crdsmith_model::{ListType, MapType, Type};

use super::site::{Edge, Site};
use super::structure::has_unreadable_type;
use crate::check::findings::Findings;
use crate::check::{Rule, decoding};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) fn check(site: &Site, findings: &mut Findings) {
    let node = site.node;
    for (keyword, is_set, ty) in
        [(MAP_TYPE, node.map_type.is_some(), Type::Object), (LIST_TYPE, node.list_type.is_some(), Type::Array)]
    {
        if is_set && node.ty != Some(ty) && !has_unreadable_type(site) {
            findings.report(Rule::ListType, site.key(keyword), format!("`{keyword}` needs `type: {}`", ty.as_str()));
        }
    }
    let is_keyed = node.list_type == Some(ListType::Map);
    if is_keyed && node.list_map_keys.is_empty() && !decoding::is_mistyped(&node.extras, KEYS) {
        findings
            .report(Rule::ListType, site.key(KEYS), "a list of type `map` has no keys")
            .help(format!("name the fields that identify an item in `{KEYS}`"));
    } else if !is_keyed && !node.list_map_keys.is_empty() && !decoding::is_mistyped(&node.extras, LIST_TYPE) {
        findings.report(Rule::ListType, site.key(LIST_TYPE), format!("`{KEYS}` needs `{LIST_TYPE}: map`"));
    }

    let (Some(list_type @ (ListType::Set | ListType::Map)), Some(items)) = (node.list_type, &node.items) else {
        return;
    };
    let items = site.child(Edge::Items, items);
    if items.node.nullable {
        let message = format!("the items of a list of type `{}` cannot be nullable", list_type.as_str());
        findings.report(Rule::ListType, items.key("nullable"), message);
    }
    if !is_keyed {
        set_items(&items, findings);
    } else if items.node.ty == Some(Type::Object) {
        keys(site, &items, findings);
    } else {
        findings
            .report(Rule::ListType, items.key("type"), "the items of a list of type `map` must be objects")
            .help("a list of distinct scalars has the type `set`");
    }
}

fn set_items(items: &Site, findings: &mut Findings) {
    let node = items.node;
    let keyword = match node.ty {
        Some(Type::Array) if node.list_type.unwrap_or_default() != ListType::Atomic => LIST_TYPE,
        Some(Type::Object) if node.map_type.unwrap_or_default() != MapType::Atomic => MAP_TYPE,
        _ => return,
    };
    findings
        .report(Rule::ListType, items.key(keyword), "the items of a set must be scalars or atomic")
        .help(format!("give the items `{keyword}: atomic`, or give the list the type `map` and keys"));
}

fn keys(list: &Site, items: &Site, findings: &mut Findings) {
    let required: HashSet<_> = items.node.required.iter().collect();
    let mut seen = HashSet::new();
    for name in &list.node.list_map_keys {
        let key = || format!("the list key {}", code(name));
        if !seen.insert(name) {
            findings.report(Rule::ListType, list.key(KEYS), format!("{} is listed twice", key()));
            continue;
        }
        let Some(node) = items.node.property(name) else {
            findings
                .report(Rule::ListType, list.key(KEYS), format!("{} is no field of the items", key()))
                .help_if_any(decoding::did_you_mean(name, items.node.properties.keys().map(String::as_str)));
            continue;
        };
        let faults = [
            ("type", "must be a scalar", matches!(node.ty, Some(Type::Array | Type::Object))),
            ("default", "must be required or have a default", node.default.is_none() && !required.contains(name)),
            ("nullable", "cannot be nullable", node.nullable),
        ];
        for (keyword, demand, _) in faults.into_iter().filter(|&(_, _, is_broken)| is_broken) {
            let spot = items.child(Edge::Field(name), node).key(keyword);
            findings.report(Rule::ListType, spot, format!("{} {demand}", key()));
        }
    }
}
