//! Filters that work without a script: each choice has a style rule, which hides whatever lacks its tag.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_diff::{Change, Place, Verdict};

use super::markup::escape;
use crate::report::content::{Report, places};

/// The choices under which an element stays visible. No tag holds users' text.
#[derive(Clone, Default)]
pub(super) struct Tags(BTreeSet<String>);

pub(super) struct Filters<'a> {
    verdicts: Vec<(Verdict, usize)>,
    /// The tag of each CRD and rule that has a change.
    crds: BTreeMap<&'a str, String>,
    rules: BTreeMap<&'a str, String>,
}

impl Tags {
    pub fn add(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn attribute(&self) -> String {
        format!(r#"data-tags="{}""#, self.0.iter().map(String::as_str).collect::<Vec<_>>().join(" "))
    }
}

impl<'a> Filters<'a> {
    pub fn of(report: &Report<'a>) -> Self {
        let verdicts = [Verdict::Breaking, Verdict::Risky, Verdict::Safe].map(|it| (it, report.count_of(it)));
        let crds: BTreeSet<_> = places(report.diff).map(|place| place.object.as_str()).collect();
        Self {
            verdicts: verdicts.into_iter().filter(|(_, changes)| *changes > 0).collect(),
            crds: crds.into_iter().enumerate().map(|(number, name)| (name, format!("crd-{number}"))).collect(),
            rules: report.diff.changes.iter().map(|change| (change.rule(), change.rule().to_owned())).collect(),
        }
    }

    pub fn tags(&self, change: &Change, places: &[Place]) -> Tags {
        let crds = places.iter().filter_map(|place| self.crds.get(place.object.as_str()).cloned());
        Tags(crds.chain([change.verdict.to_string(), change.rule().to_owned()]).collect())
    }

    pub fn form(&self) -> String {
        let radio = |value: &str, state: &str, label: &str| {
            format!(r#"<label><input type="radio" name="verdict" value="{value}"{state}> {label}</label>"#)
        };
        let verdicts = self.verdicts.iter().map(|(it, changes)| radio(it.as_str(), "", &format!("{it} ({changes})")));
        let verdicts: String = [radio("", " checked", "all")].into_iter().chain(verdicts).collect();
        let (crds, rules) = (select("CRD", &self.crds), select("Rule", &self.rules));
        format!(
            "<form aria-label=\"Filters\">{verdicts}\n{crds}\n{rules}\n<button type=\"reset\">Reset</button></form>\n"
        )
    }

    pub fn style(&self) -> String {
        let verdicts = self.verdicts.iter().map(|(verdict, _)| verdict.as_str());
        let tags = verdicts.chain(self.crds.values().chain(self.rules.values()).map(String::as_str));
        let hidden = |tag| format!("form:has([value={tag}]:checked) ~ main [data-tags]:not([data-tags~={tag}])");
        tags.map(|tag| format!("{} {{ display: none; }}\n", hidden(tag))).collect()
    }
}

fn select(label: &str, choices: &BTreeMap<&str, String>) -> String {
    let options = choices.iter().map(|(name, tag)| format!(r#"<option value="{tag}">{}</option>"#, escape(name)));
    format!(r#"<label>{label} <select><option value="">all</option>{}</select></label>"#, options.collect::<String>())
}
