//! The markers of a root type: all that a CRD says beside its schemas.

use crdsmith_model::{
    ClientConfig, Column, Conversion, Definition, Extras, Names, Scale, Scope, Service, Spec, Strategy, Subresources,
    Version, Webhook,
};
use serde_json::{Map, Value};

use super::syntax::Marker;

/// Annotations that would be untrue of a CRD that crdsmith generates.
const STALE: [&str; 2] = ["controller-gen.kubebuilder.io/version", "kubectl.kubernetes.io/last-applied-configuration"];

pub(super) fn markers(definition: &Definition, version: &Version, type_name: &str) -> Vec<Marker> {
    let Spec { origin: _, group, names, scope, versions, conversion, preserve_unknown_fields: _, extras } =
        &definition.spec;
    let mut markers = vec![Marker::set("group", group.as_str()), Marker::set("version", version.name.as_str())];
    markers.extend(name_markers(names, type_name));
    markers.extend((*scope == Some(Scope::Cluster)).then(|| Marker::set("scope", "Cluster")));
    markers.extend((version.storage && versions.len() > 1).then_some(Marker::Word("storage")));
    let mut raw_spec = Map::new();
    // What belongs to the whole CRD is said once.
    if definition.storage_version().or(versions.first()).is_some_and(|main| std::ptr::eq(main, version)) {
        markers
            .extend(list("short_names", &names.short_names).into_iter().chain(list("categories", &names.categories)));
        markers.extend(["labels", "annotations"].into_iter().filter_map(|key| metadata(definition, key)));
        raw_spec = raw(extras);
        raw_spec.extend((!names.extras.0.is_empty()).then(|| ("names".to_owned(), raw(&names.extras).into())));
        if let Some(conversion) = conversion {
            match conversion_marker(conversion) {
                Some(marker) => markers.push(marker),
                None => {
                    drop(raw_spec.insert("conversion".to_owned(), definition.to_json()["spec"]["conversion"].take()))
                }
            }
        }
    }
    markers.extend(version_markers(version));
    markers.extend((!raw_spec.is_empty()).then(|| Marker::set("extend_spec", raw_spec)));
    markers
}

fn name_markers(names: &Names, type_name: &str) -> Vec<Marker> {
    let Names { origin: _, kind, list_kind, plural, singular, short_names: _, categories: _, extras: _ } = names;
    let stated = [
        ("kind", Some(kind).filter(|kind| *kind != type_name)),
        ("plural", Some(plural)),
        ("singular", singular.as_ref().filter(|singular| **singular != kind.to_lowercase())),
        ("list_kind", list_kind.as_ref().filter(|list_kind| **list_kind != format!("{kind}List"))),
    ];
    stated.into_iter().filter_map(|(name, value)| Some(Marker::set(name, value?.as_str()))).collect()
}

fn version_markers(version: &Version) -> Vec<Marker> {
    let Version {
        origin: _,
        name: _,
        served,
        storage: _,
        deprecated,
        deprecation_warning,
        schema: _,
        subresources,
        columns,
        selectable_fields,
        extras,
    } = version;
    let mut markers = Vec::from_iter((!served).then(|| Marker::set("served", false)));
    let mut raw_version = raw(extras);
    raw_version.retain(|key, _| key != "served" && key != "storage");
    match (deprecated, deprecation_warning.as_deref()) {
        (true, Some(warning)) => markers.push(Marker::set("deprecated", warning)),
        (true, None) => markers.push(Marker::Word("deprecated")),
        (false, warning) => raw_version.extend(warning.map(|text| ("deprecationWarning".to_owned(), text.into()))),
    }
    if let Some(Subresources { origin: _, status, scale, extras }) = subresources {
        markers.extend(status.as_ref().map(|_| Marker::Word("status_subresource")));
        markers.extend(scale.as_ref().map(scale_marker));
        if !extras.0.is_empty() || (status.is_none() && scale.is_none()) {
            raw_version.insert("subresources".to_owned(), raw(extras).into());
        }
    }
    let paths: Vec<_> = selectable_fields.iter().map(|field| field.json_path.clone()).collect();
    markers.extend(list("selectable_fields", &paths));
    if columns.iter().all(|column| column.extras.0.is_empty()) {
        markers.extend(columns.iter().map(column_marker));
    } else {
        raw_version.extend(written(version, "additionalPrinterColumns"));
    }
    markers.extend((!raw_version.is_empty()).then(|| Marker::set("extend_version", raw_version)));
    markers
}

