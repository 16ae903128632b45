//! What keeps Helm from applying an upgrade.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use crdsmith_diff::Diff;
use crdsmith_model::prose::{code, count, list, short_list};
use crdsmith_model::{Openable, yaml};

use crate::side::Side;
use crate::source::Manifests;

/// What a Secret holds, less the quarter that Helm's base64 takes.
const ROOM: usize = (1 << 20) / 4 * 3;

pub fn obstacles(diff: &Diff, old: &Side, new: &Side) -> Vec<String> {
    if old.is_absent {
        return Vec::new();
    }
    let (old, new) = (&old.manifests, &new.manifests);
    [moved_to_templates(old, new), too_large(new)].into_iter().flatten().chain(not_upgraded(diff, new)).collect()
}

fn not_upgraded(diff: &Diff, new: &Manifests) -> Vec<String> {
    let mut by_chart = BTreeMap::<_, BTreeSet<_>>::new();
    for place in diff.changes.iter().flat_map(|change| &change.places) {
        if let Some(chart) = new.charts.get(&place.object).filter(|chart| !chart.is_template) {
            by_chart.entry(&chart.name).or_default().insert(&place.object);
        }
    }
    let warning = |(chart, crds): (&String, BTreeSet<&String>)| {
        let crds = if crds.len() > 2 {
            format!("its {}", count(crds.len(), "changed CRD"))
        } else {
            list(crds.iter().map(|crd| code(crd)))
        };
        format!(
            "Helm does not upgrade the `crds/` folder of chart {}: apply {crds} with `kubectl apply --server-side` \
             before `helm upgrade`, unless your deployer does.",
            code(chart)
        )
    };
    by_chart.into_iter().map(warning).collect()
}

/// Helm does not own what it installed from `crds/`, and refuses to replace what it does not own.
fn moved_to_templates(old: &Manifests, new: &Manifests) -> Option<String> {
    let is_moved = |name: &&String| new.charts.get(*name).is_some_and(|chart| chart.is_template);
    let moved = short_list(
        old.charts
            .iter()
            .filter(|(_, chart)| !chart.is_template)
            .map(|(name, _)| name)
            .filter(is_moved)
            .map(|name| code(name)),
        2,
    );
    (!moved.is_empty()).then(|| {
        format!(
            "Helm refuses the upgrade, because {moved} moved from the chart's `crds/` to its `templates/`. Pass \
             `--take-ownership` (Helm 3.17 or later)."
        )
    })
}

/// Helm stores what it rendered, and in base64 the files of the chart, for which the rendered CRDs stand here.
fn too_large(new: &Manifests) -> Option<String> {
    let (mut size, mut pending) = (0, [String::new(), String::new()]);
    let compressed = |text: &str| miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6).len();
    for (crd, chart) in new.crds.iter().filter_map(|crd| Some((crd, new.charts.get(crd.name())?))) {
        if size > ROOM || !chart.is_template && !chart.is_stored {
            continue;
        }
        let text = yaml::write(&crd.open().to_json());
        pending[0].extend(chart.is_template.then(|| serde_json::Value::from(text.as_str()).to_string()));
        pending[1].extend(chart.is_stored.then(|| BASE64_STANDARD.encode(&text)));
        let full = pending.iter_mut().filter(|text| text.len() > ROOM);
        size += full.map(|text| compressed(&std::mem::take(text))).sum::<usize>();
    }
    // What fits as it is need not be compressed.
    let fits = size + pending.iter().map(String::len).sum::<usize>() <= ROOM;
    let rest = pending.iter().filter(|_| !fits).map(|text| compressed(text));
    (size + rest.sum::<usize>() > ROOM).then(|| {
        "Helm may be unable to store the release: its CRDs alone come to more than the 1 MiB of a Secret. Turn the \
         chart's CRDs off and apply them yourself, or use Helm's SQL storage."
            .to_owned()
    })
}
