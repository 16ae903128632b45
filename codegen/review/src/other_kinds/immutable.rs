//! Finds the changes that a server refuses in an object that exists.

use std::collections::BTreeMap;

use crdsmith_model::Node;
use crdsmith_model::prose::{code, list, short_list};

use super::pair::Pair;
use super::tree::{Detail, Difference};

/// A deployer deletes and creates an object that has one of these.
const RECREATING: [&str; 3] = ["helm.sh/hook", "argocd.argoproj.io/hook", "kustomize.toolkit.fluxcd.io/force"];

/// One warning for each set of fields.
pub fn immutable_changes(pairs: &[Pair]) -> Vec<String> {
    let mut objects = BTreeMap::<_, Vec<_>>::new();
    for pair in pairs {
        let Some((old, new)) = pair.old.as_ref().zip(pair.new.as_ref()) else { continue };
        let annotations = new.get("metadata").and_then(|metadata| metadata.get("annotations"));
        let fields = fields(pair, old, new);
        if fields.is_empty() || annotations.is_some_and(|it| RECREATING.iter().any(|key| it.get(key).is_some())) {
            continue;
        }
        let differences = pair.differences();
        let changed = fields.iter().filter(|field| differences.iter().any(|difference| touches(difference, field)));
        let changed = list(changed.map(|field| code(field)));
        if !changed.is_empty() {
            objects.entry(changed).or_default().push(code(&format!("{}/{}", pair.identity.kind, pair.identity.name)));
        }
    }
    let warning = |(fields, objects): (String, Vec<_>)| {
        format!(
            "The upgrade cannot be applied in place: it changes the immutable {fields} of {}. Delete {} first.",
            short_list(&objects, 3),
            if objects.len() == 1 { "that object" } else { "those objects" }
        )
    };
    objects.into_iter().map(warning).collect()
}

fn fields(pair: &Pair, old: &Node, new: &Node) -> &'static [&'static str] {
    fn address(service: &Node) -> Option<&str> {
        service.get("spec")?.get("clusterIP")?.as_str().filter(|address| !address.is_empty())
    }
    let is_frozen = || old.get("immutable").is_some_and(|flag| flag.to_value() == true);
    match (pair.identity.group.as_str(), pair.identity.kind.as_str()) {
        ("apps", "Deployment" | "DaemonSet" | "ReplicaSet") => &["spec.selector"],
        ("apps", "StatefulSet") => {
            &["spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"]
        }
        // A job that cleans up after itself is gone by the next upgrade.
        ("batch", "Job") if old.get("spec").is_some_and(|spec| spec.get("ttlSecondsAfterFinished").is_some()) => &[],
        ("batch", "Job") => &["spec.selector", "spec.template", "spec.completionMode"],
        // Without an address, an update keeps the one that the Service has.
        ("", "Service") if address(new) == Some("None") || address(old).and(address(new)).is_some() => {
            &["spec.clusterIP"]
        }
        ("", "PersistentVolumeClaim") => &["spec.accessModes", "spec.selector"],
        ("", "Secret") if is_frozen() => &["type", "data", "immutable"],
        ("", "Secret") => &["type"],
        ("", "ConfigMap") if is_frozen() => &["data", "binaryData", "immutable"],
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => &["roleRef"],
        ("storage.k8s.io", "StorageClass") => &["provisioner", "parameters"],
        ("networking.k8s.io", "IngressClass") => &["spec.controller"],
        ("scheduling.k8s.io", "PriorityClass") => &["value"],
        _ => &[],
    }
}

/// Whether the difference lies within the field, or adds or removes it.
fn touches(Difference { path, details, .. }: &Difference, field: &str) -> bool {
    let has = |key: &str, detail: &Detail| matches!(detail, Detail::Added(map) | Detail::Removed(map) if map.get(key).is_some());
    let steps: Vec<_> = field.split('.').collect();
    steps.iter().zip(path).all(|(step, own)| step == own)
        && match steps.get(path.len()..).unwrap_or_default() {
            [] => true,
            [key] => details.iter().any(|detail| has(key, detail)),
            _ => false,
        }
}
