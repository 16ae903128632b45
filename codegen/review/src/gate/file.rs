//! Finds and reads `crdsmith.yaml`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crdsmith_model::prose::closest;
use crdsmith_model::{Error, Origin, Result};

use super::config::Config;

const NAMES: [&str; 2] = ["crdsmith.yaml", "crdsmith.yml"];

/// Room for some five thousand waivers.
const MOST_BYTES: u64 = 1 << 20;

impl Config {
    /// Reads `file`, or else the `crdsmith.yaml` nearest to `folder`. With neither, the defaults apply.
    pub fn load(file: Option<&Path>, folder: &Path) -> Result<Self> {
        let Some(path) = file.map(Path::to_owned).or_else(|| nearest(folder)) else { return Ok(Self::default()) };
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io("read the settings", &path, &error))?;
        let name =
            path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(&path).display().to_string();
        if bytes.len() as u64 > MOST_BYTES {
            let error = Error::new("the settings are larger than 1 MiB").at(&Origin::in_file(name, 0));
            return Err(error.remedy("remove the waivers that no longer match"));
        }
        Self::parse(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'), name)
    }

    pub fn parse(text: &str, name: String) -> Result<Self> {
        let config: Option<Self> = serde_yaml::from_str(text).map_err(|error| explain(&error, &name))?;
        Ok(Self { file: Some(name), ..config.unwrap_or_default() })
    }
}

/// Looks upward only within a repository, so that a stray file in a home folder cannot soften a gate.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder.join(".")).ok()?;
    let height = absolute.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let folders = (0..=height).map(|up| folder.join(PathBuf::from_iter(std::iter::repeat_n("..", up))));
    folders.flat_map(|folder| NAMES.map(|name| folder.join(name))).find(|path| path.exists())
}

fn explain(error: &serde_yaml::Error, file: &str) -> Error {
    let message = error.to_string();
    let (line, cause) = match error.location() {
        Some(at) => (at.line(), message.replacen(&format!(" at line {} column {}", at.line(), at.column()), "", 1)),
        None => (0, message),
    };
    let (cause, remedy) = match cause.split_once("\n  help: ") {
        Some((cause, remedy)) => (cause, remedy.to_owned()),
        None => (cause.as_str(), remedy(&cause)),
    };
    let cause = cause.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    Error::new(cause).at(&Origin::in_file(file, line.try_into().unwrap_or(0))).remedy(remedy)
}

/// serde quotes the word that it found and then those that it knows.
fn remedy(cause: &str) -> String {
    let mut quoted = cause.split('`').skip(1).step_by(2);
    match quoted.next().and_then(|found| closest(found, quoted)) {
        Some(guess) if cause.contains("unknown ") => format!("did you mean `{guess}`?"),
        _ if cause.contains("missing field `reason`") => "add a `reason` that says why the change is accepted".into(),
        _ => "`crdsmith diff --help` shows every setting".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gate::Threshold;

    fn error(text: &str) -> String {
        Config::parse(text, "c.yaml".into()).unwrap_err().to_string()
    }

    #[test]
    fn empty_files_and_sections_mean_the_defaults() {
        for text in ["", "# nothing yet\n", "---\n", "rules:\nalpha:\nreplay:\nwaivers:\n"] {
            assert_eq!(Config::parse(text, "c.yaml".into()).unwrap().fail_on, Threshold::Breaking, "{text}");
        }
    }

    #[test]
    fn slips_get_their_line_and_the_likely_fix() {
        for (text, line, fix) in [
            ("rules: {}\nfailOn: risky", 2, "did you mean `fail-on`?"),
            ("fail-on: braking", 1, "did you mean `breaking`?"),
            ("rules:\n  field-added: safe\n  feild-removed: safe", 3, "did you mean `field-removed`?"),
            ("waivers:\n- rule: field-removed\n  raeson: x", 3, "did you mean `reason`?"),
            ("waivers:\n- rule: field-removed", 2, "add a `reason`"),
            ("waivers:\n- rule: field-removed\n  reason: ' '", 3, "say why"),
            ("waivers:\n- rule: field-removed\n  reason: x\n  path: .spec.ports[0]", 4, "`[*]`"),
            ("alpha: never", 1, "--help"),
        ] {
            let error = error(text);
            assert!(error.starts_with(&format!("c.yaml:{line}: ")) && error.contains(fix), "{error}");
        }
    }
}
