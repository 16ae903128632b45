//! Files and folders as a commit has them.

use std::path::Path;

use crdsmith_model::prose::code;
use crdsmith_model::{Error, Origin, Result};

use super::file::{self, File, Reading};
use super::{Diagnostic, Sink, chart, program};

pub(super) struct Revision<'a> {
    reference: &'a str,
    commit: String,
}

enum Object {
    File(Vec<u8>),
    Folder {
        id: String,
    },
    Missing,
    /// A link that loops or leaves the repository.
    Unreachable,
}

impl<'a> Revision<'a> {
    /// `A...B` is the merge base of the two, and either defaults to `HEAD`.
    pub fn resolve(reference: &'a str) -> Result<Self> {
        let Some((left, right)) = reference.split_once("...") else {
            return Ok(Self { reference, commit: commit(reference)? });
        };
        let [left, right] = [left, right].map(|side| commit(if side.is_empty() { "HEAD" } else { side }));
        let base = program::run("git", &["merge-base", &left?, &right?], &[])?.map_err(|_| {
            let remedy = if is_shallow() { DEEPEN } else { "name a ref that shares history with this branch" };
            Error::new(format!("{} has no merge base here", code(reference))).remedy(remedy)
        })?;
        Ok(Self { reference, commit: first_line(&base) })
    }

    pub fn lacks(&self, path: &str) -> Result<bool> {
        Ok(matches!(self.locate(path)?.1, Object::Missing))
    }

    pub fn read(&self, path: &str, reading: Reading, notes: &mut Vec<Diagnostic>, sink: Sink) -> Result<()> {
        let (path, object) = self.locate(path)?;
        let (in_folder, files) = match object {
            Object::Folder { id } => (true, self.files(&path, &id)?),
            object => (false, vec![(path, object)]),
        };
        let mut last_chart = (None, None);
        for (path, object) in files {
            let name = format!("git:{}:{}", self.reference, path.trim_start_matches("./"));
            let Object::File(bytes) = object else {
                if in_folder && !file::is_wanted(path.rsplit('/').next().unwrap_or_default()) {
                    notes.push(Diagnostic::note(
                        Origin::in_file(name, 0),
                        "skipped a submodule or a link that is no manifest",
                    ));
                    continue;
                }
                let error = Error::new("the commit has no such file or folder").at(&Origin::in_file(name, 0));
                return Err(error.remedy("give the path from the current folder, as `git ls-tree -r REF` lists it"));
            };
            let folder = Path::new(&path).parent().map(Path::to_owned);
            if last_chart.0 != folder {
                let exists = |file: &Path| self.lacks(&file.to_string_lossy()).is_ok_and(|lacks| !lacks);
                last_chart = (folder, chart::holding(Path::new(&path), exists).map(chart::name));
            }
            File { name: name.into(), in_folder, chart: last_chart.1.clone() }.read(
                &bytes[..],
                reading,
                notes,
                sink,
            )?;
        }
        Ok(())
    }

    /// A path counts from the current folder, like the other side's; failing that, from the top.
    fn locate(&self, path: &str) -> Result<(String, Object)> {
        let current = std::env::current_dir().unwrap_or_default();
        let relative = Path::new(path).strip_prefix(current).unwrap_or(Path::new(path));
        let relative = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let relative = relative.trim_end_matches('/');
        if Path::new(relative).is_absolute() || relative.contains('\n') {
            return Err(Error::new("git cannot look up this path").remedy("give the path from the current folder"));
        }
        let spellings = [format!("./{}", relative.trim_start_matches("./")), relative.to_owned()];
        let objects = self.objects(&spellings)?;
        let found = spellings.into_iter().zip(objects).find(|(_, object)| !matches!(object, Object::Missing));
        Ok(found.unwrap_or((relative.to_owned(), Object::Missing)))
    }

    fn files(&self, folder: &str, id: &str) -> Result<Vec<(String, Object)>> {
        let listing = git(&["ls-tree", "-r", "-z", "--full-tree", id], &[])?;
        let mut paths: Vec<_> = String::from_utf8_lossy(&listing)
            .split('\0')
            .filter_map(|entry| entry.split_once('\t'))
            .filter(|(mode, name)| {
                file::is_wanted(name) || !(mode.starts_with("100") || name.split('/').any(file::is_hidden))
            })
            .map(|(_, name)| format!("{}/{name}", folder.trim_end_matches('/')))
            .collect();
        if let Some(path) = paths.iter().find(|path| path.contains('\n')) {
            return Err(Error::new(format!("git cannot look up {}", code(path))).remedy("rename the file"));
        }
        // The order of a folder on disk.
        paths.sort_by(|left, right| Path::new(left).cmp(Path::new(right)));
        let objects = self.objects(&paths)?;
        let is_other_file = |(path, object): &(String, Object)| {
            matches!(object, Object::File(_)) && !file::is_wanted(path.rsplit('/').next().unwrap_or_default())
        };
        Ok(paths.into_iter().zip(objects).filter(|file| !is_other_file(file)).collect())
    }

    fn objects(&self, paths: &[String]) -> Result<Vec<Object>> {
        let request: String = paths.iter().map(|path| format!("{}:{path}\n", self.commit)).collect();
        let answer = git(&["cat-file", "--batch", "--follow-symlinks"], request.as_bytes())?;
        let mut rest = &answer[..];
        Ok(paths.iter().map(|_| next_object(&mut rest)).collect())
    }
}

const DEEPEN: &str = "this clone is shallow: run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, \
                      or check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab";

fn next_object(answer: &mut &[u8]) -> Object {
    let header = first_line(answer);
    *answer = answer.get(header.len() + 1..).unwrap_or_default();
    let words: Vec<_> = header.split(' ').collect();
    let Some(size) = words.last().and_then(|size| size.parse::<usize>().ok()) else { return Object::Missing };
    let content = answer.get(..size).unwrap_or_default();
    *answer = answer.get(size.saturating_add(1)..).unwrap_or_default();
    match words[..] {
        [_, "blob", _] => Object::File(content.to_vec()),
        [id, "tree", _] => Object::Folder { id: id.to_owned() },
        _ => Object::Unreachable,
    }
}

fn commit(reference: &str) -> Result<String> {
    let name = format!("{reference}^{{commit}}");
    match program::run("git", &["rev-parse", "--verify", "--quiet", "--end-of-options", &name], &[])? {
        Ok(id) => Ok(first_line(&id)),
        Err(complaint) if !complaint.is_empty() => Err(failed(&complaint)),
        Err(_) => Err(Error::new(format!("git knows no commit {}", code(reference))).remedy(if is_shallow() {
            DEEPEN
        } else {
            "check the name against `git branch --all` and `git tag`, or run `git fetch` first"
        })),
    }
}

fn is_shallow() -> bool {
    git(&["rev-parse", "--is-shallow-repository"], &[]).is_ok_and(|answer| first_line(&answer) == "true")
}

fn git(arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    program::run("git", arguments, input)?.map_err(|complaint| failed(&complaint))
}

fn failed(complaint: &str) -> Error {
    Error::new(format!("git failed: {complaint}")).remedy("run the command inside the repository, on a path within it")
}

fn first_line(output: &[u8]) -> String {
    String::from_utf8_lossy(output.split(|&byte| byte == b'\n').next().unwrap_or_default()).into_owned()
}
