//! `cargo xtask migrate`: manifests in another API version.

mod file;
mod lines;

use std::collections::BTreeSet;
use std::path::Path;

use crdsmith_model::prose::{code, count, list, literal};
use crdsmith_model::{Definition, Diagnostic, Document, Error, Node, Origin, Result, yaml};
use crdsmith_review::source::Source;
use crdsmith_server::validate::{Endpoint, Validator};
use serde_json::Value;

use super::workspace::Workspace;
use crate::command::{Console, Outcome};
use crate::conversion::{How, Kind, Loss, Spellings};

const EXAMPLES: &str = "\
Examples:
  cargo xtask migrate examples/backup.yaml --to v1
  cargo xtask migrate deploy/ --to v1 --write

Exit status: 0 converted, 1 a file was left alone, 2 could not run.";

/// Rewrite manifests to another API version
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The manifests: a file, a folder, - or any other source
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<Source>,
    /// The API version to convert to, such as v1 or example.com/v1
    #[arg(long, value_name = "VERSION")]
    to: String,
    /// Change the files, and keep their comments [default: print all manifests]
    #[arg(long)]
    write: bool,
}

struct Migration<'a> {
    kinds: Vec<Kind>,
    to: &'a str,
    validator: Validator<'a>,
}

/// One resource in the wanted version.
struct Migrated<'a> {
    kind: &'a Kind,
    from: String,
    resource: Value,
    remarks: Vec<Diagnostic>,
}

impl Args {
    pub fn run(self, workspace: &Workspace, console: &mut Console) -> Result<Outcome> {
        if self.write && self.sources.iter().any(|source| !matches!(source, Source::Path(_))) {
            return Err(
                Error::new("`--write` can change only files and folders").remedy("leave it out to print the result")
            );
        }
        let (mut crds, mut kinds) = (Vec::new(), Vec::new());
        for release in workspace.histories.iter().map(|history| history.latest()) {
            for crd in release.generate()?.crds {
                kinds.extend(release.project.conversions(&crd.spec.group, &crd.spec.names.kind)?);
                crds.push(Definition { conversions: Default::default(), ..crd });
            }
        }
        let (group, to) = self.to.rsplit_once('/').map_or((None, &*self.to), |(group, to)| (Some(group), to));
        let known: BTreeSet<_> = kinds.iter().flat_map(|kind| &kind.versions).map(|version| code(version)).collect();
        kinds.retain(|kind| group.is_none_or(|group| group == kind.group));
        if !kinds.iter().any(|kind| kind.versions.contains(&to)) {
            let remedy = if known.is_empty() {
                "give a root type `older_version(…)`".to_owned()
            } else {
                format!("choose among {}", list(known))
            };
            return Err(Error::new(format!("no kind can be converted to {}", code(&self.to))).remedy(remedy));
        }
        let migration = Migration { kinds, to, validator: Validator::new(&crds) };

        let (mut documents, mut notes) = (Vec::new(), Vec::new());
        for source in &self.sources {
            documents.extend(source.read(&mut notes)?);
        }
        notes.iter().for_each(|note| console.note(&note.to_string()));
        if self.write { migration.write(&documents, console) } else { migration.print(&documents, console) }
    }
}

