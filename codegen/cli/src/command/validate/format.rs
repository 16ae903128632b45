//! The four formats, each written a resource at a time.

use std::mem;

use anstyle::AnsiColor;
use crdsmith_review::ci::{self, Annotation, Level, RuleText};
use crdsmith_review::inert;
use serde::Serialize;
use serde_json::Value;

use super::report::{Remark, Report, Severity, Topic};
use super::summary::Summary;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// A line for each finding
    Text,
    /// Every resource, with what the server would store
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A SARIF 2.1.0 log
    Sarif,
}

/// How one resource is written. Threads share it.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub format: Format,
    pub is_coloured: bool,
}

/// Puts the entries of all resources into one output.
pub(super) struct Printer {
    format: Format,
    is_empty: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonResource<'a> {
    file: &'a str,
    line: Option<u32>,
    api_version: Option<&'a str>,
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: &'a str,
    update: bool,
    valid: bool,
    errors: Vec<JsonRemark<'a>>,
    unchecked: Vec<JsonRemark<'a>>,
    warnings: Vec<JsonRemark<'a>>,
    pruned: Vec<&'a str>,
    stored: &'a Value,
}

#[derive(Serialize)]
struct JsonRemark<'a> {
    rule: &'static str,
    field: &'a str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<u32>,
}

impl Style {
    pub fn entries(self, report: &Report) -> Vec<String> {
        let remarks = report.remarks.iter();
        let annotations = remarks.clone().map(|remark| annotation(report, remark));
        match self.format {
            Format::Text => remarks.map(|remark| self.line(report, remark)).collect(),
            Format::Json => vec![inert::json(&json(report))],
            Format::Github => annotations.map(|annotation| ci::github(&[annotation])).collect(),
            Format::Sarif => {
                annotations.map(|annotation| inert::json(&ci::sarif_result(&annotation).to_string())).collect()
            }
        }
    }

    fn line(self, report: &Report, remark: &Remark) -> String {
        let (label, colour) = match remark.severity {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Unchecked => ("unchecked", AnsiColor::Magenta),
            Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Note => ("note", AnsiColor::Cyan),
        };
        let style = if self.is_coloured { colour.on_default().bold() } else { anstyle::Style::new() };
        let (place, text) = (remark.origin.to_string(), format!("{}: {}", report.title(), sentence(remark)));
        format!("{}: {style}{label}{style:#}: {}\n", inert::line(&place), inert::line(&text))
    }
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, is_empty: true }
    }

    /// The opening waits for the first entry, so that a run which fails before that prints nothing.
    pub fn join(&mut self, entries: &[String]) -> String {
        let Some(opening) = self.opening().filter(|_| !entries.is_empty()) else { return entries.concat() };
        format!("{}\n{}", if mem::take(&mut self.is_empty) { opening } else { "," }, entries.join(",\n"))
    }

    pub fn finish(self, summary: &Summary) -> String {
        let opening = self.opening().filter(|_| self.is_empty).unwrap_or_default();
        match self.format {
            Format::Text | Format::Github => format!("{}\n", inert::line(&summary.to_string())),
            Format::Json => format!("{opening}\n],\"summary\":{}}}\n", summary.to_json()),
            Format::Sarif => {
                let text = |meaning: &str| RuleText { summary: meaning.to_owned(), help: meaning.to_owned() };
                let rules = Topic::ALL.map(Topic::rule).map(|(id, meaning)| (id, text(meaning)));
                format!("{opening}\n{}\n", ci::sarif_closing(&rules))
            }
        }
    }

    fn opening(&self) -> Option<&'static str> {
        match self.format {
            Format::Text | Format::Github => None,
            Format::Json => Some("{\"resources\":["),
            Format::Sarif => Some(ci::SARIF_OPENING),
        }
    }
}

fn sentence(remark: &Remark) -> String {
    if remark.field.is_empty() { remark.message.clone() } else { format!("{}: {}", remark.field, remark.message) }
}

fn annotation(report: &Report, remark: &Remark) -> Annotation {
    let level = match remark.severity {
        Severity::Error | Severity::Unchecked => Level::Error,
        Severity::Warning => Level::Warning,
        Severity::Note => Level::Note,
    };
    let (rule, _) = remark.topic.rule();
    Annotation { rule, level, title: report.title(), message: sentence(remark), origin: remark.origin.clone() }
}

fn json(report: &Report) -> String {
    let remarks = |severity| report.with_severity(severity).map(json_remark).collect();
    let is_pruned = |remark: &&Remark| matches!(remark.topic, Topic::UnknownField | Topic::LostInStorage);
    let document = report.document;
    let resource = JsonResource {
        file: &document.file,
        line: document.origin().line(),
        api_version: document.api_version(),
        kind: document.kind(),
        namespace: document.namespace(),
        name: report.name(),
        update: report.is_update,
        valid: !report.has(Severity::Error) && !report.has(Severity::Unchecked),
        errors: remarks(Severity::Error),
        unchecked: remarks(Severity::Unchecked),
        warnings: remarks(Severity::Warning),
        pruned: report.remarks.iter().filter(is_pruned).map(|remark| remark.field.as_str()).collect(),
        stored: &report.stored,
    };
    serde_json::to_string(&resource).expect("strings, numbers and JSON values can always be written")
}

fn json_remark(remark: &Remark) -> JsonRemark<'_> {
    let Remark { topic, severity: _, field, message, origin } = remark;
    JsonRemark { rule: topic.rule().0, field, message, file: origin.file(), line: origin.line() }
}
