//! What a SOURCE argument names.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crdsmith_model::prose::code;
use crdsmith_model::{Definition, Error, Origin, Result};

use super::rendered::Chart;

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
    Kustomize(Box<Self>),
    Helm(Box<Chart>),
    Gitops(Box<Self>),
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
    pub fn origin(&self) -> Origin {
        Origin::in_file(self.to_string(), 0)
    }

    /// The path or the place in a commit that it is read or rendered from.
    pub(crate) fn files(&self) -> Option<&Self> {
        match self {
            Self::Path(_) | Self::Git { .. } => Some(self),
            Self::Kustomize(place) | Self::Gitops(place) => Some(place),
            Self::Helm(chart) => Some(&chart.place),
            Self::Stdin | Self::Cluster { .. } | Self::Text { .. } | Self::Crds { .. } => None,
        }
    }

    pub(super) fn is_rendered(&self) -> bool {
        matches!(self, Self::Kustomize(_) | Self::Helm(_) | Self::Gitops(_))
    }

    /// `PATH` or `git:REF:PATH`.
    pub(super) fn place(argument: &str) -> Result<Self> {
        match argument.strip_prefix("git:").map(|rest| rest.split_once(':')) {
            None if argument.is_empty() => {
                Err(Error::new("the source is an empty string").remedy("name a file or a folder"))
            }
            None => Ok(Self::Path(argument.into())),
            Some(Some((reference, path))) if !reference.is_empty() => {
                Ok(Self::Git { reference: reference.to_owned(), path: path.to_owned() })
            }
            Some(_) => Err(Error::new(format!("{} needs both a ref and a path", code(argument)))
                .remedy("write git:REF:PATH, such as git:origin/main:config/crd")),
        }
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
        Ok(match argument.split_once(':') {
            Some(("cluster", context)) => Self::Cluster { context: (!context.is_empty()).then(|| context.to_owned()) },
            Some(("kustomize", place)) => Self::Kustomize(Box::new(Self::place(place)?)),
            Some(("helm", chart)) => Self::Helm(Box::new(Chart::parse(chart)?)),
            Some(("gitops", place)) => Self::Gitops(Box::new(Self::place(place)?)),
            None if argument == "-" => Self::Stdin,
            _ => Self::place(argument)?,
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Text { name, .. } | Self::Crds { name, .. } => f.write_str(name),
            Self::Kustomize(place) => write!(f, "kustomize:{place}"),
            Self::Helm(chart) => write!(f, "helm:{}", chart.label),
            Self::Gitops(place) => write!(f, "gitops:{place}"),
            Self::Stdin => f.write_str("<stdin>"),
            Self::Git { reference, path } => write!(f, "git:{reference}:{path}"),
            Self::Cluster { context } => write!(f, "cluster:{}", context.as_deref().unwrap_or_default()),
        }
    }
}
