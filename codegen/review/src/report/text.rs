//! The report for a terminal.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_diff::{Diff, Proof, Verdict};
use crdsmith_model::prose::count;

use super::content::{Entry, Group, Length, Report, Section, address, origin};
use super::headline::SCOPE;
use super::witness::exhibits;
use super::wrap::{WIDTH, wrap};
use crate::inert;

/// A brief report shows this many witnesses, and as many waivers.
const MOST_EXAMPLES: usize = 5;
/// Past this many changes, a report opens with its contents .
const LONG: usize = 40;
const MOST_SAFE_WHEN_LONG: usize = 10;
const MOST_SECTION_ITEMS: usize = 50;

#[derive(Clone, Copy)]
pub enum Tone {
    Verdict(Verdict),
    Strong,
    Faint,
}

/// Gives one line its style.
pub type Paint = fn(Tone, &str) -> String;

/// The report of a bare diff, without colours or a gate.
pub fn plain(diff: &Diff, length: Length) -> String {
    Page::write(&Report::of(diff), length, |_, text| text.to_owned())
}

pub fn text(review: &super::Findings, length: Length, paint: Paint) -> String {
    Page::write(&review.report(length), length, paint)
}

struct Page {
    text: String,
    length: Length,
    paint: Paint,
    /// Whether it is long and brief, and so leaves out lines of manifests and most safe changes.
    is_cut: bool,
    /// Stands before each line of an entry.
    margin: &'static str,
    /// The changes whose witnesses are shown.
    witnessed: BTreeSet<usize>,
}

impl Page {
    fn write(report: &Report, length: Length, paint: Paint) -> String {
        let (groups, is_long) = (report.groups(), report.entries.len() > LONG);
        let is_cut = is_long && length == Length::Brief;
        let mut page =
            Self { is_cut, text: String::new(), length, paint, margin: "", witnessed: witnessed(&groups, length) };
        page.headline(report);
        if is_long {
            page.contents(&groups);
        }
        for group in &groups {
            page.group(group, if is_cut && group.verdict == Verdict::Safe { MOST_SAFE_WHEN_LONG } else { usize::MAX });
        }
        report.sections.iter().for_each(|section| page.section(section));
        page.waivers(report);
        page.ending(report);
        page.text
    }

    fn headline(&mut self, report: &Report) {
        let tone = Tone::Verdict(report.diff.verdict().unwrap_or(Verdict::Safe));
        let verdict = (self.paint)(tone, &format!("Verdict: {}.", report.verdict()));
        self.line(&format!("{verdict} {SCOPE}"));
        self.sentence(&report.tally(), "", 0);
    }

    fn contents(&mut self, groups: &[Group]) {
        self.line("");
        for same_verdict in groups.chunk_by(|a, b| a.verdict == b.verdict) {
            let mut rules = BTreeMap::<_, usize>::new();
            same_verdict.iter().for_each(|group| *rules.entry(group.rule.id()).or_default() += group.entries.len());
            let rules: Vec<_> = rules.iter().map(|(rule, changes)| format!("{rule} ({changes})")).collect();
            let verdict = same_verdict.first().map_or("", |group| group.verdict.as_str());
            self.sentence(&rules.join(", "), &format!("  {verdict:9} "), 12);
        }
    }

    /// Entries in a row that are in the same CRDs name them once, above them.
    fn group(&mut self, group: &Group, most: usize) {
        let shown = group.entries.get(..most).unwrap_or(&group.entries);
        let runs: Vec<_> = shown.chunk_by(|(_, a), (_, b)| a.home == b.home).collect();
        let shared = |run: &[(usize, &Entry)]| match run {
            [(_, first), _, ..] if !first.home.is_empty() => Some(inert::line(&first.home)),
            _ => None,
        };
        let of_all =
            shared(shown).filter(|home| runs.len() == 1 && home.len() < WIDTH / 4 && most >= group.entries.len());
        let verdict = (self.paint)(Tone::Verdict(group.verdict), &format!("{}:", group.verdict));
        let rule = (self.paint)(Tone::Strong, group.rule.id());
        let home = of_all.as_ref().map(|home| format!(" {home}")).unwrap_or_default();
        self.line(&format!("\n{verdict} {rule}{home} (rollback: {})", group.rollback_text()));
        for run in runs {
            let of_run = shared(run);
            if let Some(home) = of_run.as_ref().filter(|_| of_all.is_none()) {
                self.sentence(&format!("{home}:"), "  ", 2);
                self.margin = "  ";
            }
            for &(index, entry) in run {
                self.statement(entry, if of_run.is_some() { "" } else { &entry.home });
                self.particulars(group, entry);
                if self.witnessed.contains(&index) {
                    self.witness(entry);
                }
            }
            self.margin = "";
        }
        self.rest(group.entries.len(), most);
        group.notes.iter().for_each(|note| self.sentence(note, "  note: ", 8));
    }

