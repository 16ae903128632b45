//! The parts of each schema that changed, as a tree whose leaves link to the changes.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_diff::Verdict;

use super::class;
use super::markup::escape;
use crate::report::content::Report;
use crate::report::entry::Entry;
use crate::report::naming::version;

/// A branch of a schema with more places than this starts closed, and so does every CRD if there are more.
const MOST_OPEN: usize = 8;

#[derive(Default)]
struct Branch<'a> {
    children: BTreeMap<String, Self>,
    /// The entries at this very node, with their index in the report.
    entries: Vec<(usize, &'a Entry<'a>)>,
    /// The filters under which something at or below it stays visible.
    classes: BTreeSet<&'static str>,
    places: usize,
    worst: Option<Verdict>,
}

pub(super) fn tree(report: &Report) -> String {
    let mut root = Branch::default();
    for (index, entry) in report.entries.iter().enumerate() {
        for place in entry.fact.places() {
            let steps = place.path.iter().flat_map(|path| path.steps()).map(ToString::to_string);
            let mut branch = &mut root;
            for label in [place.object.clone()].into_iter().chain(version(place)).chain(steps) {
                branch = branch.children.entry(label).or_default();
                branch.classes.insert(class(entry.tier));
                branch.places += 1;
                branch.worst = branch.worst.max(Some(entry.change.verdict));
            }
            branch.entries.push((index, entry));
        }
    }
    let mut html = "<ul>".to_owned();
    for (number, (name, crd)) in root.children.iter().enumerate() {
        // A browser opens the `details` around the target of a link.
        crd.write(name, root.children.len() <= MOST_OPEN, &format!(" id=\"crd-{number}\""), 0, &mut html);
    }
    html + "</ul>"
}

impl Branch<'_> {
    fn write(&self, label: &str, is_open: bool, id: &str, depth: usize, html: &mut String) {
        let only_child = self.children.first_key_value().filter(|_| self.children.len() == 1);
        if let Some((step, child)) = only_child.filter(|_| depth > 1 && self.entries.is_empty()) {
            return child.write(&format!("{label}{step}"), is_open, id, depth, html);
        }
        let links = self.entries.iter().map(|(index, entry)| {
            let (class, verdict, rule) = (class(entry.tier), entry.change.verdict, entry.change.rule());
            format!(r##" <a class="part {class} {verdict}" href="#change-{index}">{rule}</a>"##)
        });
        let line = format!("<code>{}</code>{}", escape(label), links.collect::<String>());
        let classes = self.classes.iter().copied().collect::<Vec<_>>().join(" ");
        if self.children.is_empty() {
            return html.push_str(&format!("<li class=\"part {classes}\"{id}>{line}</li>\n"));
        }
        let (state, places, worst) =
            (if is_open { " open" } else { "" }, self.places, self.worst.unwrap_or(Verdict::Safe));
        let badge = format!(r#"<span class="badge {worst}" title="places; the worst is {worst}">{places}</span>"#);
        html.push_str(&format!(
            r#"<li class="part {classes}"><details{state}><summary>{line} {badge}</summary><ul{id}>"#
        ));
        for (label, child) in &self.children {
            child.write(label, depth == 0 || child.places <= MOST_OPEN, "", depth + 1, html);
        }
        html.push_str("</ul></details></li>\n");
    }
}
