//! Recognizes the manifests of a chart, above all those of its `crds/`, which Helm installs but never upgrades.

use std::iter::Peekable;
use std::path::Path;
use std::vec;

use crdsmith_model::ChartPart;

pub(super) const COMMENT: &str = "# Source: ";

/// The folder of the chart, if `file` lies in its `crds/`.
pub(super) fn holding(file: &Path, exists: impl Fn(&Path) -> bool) -> Option<&Path> {
    let crd_folders = file.ancestors().filter(|folder| folder.ends_with("crds"));
    crd_folders.filter_map(Path::parent).find(|chart| exists(&chart.join("Chart.yaml")))
}

pub(super) fn name(folder: &Path) -> String {
    folder.file_name().map_or(".".into(), |name| name.to_string_lossy().into_owned())
}

/// The `# Source:` comments of `helm template`, each of which holds until the next.
pub(super) struct Comments<'a> {
    ahead: Peekable<vec::IntoIter<(u32, &'a str)>>,
    current: &'a str,
}

impl<'a> Comments<'a> {
    pub fn of(text: &'a str) -> Self {
        let lines = if text.contains(COMMENT) { text } else { "" }.lines();
        let comments: Vec<_> =
            (1..).zip(lines).filter_map(|(number, line)| Some((number, line.strip_prefix(COMMENT)?))).collect();
        Self { ahead: comments.into_iter().peekable(), current: "" }
    }

    /// The chart of the document at `line`. Lines are asked for in order.
    pub fn at(&mut self, line: u32) -> Option<ChartPart> {
        while let Some((_, path)) = self.ahead.next_if(|(number, _)| *number <= line) {
            self.current = path;
        }
        // The path alternates between a chart's name and one of its folders: `shop/charts/base/crds/a.yaml`.
        let mut parts = self.current.split('/');
        let is_stored = self.current.split('/').nth(1) != Some("charts");
        let part = |name: &str, is_template| Some(ChartPart { name: name.to_owned(), is_template, is_stored });
        loop {
            match (parts.next()?, parts.next()?) {
                (chart, "crds") => return part(chart, false),
                (chart, "templates") => return part(chart, true),
                (_, "charts") => {}
                ("crds", _) if self.current.starts_with("crds/") && !self.current.contains("/templates/") => {
                    return part(".", false);
                }
                _ => return None,
            }
        }
    }
}
