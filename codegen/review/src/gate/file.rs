//! Finds and reads `crdsmith.yaml`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crdsmith_model::{Error, Origin, Result};

use super::config::Config;

const NAMES: [&str; 2] = ["crdsmith.yaml", "crdsmith.yml"];

/// Room for some five thousand waivers.
const MOST_BYTES: u64 = 1 << 20;

impl Config {
    /// The file that [`load`](Self::load) reads, or else where to start one.
    pub fn path(file: Option<&Path>, folder: &Path) -> PathBuf {
        file.map(Path::to_owned).or_else(|| nearest(folder)).unwrap_or_else(|| folder.join(NAMES[0]))
    }

    /// Reads `file`, or else the `crdsmith.yaml` nearest to `folder`. With neither, the defaults apply.
    pub fn load(file: Option<&Path>, folder: &Path) -> Result<Self> {
        let Some(path) = file.map(Path::to_owned).or_else(|| nearest(folder)) else { return Ok(Self::default()) };
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| crate::source::decoded(file).take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io("read the settings", &path, &error))?;
        let name =
            path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(&path).display().to_string();
        if bytes.len() as u64 > MOST_BYTES {
            let error = Error::new("the settings are larger than 1 MiB").at(&Origin::in_file(name, 0));
            return Err(error.remedy("remove the waivers that no longer match"));
        }
        Self::parse(String::from_utf8_lossy(&bytes).as_ref(), name)
    }
}

/// Looks upward only within a repository, so that a stray file in a home folder cannot soften a gate.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder.join(".")).ok()?;
    let height = absolute.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let folders = (0..=height).map(|up| folder.join(PathBuf::from_iter(std::iter::repeat_n("..", up))));
    folders.flat_map(|folder| NAMES.map(|name| folder.join(name))).find(|path| path.exists())
}
