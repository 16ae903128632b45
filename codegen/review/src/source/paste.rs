//! Removes what surrounds a manifest that was copied from a page. Every line keeps its number.

use crdsmith_model::prose;

const MOST_TITLE_LINES: usize = 5;

pub(super) fn has_lost_line_breaks(text: &str) -> bool {
    let is_run_together = |line: &str| {
        line.contains("apiVersion: ")
            && line.contains(" kind: ")
            && line.contains(" metadata: ")
            && !line.contains(", kind: ")
    };
    let longest = text.lines().max_by_key(|line| line.len()).unwrap_or_default();
    is_run_together(longest) && longest.len() * 2 > text.len()
}

/// The text without its surroundings, and what they were.
pub(super) fn clean(text: &str) -> (String, Option<String>) {
    let mut lines: Vec<_> = text.lines().collect();
    let repairs = [
        (remove_fences(&mut lines), "the Markdown around the code"),
        (remove_gutter(&mut lines), "the line numbers"),
        (remove_title(&mut lines), "the title"),
    ];
    let ignored = prose::list(repairs.iter().filter(|(done, _)| *done).map(|(_, what)| what));
    (lines.join("\n") + "\n", (!ignored.is_empty()).then_some(ignored))
}

/// Keeps the blocks of YAML and JSON, each as a document.
fn remove_fences(lines: &mut [&str]) -> bool {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    // What follows a manifest is part of it, and its fault.
    if !lines.iter().take_while(|line| !starts_manifest(line)).any(|line| is_fence(line)) {
        return false;
    }
    let (mut keeps_block, mut margin) = (None, 0);
    for line in lines {
        let indent = line.len() - line.trim_start_matches(' ').len();
        // A deeper fence is text within the manifest.
        if is_fence(line) && (keeps_block.is_none() || indent <= margin) {
            margin = indent;
            let language = line.trim_start_matches([' ', '`', '~']).split_whitespace().next().unwrap_or_default();
            let is_data = ["", "yaml", "yml", "json"].iter().any(|known| language.eq_ignore_ascii_case(known));
            keeps_block = keeps_block.xor(Some(is_data));
            *line = if keeps_block.is_some() && language != "json" { "---" } else { "" };
        } else {
            *line = if keeps_block == Some(true) { &line[margin.min(indent)..] } else { "" };
        }
    }
    true
}

/// A gutter counts up by one on every line from its first to the end of the manifest.
fn remove_gutter(lines: &mut [&str]) -> bool {
    let Some(first) = lines.iter().take(2 * MOST_TITLE_LINES).position(|line| numbered(line).is_some()) else {
        return false;
    };
    let end = lines.iter().rposition(|line| !line.trim().is_empty()).map_or(first, |last| last + 1);
    let Some(rows) = lines[first..end].iter().map(|line| numbered(line)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if rows.len() < 3 || !rows.windows(2).all(|pair| pair[0].0.checked_add(1) == Some(pair[1].0)) {
        return false;
    }
    // Numbers may be padded on the right, so the text starts in one column or at one distance from them.
    let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
    let filled = || rows.iter().zip(&lines[first..end]).filter(|((_, rest), _)| !rest.trim().is_empty());
    let distance = filled().map(|((_, rest), _)| indent(rest)).min().unwrap_or(0);
    let column = filled().map(|((_, rest), line)| line.len() - rest.len() + indent(rest)).min().unwrap_or(0);
    let is_padded = filled().all(|((_, rest), line)| line.len() - rest.len() < column);
    for (line, (_, rest)) in lines[first..end].iter_mut().zip(rows) {
        *line = if is_padded && distance > 0 { line.get(column..) } else { rest.get(distance..) }.unwrap_or_default();
    }
    true
}

/// Splits a line into its number and what follows the number's bar or colon.
fn numbered(line: &str) -> Option<(u64, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let after_bar = rest.strip_prefix([':', '.']).or_else(|| rest.trim_start().strip_prefix(['|', '│', '→']));
    Some((number, after_bar.unwrap_or(rest)))
}

fn remove_title(lines: &mut [&str]) -> bool {
    let Some(start) = lines.iter().position(|line| starts_manifest(line) || line.starts_with(['{', '['])) else {
        return false;
    };
    let is_filler = |line: &str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("---");
    let is_yaml = |line: &str| {
        let key = line.split_once(": ").map_or(line.trim_end().strip_suffix(':'), |(key, _)| Some(key));
        line.starts_with([' ', '\t', '-']) || key.is_some_and(|key| !key.contains([' ', '.', '/']))
    };
    let mut title: Vec<_> = lines[..start].iter_mut().filter(|line| !is_filler(line)).collect();
    if title.is_empty() || title.len() > MOST_TITLE_LINES || title.iter().any(|line| is_yaml(line)) {
        return false;
    }
    title.iter_mut().for_each(|line| **line = "");
    true
}

fn starts_manifest(line: &str) -> bool {
    ["apiVersion:", "kind:", "metadata:"].iter().any(|key| line.starts_with(key))
}
