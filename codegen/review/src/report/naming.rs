//! How reports name kinds, fields and places.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use crdsmith_diff::{Diff, Place, wording};
use crdsmith_model::prose::{code, count, list, short_list, shorten};
use crdsmith_model::{Origin, Path};

/// What the CRDs go by: the kind, and the group too where others have that kind.
pub(super) struct Kinds<'a> {
    labels: HashMap<&'a str, String>,
    /// The CRDs that each label could mean.
    sharers: HashMap<String, Vec<&'a str>>,
    diff: &'a Diff,
}

impl<'a> Kinds<'a> {
    pub fn of(diff: &'a Diff) -> Self {
        let mut sharers = HashMap::<_, Vec<_>>::new();
        for (crd, kind) in &diff.kinds {
            labels(crd, kind).for_each(|label| sharers.entry(label).or_default().push(crd.as_str()));
        }
        let label = |crd: &'a str, kind| {
            labels(crd, kind).find(|label| sharers[label].len() == 1).unwrap_or_else(|| crd.to_owned())
        };
        let labels = diff.kinds.iter().map(|(crd, kind)| (crd.as_str(), label(crd, kind))).collect();
        Self { labels, sharers, diff }
    }

    /// As kubectl takes it.
    pub fn one(&self, crd: &str) -> String {
        let is_cut = self.labels.get(crd).is_some_and(|label| label.ends_with('…'));
        let whole = self.diff.kinds.get(crd).filter(|_| is_cut).and_then(|kind| labels(crd, kind).last());
        whole.map_or_else(|| self.shortest(crd), |whole| name(&shorten(&whole, 100)))
    }

    fn shortest(&self, crd: &str) -> String {
        name(&shorten(self.labels.get(crd).map_or(crd, String::as_str), 100))
    }

    pub fn listed(&self, crds: &BTreeSet<&str>, most: usize) -> String {
        short_list(crds.iter().map(|crd| self.one(crd)), most)
    }

    /// With only as much of their groups as tells them from other CRDs of their kinds.
    pub fn bare(&self, crds: &BTreeSet<&str>) -> Vec<String> {
        if let Some(only) = crds.first().filter(|_| crds.len() == 1) {
            return vec![self.shortest(only)];
        }
        let bare = |crd: &&str| {
            let kind = self.diff.kinds.get(*crd)?;
            let is_clear = |label: &String| self.sharers[label].iter().all(|other| crds.contains(other));
            let label = labels(crd, kind).take(2).find(is_clear);
            Some(name(&shorten(label.as_ref().unwrap_or(kind), 100)))
        };
        distinct(crds.iter().filter_map(bare))
    }
}

/// The kind, and then with ever more of the group.
fn labels<'a>(crd: &'a str, kind: &'a str) -> impl Iterator<Item = String> + 'a {
    let group = crd.find('.').map_or("", |dot| &crd[dot..]);
    let parts = group.match_indices('.').skip(1).map(move |(end, _)| format!("{kind}{}…", &group[..end]));
    [kind.to_owned()].into_iter().chain(parts).chain((!group.is_empty()).then(|| format!("{kind}{group}")))
}

/// The fields at `paths` as the subject of a sentence, and the parents of a field that has several.
pub(super) fn subject<'a>(paths: impl Iterator<Item = &'a Path>) -> (String, Option<String>) {
    let split = |path: &'a Path| {
        let tail = wording::tail(path);
        let mut above = path.steps()[..path.steps().len() - tail.len()].iter().rev().filter_map(|step| step.name());
        // A nested `spec` must not pass for the resource's own.
        let parent = above.next().map(|parent| match above.next() {
            Some(outer) if ["spec", "status", "metadata"].contains(&parent) => format!("{outer}.{parent}"),
            _ => parent.to_owned(),
        });
        (parent, tail)
    };
    let fields = distinct(paths.map(split));
    let fields: Vec<_> = fields.iter().map(|(parent, tail)| (parent.as_deref(), *tail)).collect();
    let spell = |(parent, tail): (Option<&str>, &[_])| {
        let text = format!("{}{}", parent.unwrap_or_default(), Path::from_iter(tail.iter().cloned()));
        if tail.is_empty() { wording::subject(None) } else { code(&shorten(text.trim_start_matches('.'), 200)) }
    };
    match fields[..] {
        [] => (wording::subject(None), None),
        [only] => (spell(only), None),
        [(_, tail), ..] if fields.iter().all(|(parent, other)| parent.is_some() && *other == tail) => {
            let parents = short_list(fields.iter().filter_map(|(parent, _)| parent.map(code)), 2);
            (spell((None, tail)), Some(format!("under {parents}")))
        }
        [_, _] => (format!("each of {}", list(fields.into_iter().map(spell))), None),
        [first, ..] => (format!("each of {} and {}", spell(first), count(fields.len() - 1, "other field")), None),
    }
}

/// In the order of their first occurrence.
pub(super) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// A message from elsewhere, which may hold any text, as one code span.
pub(super) fn quote(message: &str) -> String {
    code(&shorten(&message.replace('`', ""), 300))
}

pub(super) fn origin(place: &Place) -> &Origin {
    if place.origin.is_known() { &place.origin } else { &place.old_origin }
}

/// `v1`, or `v1alpha1 → v1` between a version and the one that replaces it.
pub(super) fn version(place: &Place) -> Option<String> {
    let version = place.version.as_ref()?;
    Some(place.old_version.as_ref().map_or_else(|| version.clone(), |old| format!("{old} → {version}")))
}

/// The CRD, version and path of a place, as plain text.
pub(super) fn address(place: &Place) -> String {
    let parts = [Some(place.object.clone()), version(place), place.path.as_ref().map(ToString::to_string)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The name of a kind or a version, which needs backticks only if some format could take it for markup.
pub(super) fn name(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-. →…".contains(c)) && !text.contains("www.");
    if is_plain { text.to_owned() } else { code(text) }
}