impl Migration<'_> {
    fn print(&self, documents: &[Document], console: &mut Console) -> Result<Outcome> {
        let migrated = documents.iter().map(|document| self.convert(&document.root, &document.origin()));
        let migrated: Vec<_> = migrated.collect::<Result<_>>()?;
        for (document, migrated) in documents.iter().zip(&migrated) {
            let resource =
                migrated.as_ref().map_or_else(|| document.root.to_value(), |migrated| migrated.resource.clone());
            console.print(&format!("---\n{}", yaml::write(&resource)));
        }
        migrated.iter().flatten().for_each(|migrated| migrated.tell(console));
        console.note(&format!("converted {} to {}", count(migrated.iter().flatten().count(), "resource"), self.to));
        Ok(Outcome::Passed)
    }

    fn write(&self, documents: &[Document], console: &mut Console) -> Result<Outcome> {
        let due = documents.iter().filter(|document| self.due(&document.root).is_some());
        let files: BTreeSet<_> = due.map(|document| &document.file).collect();
        let (mut resources, mut written) = (0, 0);
        for name in &files {
            match file::rewrite(Path::new(&***name), name, self) {
                Ok(migrated) => {
                    migrated.iter().for_each(|migrated| migrated.tell(console));
                    (resources, written) = (resources + migrated.len(), written + 1);
                }
                Err(error) => error.faults().iter().for_each(|fault| {
                    console.warn(
                        &Diagnostic { message: format!("left the file alone: {}", fault.message), ..fault.clone() }
                            .to_string(),
                    );
                }),
            }
        }
        console.note(&format!(
            "converted {} in {} to {}",
            count(resources, "resource"),
            count(written, "file"),
            self.to
        ));
        Ok(if written == files.len() { Outcome::Passed } else { Outcome::Findings })
    }

    /// The kind and the version of a resource that has to be converted.
    fn due<'n>(&self, root: &'n Node) -> Option<(&Kind, &'n str)> {
        let (group, from) = root.get("apiVersion")?.as_str()?.rsplit_once('/')?;
        let name = root.get("kind")?.as_str()?;
        let kind = self.kinds.iter().find(|kind| kind.group == group && kind.name == name)?;
        (from != self.to && kind.versions.contains(&self.to)).then_some((kind, from))
    }

    fn convert(&self, root: &Node, origin: &Origin) -> Result<Option<Migrated<'_>>> {
        let Some((kind, from)) = self.due(root) else { return Ok(None) };
        let mut resource = root.to_value();
        let losses = kind.convert(&mut resource, self.to, Spellings::Forgotten);
        let losses = losses.map_err(|error| Error::new(error.to_string()).at(origin).remedy("correct the resource"))?;
        let mut migrated = Migrated { kind, from: from.to_owned(), resource, remarks: Vec::new() };
        migrated.remarks = losses.iter().filter_map(|loss| self.remark(&migrated, loss, root, origin)).collect();
        // A patch is no valid resource in either version.
        let errors = |resource| self.validator.write(resource, None, Endpoint::Main).errors;
        if errors(root.to_value()).iter().all(|error| error.field == "apiVersion") {
            let refused =
                |error| Diagnostic::warning(origin.clone(), format!("{} refuses the result: {error}", self.to));
            migrated.remarks.extend(errors(migrated.resource.clone()).into_iter().map(refused));
        }
        Ok(Some(migrated))
    }

    fn remark(&self, migrated: &Migrated, loss: &Loss, root: &Node, origin: &Origin) -> Option<Diagnostic> {
        let value = loss
            .value
            .as_ref()
            .filter(|value| !value.is_null() && value.as_object().is_none_or(|fields| !fields.is_empty()))?;
        let place = migrated.kind.follow(&loss.path, loss.version, &migrated.from).unwrap_or_else(|| loss.path.clone());
        let origin = lines::node_at(root, &place).map_or(origin.clone(), |node| origin.with_line(node.line));
        let field = format!("{}, which is {},", code(&place.join(".")), literal(value));
        let image = migrated.kind.follow(&loss.path, loss.version, self.to);
        let image = image.and_then(|image| crate::laws::value_at(&migrated.resource, &image));
        Some(match (loss.how, image) {
            (How::Fingerprints, _) => return None,
            (How::Kept, _) => {
                Diagnostic::warning(origin, format!("{field} does not fit {} and is kept in an annotation", self.to))
            }
            (How::Spelling, Some(image)) => Diagnostic::note(origin, format!("{field} became {}", literal(image))),
            (How::Dropped, Some(image)) => {
                Diagnostic::warning(origin, format!("{field} was dropped for {}", literal(image)))
            }
            (How::Spelling | How::Dropped, None) => Diagnostic::warning(origin, format!("{field} was dropped")),
        })
    }
}

impl Migrated<'_> {
    fn tell(&self, console: &mut Console) {
        for remark in &self.remarks {
            let tell = if remark.level == crdsmith_model::Level::Note { Console::note } else { Console::warn };
            tell(console, &remark.to_string());
        }
    }
}
