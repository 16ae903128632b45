//! The parts of each schema that changed, as a tree whose leaves link to the changes.

use std::collections::BTreeMap;
use std::slice;

use crdsmith_diff::{Change, Diff, Verdict};

use super::filters::{Filters, Tags};
use super::markup::escape;
use crate::report::content::version;

/// A branch with more places than this starts closed, unless it is a CRD or a version.
const MOST_OPEN: usize = 8;

#[derive(Default)]
struct Branch<'a> {
    children: BTreeMap<String, Self>,
    /// The changes at this very node, with their index in the diff.
    changes: Vec<(usize, &'a Change, Tags)>,
    /// Those of everything at or below it.
    tags: Tags,
    places: usize,
    worst: Option<Verdict>,
}

pub(super) fn tree(diff: &Diff, filters: &Filters) -> String {
    let mut root = Branch::default();
    for (index, change) in diff.changes.iter().enumerate() {
        for place in &change.places {
            let tags = filters.tags(change, slice::from_ref(place));
            let steps = place.path.iter().flat_map(|path| path.steps()).map(ToString::to_string);
            let mut branch = &mut root;
            for label in [place.object.clone()].into_iter().chain(version(place)).chain(steps) {
                branch = branch.children.entry(label).or_default();
                branch.tags.add(&tags);
                branch.places += 1;
                branch.worst = branch.worst.max(Some(change.verdict));
            }
            branch.changes.push((index, change, tags));
        }
    }
    let mut html = String::new();
    root.write_children(0, &mut html);
    html
}

impl Branch<'_> {
    fn write_children(&self, depth: usize, html: &mut String) {
        html.push_str("<ul>");
        for (label, child) in &self.children {
            child.write(label.clone(), depth, html);
        }
        html.push_str("</ul>");
    }

    fn write(&self, label: String, depth: usize, html: &mut String) {
        let is_in_schema = depth > 1;
        let only_child = self.children.first_key_value().filter(|_| self.children.len() == 1);
        if let Some((step, child)) = only_child.filter(|_| is_in_schema && self.changes.is_empty()) {
            return child.write(label + step, depth, html);
        }
        let links = self.changes.iter().map(|(index, change, tags)| {
            let (verdict, rule) = (change.verdict, change.rule());
            format!(
                r##" <a class="{verdict}" {} href="#change-{index}" title="{verdict}">{rule}</a>"##,
                tags.attribute()
            )
        });
        let line = format!("<code>{}</code>{}", escape(&label), links.collect::<String>());
        html.push_str(&format!("<li {}>", self.tags.attribute()));
        if self.children.is_empty() {
            html.push_str(&line);
        } else {
            let state = if !is_in_schema || self.places <= MOST_OPEN { " open" } else { "" };
            let (places, worst) = (self.places, self.worst.unwrap_or(Verdict::Safe));
            let badge = format!(r#"<span class="badge {worst}" title="places; the worst is {worst}">{places}</span>"#);
            html.push_str(&format!(r#"<details{state}><summary>{line} {badge}</summary>"#));
            self.write_children(depth + 1, html);
            html.push_str("</details>");
        }
        html.push_str("</li>\n");
    }
}
