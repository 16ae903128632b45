//! What a SOURCE argument names.

use std::path::PathBuf;
use std::str::FromStr;
use std::{fmt, io};

use crdsmith_model::prose::code;
use crdsmith_model::{Definition, Document, Error, Node, Origin, Result};

use super::file::{File, Reading};
use super::git::Revision;
use super::{Diagnostic, Sink, cluster, folder};

#[derive(Clone, Debug)]
pub enum Source {
    /// A file, a folder or a pipe.
    Path(PathBuf),
    Stdin,
    Git {
        reference: String,
        path: String,
    },
    Cluster {
        context: Option<String>,
    },
    /// Read as a file of this name would be.
    Text {
        name: String,
        text: String,
    },
    /// CRDs that are in memory, with their origins.
    Crds {
        name: String,
        crds: Vec<Definition>,
    },
}

impl Source {
    /// Every object. For a cluster, that is its CRDs.
    pub fn read(&self, notes: &mut Vec<Diagnostic>) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        self.each(Reading::Whole, &[cluster::CRDS.to_owned()], notes, &mut |document| {
            documents.push(document);
            Ok(())
        })?;
        Ok(documents)
    }

    /// Every object, in memory that does not grow with their number.
    /// From a cluster, it lists the `kinds`, each spelt `plural.version.group`.
    pub fn stream(&self, kinds: &[String], notes: &mut Vec<Diagnostic>, sink: Sink) -> Result<()> {
        self.each(Reading::Streamed, kinds, notes, sink)
    }

    /// Whether this names a commit that exists and a path that the commit lacks.
    pub fn is_absent_from_git(&self) -> Result<bool> {
        let Self::Git { reference, path } = self else { return Ok(false) };
        Revision::resolve(reference).and_then(|revision| revision.lacks(path)).map_err(|error| error.at(&self.origin()))
    }

    pub fn origin(&self) -> Origin {
        Origin::in_file(self.to_string(), 0)
    }

    fn each(&self, reading: Reading, kinds: &[String], notes: &mut Vec<Diagnostic>, sink: Sink) -> Result<()> {
        let outcome = match self {
            Self::Path(path) => folder::read(path, reading, notes, sink),
            Self::Stdin => File::named(self.to_string()).read(io::stdin().lock(), reading, notes, sink),
            Self::Git { reference, path } => {
                Revision::resolve(reference).and_then(|revision| revision.read(path, reading, notes, sink))
            }
            Self::Text { name, text } => File::named(name.as_str()).read(text.as_bytes(), reading, notes, sink),
            Self::Crds { name, crds } => crds.iter().try_for_each(|crd| {
                sink(Document { file: name.as_str().into(), root: Node::from_value(crd.to_json(), 0), chart: None })
            }),
            Self::Cluster { context } => cluster::list(context.as_deref(), kinds, notes, sink),
        };
        outcome.map_err(|error| error.at(&self.origin()))
    }
}

pub fn refuse_second_stdin<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Result<()> {
    if sources.into_iter().filter(|source| matches!(source, Source::Stdin)).count() > 1 {
        return Err(Error::new("standard input can be read only once, so it can be only one of the sources")
            .remedy("pass the other as a file or as <(command)"));
    }
    Ok(())
}

impl FromStr for Source {
    type Err = Error;

    fn from_str(argument: &str) -> Result<Self> {
        if let Some(context) = argument.strip_prefix("cluster:") {
            return Ok(Self::Cluster { context: (!context.is_empty()).then(|| context.to_owned()) });
        }
        match (argument, argument.strip_prefix("git:").map(|rest| rest.split_once(':'))) {
            ("-", _) => Ok(Self::Stdin),
            ("", _) => Err(Error::new("the source is an empty string").remedy("name a file or a folder")),
            (_, None) => Ok(Self::Path(argument.into())),
            (_, Some(Some((reference, path)))) if !reference.is_empty() => {
                Ok(Self::Git { reference: reference.to_owned(), path: path.to_owned() })
            }
            (_, Some(_)) => Err(Error::new(format!("{} needs both a ref and a path", code(argument)))
                .remedy("write git:REF:PATH, such as git:origin/main:config/crd")),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Text { name, .. } | Self::Crds { name, .. } => f.write_str(name),
            Self::Stdin => f.write_str("<stdin>"),
            Self::Git { reference, path } => write!(f, "git:{reference}:{path}"),
            Self::Cluster { context } => write!(f, "cluster:{}", context.as_deref().unwrap_or_default()),
        }
    }
}
