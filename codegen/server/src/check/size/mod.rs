//! Whether a CRD is too large to send, to store, or to apply from the client.

mod weight;

use crdsmith_model::prose::{code, list};
use crdsmith_model::{Definition, Path, Version};
use serde_json::Value;

use self::weight::{Weight, json_bytes};
use super::Rule;
use super::findings::{Findings, Spot};

const KIB: usize = 1024;
const REQUEST_LIMIT: usize = 3 * 1024 * KIB;
const ETCD_LIMIT: usize = 1536 * KIB;
const ANNOTATIONS_LIMIT: usize = 256 * KIB;
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(super) fn check(definition: &Definition, spot: &Spot, findings: &mut Findings) {
    let versions = &definition.spec.versions;
    let schemas: Vec<_> = versions.iter().filter_map(|version| Some((version, Weight::of(version.root()?)))).collect();
    let sent = weight::around_schemas(definition) + schemas.iter().map(|(_, weight)| weight.bytes).sum::<usize>();
    let applied = sent + annotations_bytes(definition);
    if applied <= ANNOTATIONS_LIMIT {
        return;
    }

    // A schema that all versions share is stored once.
    let is_shared = versions.windows(2).all(|pair| pair[0].schema == pair[1].schema);
    let repeated: usize = schemas.iter().skip(1).filter(|_| is_shared).map(|(_, weight)| weight.bytes).sum();
    let (rule, limit, remedy) = if sent > REQUEST_LIMIT {
        (Rule::RequestSize, "the 3 MiB that the server takes in a request", "shrink it")
    } else if sent - repeated > ETCD_LIMIT {
        (Rule::StorageSize, "the 1.5 MiB that etcd stores by default", "shrink it")
    } else {
        let limit = "what client-side `kubectl apply` can record in 256 KiB of annotations";
        (Rule::ApplySize, limit, "install it with `kubectl apply --server-side`, or shrink it")
    };
    let message = format!("the CRD is {} as JSON, more than {limit}", kib(sent));
    findings.report(rule, spot.key("spec"), message).help(format!("{remedy}{}", heaviest(&schemas)));
}

/// What the annotations take beside the copy of the CRD that client-side apply adds to them.
fn annotations_bytes(definition: &Definition) -> usize {
    let annotations = definition.metadata.get("annotations").and_then(Value::as_object).into_iter().flatten();
    let own = annotations.filter(|(key, _)| *key != LAST_APPLIED);
    own.map(|(key, value)| key.len() + json_bytes(value)).sum::<usize>() + LAST_APPLIED.len()
}

/// Names the largest subtrees that are small enough to be told from the whole.
fn heaviest(schemas: &[(&Version, Weight)]) -> String {
    let total: usize = schemas.iter().map(|(_, weight)| weight.bytes).sum();
    let mut open: Vec<_> = schemas.iter().map(|(version, weight)| (&version.name, Path::default(), weight)).collect();
    let mut parts = Vec::new();
    while let Some((version, path, weight)) = open.pop() {
        let is_root = path.steps().is_empty();
        if (is_root || weight.bytes * 2 > total) && !weight.parts.is_empty() {
            open.extend(weight.parts.iter().map(|(step, part)| (version, path.join(step.clone()), part)));
        } else {
            parts.push((std::cmp::Reverse(weight.bytes), version, path));
        }
    }
    parts.sort();
    let part = |(bytes, version, path): &(std::cmp::Reverse<usize>, _, _)| {
        format!("{} ({})", code(&format!("{version} {path}")), kib(bytes.0))
    };
    let mut text = match list(parts.iter().take(3).map(part)) {
        parts if parts.is_empty() => parts,
        parts => format!("; its heaviest parts are {parts}"),
    };
    let descriptions: usize = schemas.iter().map(|(_, weight)| weight.descriptions).sum();
    if descriptions >= KIB {
        text += &format!("; descriptions take {}", kib(descriptions));
    }
    text
}

fn kib(bytes: usize) -> String {
    format!("{} KiB", bytes.div_ceil(KIB))
}
