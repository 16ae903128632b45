//! Adds and removes waivers in the text of `crdsmith.yaml`, and leaves every other line as it is.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crdsmith_model::{Error, Node, Origin, Result, yaml};
use serde_json::Value;

use super::config::Config;
use super::waiver::Waiver;

impl Config {
    /// Changes the waivers here and in `file`, which need not exist. `removed` are positions among them.
    pub fn rewrite(&mut self, file: &Path, removed: &[usize], added: Vec<Waiver>) -> Result<()> {
        let name = file.display().to_string();
        let text = match fs::read_to_string(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.map_err(|error| Error::io("read the settings", file, &error))?,
        };
        let kept = self.waivers.iter().enumerate().filter(|(position, _)| !removed.contains(position));
        let waivers: Vec<_> = kept.map(|(_, waiver)| waiver).chain(&added).cloned().collect();
        let is_right = |text: &String| Self::parse(text, name.clone()).is_ok_and(|read| read.waivers == waivers);
        let text = edited(&text, removed, &added).filter(is_right).ok_or_else(|| {
            Error::new("cannot edit the waivers as they are laid out, so the file is unchanged")
                .at(&Origin::in_file(name.as_str(), 0))
                .remedy("write `waivers:` as a list with a `- ` for each, and without anchors")
        })?;
        replace(file, &text).map_err(|error| Error::io("write the settings", file, &error))?;
        self.waivers = waivers;
        self.file.get_or_insert(name);
        Ok(())
    }
}

fn edited(text: &str, removed: &[usize], added: &[Waiver]) -> Option<String> {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let documents = yaml::settings(text.trim_start_matches('\u{feff}'), &"".into()).ok()?;
    let keys = documents.iter().find(|root| root.is_map()).map_or(&[][..], Node::entries);
    let index = |node: &Node| (node.line as usize).saturating_sub(1);
    let end_of_all = end_of(&lines, 0..lines.len());

    let (mut end, mut margin) = (end_of_all, String::new());
    if let Some(position) = keys.iter().position(|(key, _)| key == "waivers") {
        let list = &keys[position].1;
        end = end_of(&lines, index(list)..keys.get(position + 1).map_or(end_of_all, |(_, next)| index(next)));
        let dash = |item: &Node| lines.get(..=index(item))?.iter().rposition(|line| line.trim_start().starts_with('-'));
        let starts: Vec<_> = list.items().iter().map(dash).collect::<Option<_>>()?;
        match starts.first() {
            Some(first) => margin = lines[*first].split('-').next()?.to_owned(),
            None => {
                let line = lines.get_mut(index(list))?;
                let (key, rest) = line.split_once(':')?;
                *line = format!("{key}:{}", rest.find('#').map(|at| format!(" {}", &rest[at..])).unwrap_or_default());
            }
        }
        let spans = removed.iter().map(|&position| {
            let start = *starts.get(position)?;
            Some(start..end_of(&lines, start..starts.get(position + 1).copied().unwrap_or(end)))
        });
        let mut spans: Vec<_> = spans.collect::<Option<_>>()?;
        spans.sort_by_key(|span| span.start);
        for span in spans.into_iter().rev() {
            end = end.checked_sub(span.len())?;
            lines.drain(span);
        }
    } else {
        end = if keys.is_empty() { lines.len() } else { end } + 1;
        lines.insert(end - 1, "waivers:".to_owned());
    }
    lines.splice(end..end, added.iter().flat_map(waiver_lines).map(|line| format!("{margin}{line}")));
    Some(lines.into_iter().map(|line| line + ending).collect())
}

/// Where `range` ends without the comments and blank lines that lead to the next part.
fn end_of(lines: &[String], range: Range<usize>) -> usize {
    let is_content = |line: &String| !matches!(line.trim(), "" | "---" | "...") && !line.trim_start().starts_with('#');
    let last = lines.get(range.clone()).and_then(|lines| lines.iter().rposition(is_content));
    last.map_or(range.start, |last| range.start + last + 1)
}

fn waiver_lines(waiver: &Waiver) -> Vec<String> {
    let entries = waiver.scope().chain([("reason", waiver.reason.clone())]);
    let text: String = entries.map(|(key, value)| yaml::write(&Value::from_iter([(key, value)]))).collect();
    text.lines().enumerate().map(|(number, line)| format!("{} {line}", if number == 0 { '-' } else { ' ' })).collect()
}

/// Atomically, through a link, and with the permissions that the file had.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let permissions = fs::File::options().append(true).create(true).open(file)?.metadata()?.permissions();
    let file = file.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.persist(file).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEW: &str = "- rule: field-removed\n  reason: 'a: b'\n";

    fn edit(text: &str, removed: &[usize]) -> String {
        let added = Config::parse(&format!("waivers:\n{NEW}"), String::new()).unwrap().waivers;
        edited(text, removed, &added).unwrap()
    }

    #[test]
    fn waivers_are_added_wherever_the_list_is_or_is_not() {
        assert_eq!(edit("", &[]), format!("waivers:\n{NEW}"));
        assert_eq!(edit("# Ours.\n", &[]), format!("# Ours.\nwaivers:\n{NEW}"));
        assert_eq!(edit("fail-on: any # all", &[]), format!("fail-on: any # all\nwaivers:\n{NEW}"));
        assert_eq!(edit("waivers: [] # none\n\nalpha:\n", &[]), format!("waivers: # none\n{NEW}\nalpha:\n"));
        assert_eq!(edit("\u{feff}waivers:\r\n", &[]), format!("\u{feff}waivers:\n{NEW}").replace('\n', "\r\n"));
    }

    #[test]
    fn comments_and_indents_stay() {
        let text = "waivers:\n  # One.\n  - rule: type-changed\n    reason: |\n      - x\n\n  # Two.\n  - {rule: field-added, reason: y}\n\n# Rest.\nfail-on: any\n";
        let expected = "waivers:\n  # One.\n\n  # Two.\n  - {rule: field-added, reason: y}\n  - rule: field-removed\n    reason: 'a: b'\n\n# Rest.\nfail-on: any\n";
        assert_eq!(edit(text, &[0]), expected);
    }
}
