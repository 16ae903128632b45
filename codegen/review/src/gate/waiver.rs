//! A change that a team has decided to accept.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_diff::{Change, Place};
use crdsmith_model::prose::code;
use crdsmith_model::{Diagnostic, Path, Subject};
use serde::Serialize;

use super::config::RuleId;
use super::path_pattern::PathPattern;

/// A change in more CRDs than this gets one waiver for all of them.
const MOST_CRDS: usize = 10;

/// What it leaves out matches everything.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Waiver {
    pub rule: RuleId,
    /// A CRD's name, or `*.example.com` for all whose names end so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathPattern>,
    pub reason: String,
}

impl Waiver {
    /// Whether it covers a place of a change that has its rule.
    pub(super) fn covers(&self, place: &Place) -> bool {
        self.matches(&place.object, [&place.version, &place.old_version].map(Option::as_deref), place.path.as_ref())
    }

    pub(super) fn covers_finding(&self, finding: &Diagnostic) -> bool {
        let Subject { object, version, path, field: _ } = &finding.subject;
        finding.rule == Some(self.rule.0) && self.matches(object, [version.as_deref(), None], path.as_ref())
    }

    pub fn covers_crd(&self, name: &str) -> bool {
        self.crd.as_deref().is_none_or(|crd| crd.strip_prefix('*').map_or(crd == name, |end| name.ends_with(end)))
    }

    pub(super) fn matches(&self, name: &str, versions: [Option<&str>; 2], path: Option<&Path>) -> bool {
        self.covers_crd(name)
            && (self.version.is_none() || versions.contains(&self.version.as_deref()))
            && self.path.as_ref().is_none_or(|pattern| path.is_some_and(|path| pattern.matches(path)))
    }

    /// The waivers that would accept `places`. Their reasons are empty, so they do not load as they are.
    pub(super) fn accepting(change: &Change, places: &[&Place]) -> Vec<Self> {
        let is_widespread = places.iter().map(|place| &place.object).collect::<BTreeSet<_>>().len() > MOST_CRDS;
        let mut by_crd = BTreeMap::<_, Vec<_>>::new();
        for place in places {
            by_crd.entry((!is_widespread).then_some(&place.object)).or_default().push(*place);
        }
        let pattern = PathPattern::parse(&change.pattern).ok();
        let mut waivers = Vec::new();
        for (crd, places) in by_crd {
            let versions: BTreeSet<_> = places.iter().map(|place| &place.version).collect();
            let version = versions.first().filter(|_| versions.len() == 1).and_then(|&version| version.clone());
            waivers.extend(paths_covering(&places, pattern.as_ref()).into_iter().map(|path| Self {
                rule: RuleId(change.rule.id()),
                crd: crd.cloned(),
                version: version.clone(),
                path,
                reason: String::new(),
            }));
        }
        waivers
    }

    /// The keys that say what it matches, with their values.
    pub fn scope(&self) -> impl Iterator<Item = (&'static str, String)> {
        let path = self.path.as_ref().map(PathPattern::to_string);
        let rule = Some(self.rule.0.to_owned());
        let keys = [("rule", rule), ("crd", self.crd.clone()), ("version", self.version.clone()), ("path", path)];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }

    /// Names it within a sentence.
    pub fn describe(&self) -> String {
        self.scope().map(|(key, value)| format!("{key} {}", code(&value))).collect::<Vec<_>>().join(", ")
    }
}

fn paths_covering(places: &[&Place], pattern: Option<&PathPattern>) -> Vec<Option<PathPattern>> {
    let paths: BTreeSet<_> = places.iter().map(|place| place.path.as_ref()).collect();
    match pattern {
        Some(pattern) if paths.len() > 1 && paths.iter().all(|path| path.is_some_and(|path| pattern.matches(path))) => {
            vec![Some(pattern.clone())]
        }
        _ => paths.into_iter().map(|path| path.map(PathPattern::exact)).collect(),
    }
}
