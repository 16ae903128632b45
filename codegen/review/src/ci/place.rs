//! The file of the checkout that an annotation goes on.

use std::fs;
use std::path::{Path, PathBuf};

use crdsmith_model::Origin;

use crate::source::{self, tidy};

/// As CI systems match it: from the top of the repository where it can be, with forward slashes.
pub(super) struct Place {
    pub file: String,
    pub line: Option<u32>,
}

impl Place {
    pub fn of(origin: &Origin) -> Option<Self> {
        let current = std::env::current_dir().unwrap_or_default();
        let top = current.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&current);
        let (file, line) = match origin.file()?.split_once(':') {
            // A line of another commit means nothing here.
            Some(("git", place)) => (in_checkout(place.split_once(':')?.1, &current, top), None),
            Some(("cluster" | "helm" | "kustomize", _)) => return None,
            _ => (tidy(&current.join(origin.file()?)), origin.line()),
        };
        let file = file.strip_prefix(top).unwrap_or(&file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Some(Self { file, line })
    }
}

/// A commit's file or, if it was deleted, its nearest neighbour: nothing is shown on a file that is not there.
fn in_checkout(path: &str, current: &Path, top: &Path) -> PathBuf {
    let spellings = [top, current].map(|base| tidy(&base.join(path)));
    let is_there = |file: &&PathBuf| file.ancestors().take(2).filter(|part| part.exists()).count();
    let file = spellings.iter().max_by_key(is_there).unwrap_or(&spellings[1]);
    let folders = || file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let kustomizations = folders().take(2).flat_map(|folder| source::KUSTOMIZATIONS.map(|name| folder.join(name)));
    let manifests = folders().filter_map(|folder| {
        let files = fs::read_dir(folder).ok()?.filter_map(Result::ok);
        files.filter(|file| source::is_wanted(&file.file_name().to_string_lossy())).map(|file| file.path()).min()
    });
    [file.clone()]
        .into_iter()
        .chain(kustomizations)
        .chain(manifests)
        .find(|file| file.is_file())
        .unwrap_or(file.clone())
}