/// One key of a version, as the CRD spells it.
fn written(version: &Version, key: &str) -> Option<(String, Value)> {
    let mut alone = Definition::default();
    alone.spec.versions.push(Version { schema: None, ..version.clone() });
    Some((key.to_owned(), alone.to_json()["spec"]["versions"][0].get(key)?.clone()))
}

fn column_marker(column: &Column) -> Marker {
    let Column { origin: _, name, ty, format, description, priority, json_path, extras: _ } = column;
    let texts = [
        ("name", Some(name)),
        ("path", Some(json_path)),
        ("type", Some(ty)),
        ("format", format.as_ref()),
        ("description", description.as_ref()),
    ];
    let mut options = options(texts);
    options.extend(priority.map(|priority| Marker::set("priority", priority)));
    Marker::Call("column", options)
}

fn scale_marker(scale: &Scale) -> Marker {
    let Scale { origin: _, spec_replicas_path, status_replicas_path, label_selector_path, extras: _ } = scale;
    let paths = [
        ("spec_replicas", Some(spec_replicas_path)),
        ("status_replicas", Some(status_replicas_path)),
        ("label_selector", label_selector_path.as_ref()),
    ];
    Marker::Call("scale", options(paths))
}

/// `None` for a conversion that no marker says, such as an empty one.
fn conversion_marker(conversion: &Conversion) -> Option<Marker> {
    let Conversion { origin: _, strategy, webhook, extras: _ } = conversion;
    let Some(Webhook { origin: _, client_config, conversion_review_versions, extras: _ }) = webhook else {
        return (*strategy == Some(Strategy::None)).then(|| Marker::set("conversion", "None"));
    };
    let ClientConfig { origin: _, url, service, ca_bundle, extras: _ } = client_config.as_ref()?;
    let mut arguments =
        Vec::from_iter(service.as_ref().map(|Service { origin: _, namespace, name, path, port, extras: _ }| {
            let mut options = options([("namespace", Some(namespace)), ("name", Some(name)), ("path", path.as_ref())]);
            options.extend(port.map(|port| Marker::set("port", port)));
            Marker::Call("service", options)
        }));
    arguments.extend(options([("url", url.as_ref()), ("ca_bundle", ca_bundle.as_ref())]));
    arguments.push(list("review_versions", conversion_review_versions)?);
    (*strategy == Some(Strategy::Webhook) && url.is_some() != service.is_some())
        .then_some(Marker::Call("conversion_webhook", arguments))
}

fn metadata(definition: &Definition, key: &'static str) -> Option<Marker> {
    let mut entries = definition.metadata.get(key)?.as_object()?.clone();
    entries.retain(|name, _| !STALE.contains(&name.as_str()));
    (!entries.is_empty()).then(|| Marker::set(key, entries))
}

fn options<const N: usize>(texts: [(&'static str, Option<&String>); N]) -> Vec<Marker> {
    texts.into_iter().filter_map(|(name, text)| Some(Marker::set(name, text?.as_str()))).collect()
}

fn list(name: &'static str, items: &[String]) -> Option<Marker> {
    (!items.is_empty()).then(|| Marker::set(name, items))
}

fn raw(extras: &Extras) -> Map<String, Value> {
    extras.0.iter().map(|extra| (extra.key.clone(), extra.value.clone())).collect()
}