    /// The asides follow it on as few lines as hold them.
    fn statement(&mut self, entry: &Entry, home: &str) {
        let (margin, width) = (self.margin, |text: &str| text.chars().count());
        let mut lines = wrap(&entry.statement(), &format!("{margin}  - "), margin.len() + 4);
        let mut used = lines.last().map_or(0, |line| width(line));
        let origin = entry.origin().filter(|origin| !self.is_cut || origin.rust().is_some());
        for aside in entry.asides_at(home).chain(origin.map(ToString::to_string)) {
            used += 3 + width(&aside);
            match lines.last_mut().filter(|_| used <= WIDTH) {
                Some(line) => line.push_str(&self.faint(&format!(" · {aside}"))),
                None => {
                    used = margin.len() + 4 + width(&aside);
                    lines.push(self.faint(&format!("{margin}    {aside}")));
                }
            }
        }
        lines.iter().for_each(|line| self.line(line));
    }

    fn particulars(&mut self, group: &Group, entry: &Entry) {
        let places = &entry.change.places;
        let are_listed = self.length == Length::Full && places.len() > 1;
        for place in places.iter().filter(|_| are_listed) {
            self.line(&self.faint(&format!("{}      {}  {}", self.margin, address(place), origin(place))));
        }
        group.own_notes(entry).for_each(|note| self.sentence(note, "    ", 4));
        entry.affected.iter().for_each(|resource| self.sentence(resource, "      ", 8));
        for (number, step) in entry.brief_steps() {
            self.sentence(step, &number.map_or("    ".to_owned(), |number| format!("    {number}. ")), 7);
        }
    }

    fn witness(&mut self, entry: &Entry) {
        for exhibit in exhibits(entry.change) {
            let exhibit = exhibit.fitted(self.length);
            self.sentence(&exhibit.caption, "    ", 4);
            self.block(&exhibit.yaml, &format!("{}      ", self.margin));
        }
    }

    fn faint(&self, text: &str) -> String {
        (self.paint)(Tone::Faint, &inert::line(text))
    }

    fn section(&mut self, section: &Section) {
        self.line(&format!("\n{}", (self.paint)(Tone::Strong, &section.title)));
        let most = self.length.limit(MOST_SECTION_ITEMS);
        section.items.iter().take(most).for_each(|item| self.sentence(item, "  - ", 4));
        self.rest(section.items.len(), most);
    }

    fn waivers(&mut self, report: &Report) {
        let waivers: Vec<_> =
            report.entries.iter().map(|entry| &entry.waiver).filter(|yaml| !yaml.is_empty()).collect();
        if !waivers.is_empty() {
            let most = self.length.limit(MOST_EXAMPLES);
            self.line("\nTo accept a change, add its waiver to crdsmith.yaml and give a reason:\n  waivers:");
            waivers.iter().take(most).for_each(|yaml| self.block(yaml, "  "));
            if waivers.len() > most {
                self.line(&format!("  # --verbose shows those of {}", count(waivers.len() - most, "more change")));
            }
        }
    }

    fn ending(&mut self, report: &Report) {
        let unshown = report.entries.iter().filter(|entry| has_witness(entry)).count() - self.witnessed.len();
        if unshown > 0 || !report.warnings.is_empty() || report.gate.is_some() {
            self.line("");
        }
        if unshown > 0 {
            self.line(&format!("--verbose shows the witnesses of {}.", count(unshown, "more change")));
        }
        report.warnings.iter().for_each(|warning| self.sentence(warning, "warning: ", 2));
        for line in report.gate.iter().flat_map(|gate| wrap(gate, "", 0)) {
            self.line(&(self.paint)(Tone::Strong, &line));
        }
    }

    fn rest(&mut self, items: usize, shown: usize) {
        if items > shown {
            self.line(&format!("  - and {} more, which --verbose lists", items - shown));
        }
    }

    fn sentence(&mut self, text: &str, lead: &str, indent: usize) {
        wrap(text, &format!("{}{lead}", self.margin), self.margin.len() + indent)
            .iter()
            .for_each(|line| self.line(line));
    }

    fn block(&mut self, inert_text: &str, indent: &str) {
        for line in inert_text.lines() {
            self.line(&format!("{}{line}", if line.is_empty() { "" } else { indent }));
        }
    }

    fn line(&mut self, inert_text: &str) {
        self.text.push_str(inert_text);
        self.text.push('\n');
    }
}

fn has_witness(entry: &Entry) -> bool {
    matches!(entry.change.proof, Proof::Found(_))
}

/// All changes that have a witness if they are few, and otherwise one from each of the first groups.
fn witnessed(groups: &[Group], length: Length) -> BTreeSet<usize> {
    let in_group = |group: &Group| {
        let is_telling = |entry: &Entry| has_witness(entry) && (length == Length::Full || !entry.repeats_steps);
        group.entries.iter().filter(|(_, entry)| is_telling(entry)).map(|(index, _)| *index).collect::<Vec<_>>()
    };
    let (by_group, most) = (groups.iter().map(in_group), length.limit(MOST_EXAMPLES));
    let all: BTreeSet<_> = by_group.clone().flatten().collect();
    if all.len() <= most { all } else { by_group.filter_map(|indexes| indexes.first().copied()).take(most).collect() }
}
