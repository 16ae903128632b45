//! The changes as annotations beside the code.

use std::collections::HashSet;

use crdsmith_diff::Verdict;
use crdsmith_model::{Diagnostic, Level, Origin, Subject};

use super::content::{Entry, Length, Report, address, origin};
use super::findings::Findings;
use super::headline::SCOPE;
use super::witness::exhibits;
use crate::catalog::Command;
use crate::gate::Ruling;
use crate::{ci, inert};

/// Workflow commands, and then the verdict for whoever reads the log.
pub fn github(review: &Findings) -> String {
    let report = review.report(Length::Brief);
    let verdict = format!("Verdict: {}. {SCOPE}", report.verdict());
    let ending = [verdict, report.tally()].into_iter().chain(report.gate.clone()).map(|line| inert::line(&line) + "\n");
    let all: Vec<_> = review.warnings.iter().map(|text| warning(text)).chain(annotations(review, &report)).collect();
    ci::github(&all) + &ending.collect::<String>()
}

pub fn sarif(review: &Findings) -> String {
    ci::sarif(&annotations(review, &review.report(Length::Brief)), Command::Diff)
}

/// A warning about the whole run has no place.
fn warning(text: &str) -> Diagnostic {
    Diagnostic { subject: Subject::named("crdsmith diff"), ..Diagnostic::warning(Origin::Unknown, text) }
}

fn annotations(review: &Findings, report: &Report) -> Vec<Diagnostic> {
    report.entries.iter().zip(&review.decision.rulings).flat_map(|(entry, ruling)| annotate(entry, ruling)).collect()
}

/// Once in each file that has the change, and only where it fails if it does.
fn annotate(entry: &Entry, ruling: &Ruling) -> Vec<Diagnostic> {
    let change = entry.change;
    let level = match (ruling.failing.is_empty(), ruling.level) {
        (false, _) => Level::Error,
        (true, Verdict::Breaking | Verdict::Risky) if ruling.reliefs.is_empty() => Level::Warning,
        (true, _) => Level::Note,
    };
    let is_concerned = |index: &usize| ruling.failing.is_empty() || ruling.failing.binary_search(index).is_ok();
    let places = change.places.iter().enumerate().filter(|(index, _)| is_concerned(index)).map(|(_, place)| place);
    let mut files = HashSet::new();
    let firsts = places.filter(|place| files.insert(origin(place).file())).enumerate();
    let annotation = |(number, place)| Diagnostic {
        rule: Some(change.rule.id()),
        remedy: None,
        level,
        subject: Subject::named(format!("{}: {}", change.verdict, address(place))),
        message: if number == 0 { message(entry) } else { entry.sentence() },
        origin: origin(place).clone(),
    };
    firsts.map(annotation).collect()
}

fn message(entry: &Entry) -> String {
    let change = entry.change;
    let mut lines = vec![entry.sentence(), format!("Rollback is {}.", change.rollback)];
    lines.extend(entry.notes.iter().chain(&entry.affected).cloned());
    lines.extend((1..).zip(&entry.steps).map(|(number, step)| format!("{number}. {step}")));
    for exhibit in exhibits(change).into_iter().map(|exhibit| exhibit.fitted(Length::Brief)) {
        lines.push(exhibit.caption);
        lines.extend(exhibit.yaml.trim_end().lines().map(str::to_owned));
    }
    if !entry.waiver.is_empty() {
        lines.push(format!("To accept it, add to `waivers` in crdsmith.yaml:\n{}", entry.waiver.trim_end()));
    }
    lines.join("\n")
}
