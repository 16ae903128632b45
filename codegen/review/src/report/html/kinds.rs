//! The overview by kind: how many changes of each consequence every kind has.

use std::collections::BTreeMap;

use super::markup::inline;
use crate::report::content::{Report, by_tier};
use crate::report::fact::Tier;

/// The worst kind first. Each links to its part of the schema tree.
pub(super) fn table(report: &Report) -> String {
    let mut counts = BTreeMap::<&str, BTreeMap<Tier, usize>>::new();
    for entry in &report.entries {
        for crd in entry.fact.crds() {
            *counts.entry(crd).or_default().entry(entry.tier).or_default() += 1;
        }
    }
    let tiers: Vec<_> = by_tier(&report.entries).map(|entries| (entries[0].tier, entries[0].change.verdict)).collect();
    let mut rows: Vec<_> = counts.into_iter().enumerate().collect();
    rows.sort_by_key(|(_, (_, counts))| counts.keys().next().copied());
    let row = |(number, (crd, counts)): (usize, (&str, BTreeMap<Tier, usize>))| {
        let cell = |(tier, verdict): &(Tier, _)| {
            counts.get(tier).map_or("<td></td>".to_owned(), |count| format!("<td class=\"{verdict}\">{count}</td>"))
        };
        let (kind, cells) = (inline(&report.kinds.one(crd)), tiers.iter().map(cell).collect::<String>());
        format!("<tr><th><a href=\"#crd-{number}\">{kind}</a></th>{cells}</tr>\n")
    };
    let titles: String = tiers.iter().map(|(tier, _)| format!("<th>{}</th>", tier.title())).collect();
    let rows: String = rows.into_iter().map(row).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("<div id=\"kinds\"><table>\n<thead><tr><th>Kind</th>{titles}</tr></thead>\n{rows}</table></div>\n")
}
