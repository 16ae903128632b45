//! The report as a comment on a pull request.

mod budget;
mod markup;

use budget::{Block, Budget};
use crdsmith_diff::Verdict;
use crdsmith_model::prose::{code, count, shorten};
use markup::{collapsed, fenced, inline, nested};

use super::content::{Entry, Group, Length, Report, Section, address};
use super::findings::Findings;
use super::headline::SCOPE;
use super::witness::exhibits;
use crate::inert;

/// With more changes than this, the safe ones are collapsed.
const MOST_OPEN: usize = 25;
const MOST_OPEN_ITEMS: usize = 25;

/// A group's heading and notes, and its entries by their index. What did not fit is absent.
struct Listing {
    frame: (String, String),
    items: Vec<(usize, String)>,
}

pub fn markdown(review: &Findings) -> String {
    let report = review.report(Length::Brief);
    let groups = report.groups();
    let (findings, safe) = groups.split_at(groups.partition_point(|group| group.verdict > Verdict::Safe));

    // Parts claim room by importance, each up to a share that leaves some for those after it.
    let mut budget = Budget::default();
    let opening = opening(&report, &mut budget);
    let findings: Vec<_> = findings.iter().map(|group| listing(group, Block::Finding, 70, &mut budget)).collect();
    let sections: String = report.sections.iter().map(|it| section(it, &mut budget)).collect();
    let findings: String = findings.iter().map(|listing| listing.assemble(&report, 90, &mut budget)).collect();
    let safe: Vec<_> = safe.iter().map(|group| listing(group, Block::SafeChange, 100, &mut budget)).collect();
    let safe: String = safe.iter().map(|listing| listing.assemble(&report, 100, &mut budget)).collect();
    let places: String = report.entries.iter().map(|entry| budget.take(Block::Places, 100, places(entry))).collect();

    let safe_title = count(report.count_of(Verdict::Safe), "safe change");
    let (open, closed) = if report.entries.len() > MOST_OPEN { ("", safe.as_str()) } else { (safe.as_str(), "") };
    let (closed, places) = (collapsed(&safe_title, closed), collapsed("Every place", &places));
    [&opening, &budget.notice(), &findings, open, &sections, &closed, &places].concat().trim_end().to_owned() + "\n"
}

fn opening(report: &Report, budget: &mut Budget) -> String {
    let sentences = [SCOPE.to_owned(), report.tally()].into_iter().chain(report.gate.clone());
    let sentences: Vec<_> = sentences.map(|sentence| inline(&shorten(&sentence, 400))).collect();
    let warnings = report.warnings.iter().map(|warning| format!("> **Warning:** {}\n\n", inline(warning)));
    let warnings: String = warnings.map(|warning| budget.take(Block::Line, 10, warning)).collect();
    let verdict = report.diff.verdict().unwrap_or(Verdict::Safe);
    let (mark, word) = (mark(verdict), report.verdict());
    format!("## {mark} CRD verdict: {word}\n\n{}\n\n{warnings}", sentences.join(" "))
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Safe => "🟢",
        Verdict::Risky => "🟡",
        Verdict::Breaking => "🔴",
    }
}

fn listing(group: &Group, part: Block, percent: usize, budget: &mut Budget) -> Listing {
    let (Group { verdict, rule, .. }, rollback) = (group, group.rollback_text());
    let heading = format!("### {} {verdict}: `{}` (rollback: {rollback})\n\n", mark(*verdict), rule.id());
    let notes: String = group.notes.iter().map(|note| format!("{}\n\n", inline(note))).collect();
    let mut items = Vec::new();
    for &(index, entry) in &group.entries {
        // The first item that fits pays for the frame.
        let frame = if items.is_empty() { format!("{heading}{notes}\n") } else { String::new() };
        let paid = budget.take(part, percent, format!("{frame}{}", item(group, entry)));
        items.extend(paid.get(frame.len()..).filter(|item| !item.is_empty()).map(|item| (index, item.to_owned())));
    }
    Listing { frame: (heading, notes), items }
}

impl Listing {
    fn assemble(&self, report: &Report, percent: usize, budget: &mut Budget) -> String {
        let items = self.items.iter().map(|(index, item)| {
            let evidence = report.entries.get(*index).map(evidence).unwrap_or_default();
            format!("{item}{}", budget.take(Block::Evidence, percent, evidence))
        });
        let (items, (heading, notes)) = (items.collect::<String>(), &self.frame);
        if items.is_empty() { items } else { format!("{heading}{}\n\n{notes}", items.trim_end()) }
    }
}

fn item(group: &Group, entry: &Entry) -> String {
    let origin = entry.origin().map(|origin| code(&origin.to_string()));
    let line = [entry.sentence()].into_iter().chain(origin).collect::<Vec<_>>().join(" · ");
    let notes = group.own_notes(entry).chain(&entry.affected).map(|note| format!("  - {}\n", inline(note)));
    let steps = entry.brief_steps().into_iter().map(|(number, step)| {
        format!("  {} {}\n", number.map_or("-".to_owned(), |number| format!("{number}.")), inline(step))
    });
    [format!("- {}\n", inline(&line))].into_iter().chain(notes).chain(steps).collect()
}

fn evidence(entry: &Entry) -> String {
    let exhibits = exhibits(entry.change);
    let title = match (exhibits.is_empty(), entry.waiver.is_empty()) {
        (true, true) => return String::new(),
        (true, false) => "Waiver",
        (false, true) => "Witness",
        (false, false) => "Witness and waiver",
    };
    let exhibits = exhibits.iter().map(|it| format!("{}\n\n{}", inline(&it.caption), fenced("yaml", &it.yaml)));
    let waiver = Some(&entry.waiver).filter(|waiver| !waiver.is_empty()).map(|waiver| {
        format!("To accept it, add this to `waivers` in `crdsmith.yaml` with a reason:\n\n{}", fenced("yaml", waiver))
    });
    format!("\n{}", nested(&collapsed(title, &exhibits.chain(waiver).collect::<Vec<_>>().join("\n"))))
}

fn section(section: &Section, budget: &mut Budget) -> String {
    let items = section.items.iter().map(|item| budget.take(Block::Line, 80, format!("- {}\n", inline(item))));
    let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    let (open, closed) = items.split_at(items.len().min(MOST_OPEN_ITEMS));
    let closed = collapsed(&format!("{} more", closed.len()), &closed.concat());
    format!("### {}\n\n{}\n{closed}", inline(&section.title), open.concat())
}

/// Nothing for a change at one place, whose own line says where it is.
fn places(entry: &Entry) -> String {
    let places = &entry.change.places;
    if places.len() < 2 {
        return String::new();
    }
    let addresses: String = places.iter().map(|place| inert::line(&address(place)) + "\n").collect();
    format!("{}\n\n{}\n", inline(&entry.sentence()), fenced("text", &addresses))
}
