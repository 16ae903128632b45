//! Files and folders on disk.

use std::collections::HashSet;
use std::path::Path;

use crdsmith_model::{Error, Origin, Result};
use walkdir::{DirEntry, WalkDir};

use super::file::{self, File};
use super::listing::{Content, Entry};
use super::{Diagnostic, chart};

pub(super) fn entries(root: &Path, notes: &mut Vec<Diagnostic>) -> Result<Vec<Entry>> {
    if !root.is_dir() {
        return Ok(vec![listed(root, root)]);
    }
    let mut entries = Vec::new();
    // Links can lead to one folder by exponentially many ways.
    let mut visited = HashSet::new();
    let is_entered = |entry: &DirEntry| {
        (entry.depth() == 0 || !file::is_hidden(&entry.file_name().to_string_lossy()))
            && (!entry.file_type().is_dir() || entry.path().canonicalize().map_or(true, |real| visited.insert(real)))
    };
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_entered) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => {
                entries.push(listed(entry.path(), root));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // A link that leads nowhere matters only if it is named like a manifest.
                if let Some(error) = error.io_error().filter(|_| is_wanted(&path) || path.is_dir()) {
                    return Err(Error::io("read it", &path, error));
                }
                let origin = Origin::in_file(path.display().to_string(), 0);
                notes.push(Diagnostic::note(origin, "skipped a link that loops or leads nowhere"));
            }
        }
    }
    Ok(entries)
}

fn is_wanted(path: &Path) -> bool {
    path.file_name().is_some_and(|name| file::is_wanted(&name.to_string_lossy()))
}

fn listed(path: &Path, root: &Path) -> Entry {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let chart = chart::holding(&absolute, Path::exists).map(chart::name);
    let file = File { name: path.display().to_string().into(), in_folder: path != root, chart };
    Entry { path: path.strip_prefix(root).unwrap_or(path).to_owned(), file, content: Content::Disk(path.to_owned()) }
}
