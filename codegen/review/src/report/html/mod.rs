//! The report as one page that runs no script and loads nothing.

mod filters;
mod markup;
mod tree;

use crdsmith_diff::Verdict;
use crdsmith_model::prose::{code, count};
use filters::{Filters, Tags};
use markup::{collapsed, escape, escape_block, inline, list};

use super::content::{Entry, Group, Length, Report, Section, address, origin};
use super::findings::Findings;
use super::headline::SCOPE;
use super::witness::exhibits;

const STYLE: &str = include_str!("page.css");

pub fn html(review: &Findings) -> String {
    let report = review.report(Length::Full);
    let filters = Filters::of(&report);
    let (verdict, filter_style) = (report.verdict(), filters.style());
    let (header, body) = (header(&report), body(&report, &filters));
    let [old, new] = review.sides.map(escape);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{verdict}: {old} → {new}</title>
<style>
{STYLE}{filter_style}</style>
</head>
<body>
{header}{body}</body>
</html>
"#
    )
}

fn header(report: &Report) -> String {
    let (tone, verdict) = (report.diff.verdict().unwrap_or(Verdict::Safe), report.verdict());
    let sentences = [report.tally()].into_iter().chain(report.gate.clone());
    let sentences: String = sentences.map(|sentence| format!("<p>{}</p>\n", inline(&sentence))).collect();
    let warnings =
        report.warnings.iter().map(|warning| format!("<p class=\"risky warning\">{}</p>\n", inline(warning)));
    format!(
        "<header><h1 class=\"{tone}\">CRD verdict: {verdict}</h1>\n<p class=\"faint\">{SCOPE}</p>\n{sentences}{}</header>\n",
        warnings.collect::<String>()
    )
}

fn body(report: &Report, filters: &Filters) -> String {
    let sections: String = report.sections.iter().map(section).collect();
    if report.entries.is_empty() {
        return sections;
    }
    let groups: String = report.groups().iter().map(|it| group(it, filters)).collect();
    let (form, tree) = (filters.form(), tree::tree(report.diff, filters));
    format!(
        "{form}<main>\n<div><h2>Changes</h2>\n{groups}{sections}</div>\n<nav><h2>Schema tree</h2>\n{tree}</nav>\n</main>\n"
    )
}

fn section(section: &Section) -> String {
    format!("<section><h2>{}</h2>\n{}</section>\n", inline(&section.title), list("ul", &section.items))
}

fn group(group: &Group, filters: &Filters) -> String {
    let (mut all_tags, mut articles) = (Tags::default(), String::new());
    for &(index, entry) in &group.entries {
        let tags = filters.tags(entry.change, &entry.change.places);
        all_tags.add(&tags);
        articles +=
            &format!("<article id=\"change-{index}\" {}>{}</article>\n", tags.attribute(), article(group, entry));
    }
    let (Group { verdict, rule, .. }, rollback) = (group, group.rollback_text());
    let notes: String = group.notes.iter().map(|note| format!("<p class=\"faint\">{}</p>\n", inline(note))).collect();
    let heading = format!("<span class=\"badge\">{verdict}</span> {} <small>rollback: {rollback}</small>", rule.id());
    format!("<section class=\"{verdict}\" {}><h3>{heading}</h3>\n{notes}{articles}</section>\n", all_tags.attribute())
}

fn article(group: &Group, entry: &Entry) -> String {
    let change = entry.change;
    let asides: Vec<_> = entry.asides().chain(entry.origin().map(|origin| code(&origin.to_string()))).collect();
    let notes: String = group.own_notes(entry).map(|note| format!("<p>{}</p>\n", inline(note))).collect();
    let witness = exhibits(change).into_iter().map(|it| format!("<p>{}</p>{}", inline(&it.caption), block(&it.yaml)));
    let places = change.places.iter().filter(|_| change.places.len() > 1);
    let places: String = places.map(|place| escape(&format!("{}  {}", address(place), origin(place))) + "\n").collect();
    [
        format!(
            "<p>{}</p>\n<p class=\"faint\">{}</p>\n{notes}",
            inline(&entry.statement()),
            inline(&asides.join(" · "))
        ),
        list("ol", &entry.steps),
        collapsed("Affected resources", &list("ul", &entry.affected)),
        collapsed("Witness", &witness.collect::<String>()),
        collapsed("Waiver for crdsmith.yaml", &block(&entry.waiver)),
        collapsed(&count(change.places.len(), "place"), &preformatted(&places)),
    ]
    .concat()
}

fn block(inert_text: &str) -> String {
    preformatted(&escape_block(inert_text))
}

fn preformatted(html: &str) -> String {
    if html.is_empty() { String::new() } else { format!("<pre>{html}</pre>") }
}
