//! The report for a terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::content::{Entry, Group, Length, Report, Section, address, origin};
use super::headline::{self, SCOPE};
use super::inert;
use super::witness::exhibits;
use super::wrap::{WIDTH, wrap};
use crate::diff::{Diff, Proof, Verdict};
use crate::prose::count;

/// A brief report shows this many witnesses, and as many waivers.
const MOST_EXAMPLES: usize = 5;
/// Past this many changes, a report opens with its contents and a brief one cuts the lists of safe changes.
const LONG: usize = 40;
const MOST_SAFE_WHEN_LONG: usize = 10;
const MOST_SECTION_ITEMS: usize = 50;

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Verdict(Verdict),
    Strong,
    Faint,
}

/// Gives one line its style.
type Paint = fn(Tone, &str) -> String;

/// The report that `crdsmith diff` prints, without colours or a gate. `{:#}` leaves nothing out, like `--verbose`.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = if f.alternate() { Length::Full } else { Length::Brief };
        f.write_str(&Page::write(&Report::of(self), length, |_, text| text.to_owned()))
    }
}

#[cfg(feature = "tasks")]
pub(crate) fn text(review: &super::Review, length: Length, paint: Paint) -> String {
    Page::write(&review.report(length), length, paint)
}

struct Page {
    text: String,
    length: Length,
    paint: Paint,
    /// The changes whose witnesses are shown.
    witnessed: BTreeSet<usize>,
}

impl Page {
    fn write(report: &Report, length: Length, paint: Paint) -> String {
        let (groups, is_long) = (report.groups(), report.entries.len() > LONG);
        let mut page = Self { text: String::new(), length, paint, witnessed: witnessed(&groups, length) };
        page.headline(report);
        if is_long {
            page.contents(&groups);
        }
        for group in &groups {
            let is_cut = is_long && group.verdict == Verdict::Safe;
            page.group(group, if is_cut { length.limit(MOST_SAFE_WHEN_LONG) } else { usize::MAX });
        }
        report.sections.iter().for_each(|section| page.section(section));
        page.waivers(report);
        page.ending(report);
        page.text
    }

    fn headline(&mut self, report: &Report) {
        let tone = Tone::Verdict(report.diff.verdict().unwrap_or(Verdict::Safe));
        let verdict = (self.paint)(tone, &format!("Verdict: {}.", headline::verdict(report.diff)));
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

    fn group(&mut self, group: &Group, most: usize) {
        let verdict = (self.paint)(Tone::Verdict(group.verdict), &format!("{}:", group.verdict));
        let rule = (self.paint)(Tone::Strong, group.rule.id());
        self.line(&format!("\n{verdict} {rule} (rollback: {})", group.rollback));
        for (index, entry) in group.entries.iter().take(most) {
            self.entry(group, entry, self.witnessed.contains(index));
        }
        self.rest(group.entries.len(), most);
        group.notes.iter().for_each(|note| self.sentence(note, "  note: ", 8));
    }

    fn entry(&mut self, group: &Group, entry: &Entry, with_witness: bool) {
        let change = entry.change;
        let asides: Vec<_> = entry.asides().chain(entry.origin().map(ToString::to_string)).collect();
        self.statement(&entry.statement(), &asides);
        if self.length == Length::Full && change.places.len() > 1 {
            for place in &change.places {
                self.line(&self.faint(&format!("      {}  {}", address(place), origin(place))));
            }
        }
        group.own_notes(entry).for_each(|note| self.sentence(note, "    ", 4));
        entry.affected.iter().for_each(|resource| self.sentence(resource, "      ", 8));
        for (number, step) in entry.brief_steps() {
            self.sentence(step, &number.map_or("    ".to_owned(), |number| format!("    {number}. ")), 7);
        }
        if with_witness {
            for exhibit in exhibits(change) {
                self.sentence(&exhibit.caption, "    ", 4);
                self.block(&exhibit.yaml, "      ");
            }
        }
    }

    /// The asides follow on the same line if they all fit, and otherwise on as few lines as hold them.
    fn statement(&mut self, statement: &str, asides: &[String]) {
        let mut lines = wrap(statement, "  - ", 4);
        let width = |text: &str| text.chars().count();
        let trailer: String = asides.iter().map(|aside| format!(" · {aside}")).collect();
        match lines.last_mut() {
            Some(last) if width(last) + width(&trailer) <= WIDTH => last.push_str(&self.faint(&trailer)),
            _ => {
                let mut packed = Vec::<String>::new();
                for aside in asides {
                    match packed.last_mut() {
                        Some(last) if width(last) + 3 + width(aside) <= WIDTH => *last += &format!(" · {aside}"),
                        _ => packed.push(format!("    {aside}")),
                    }
                }
                lines.extend(packed.iter().map(|line| self.faint(line)));
            }
        }
        lines.iter().for_each(|line| self.line(line));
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
        wrap(text, lead, indent).iter().for_each(|line| self.line(line));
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
        group.entries.iter().filter(|(_, entry)| has_witness(entry)).map(|(index, _)| *index).collect::<Vec<_>>()
    };
    let (by_group, most) = (groups.iter().map(in_group), length.limit(MOST_EXAMPLES));
    let all: BTreeSet<_> = by_group.clone().flatten().collect();
    if all.len() <= most { all } else { by_group.filter_map(|indexes| indexes.first().copied()).take(most).collect() }
}
