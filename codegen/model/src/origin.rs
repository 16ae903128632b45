//! Where something was written: a line of a manifest, or a Rust type and field.

use std::fmt;
use std::sync::Arc;

/// The place that a message names.
///
/// Origins are always equal, so that a derived comparison of the model sees content only.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    #[default]
    Unknown,
    /// Lines count from one; zero stands for the whole file.
    File {
        name: Arc<str>,
        line: u32,
    },
    Rust(Arc<RustOrigin>),
}

/// A Rust type, or one field or variant of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RustOrigin {
    /// The name of the type that declares the field, without its module.
    pub owner: String,
    pub field: Option<String>,
    pub file: String,
    pub line: u32,
    /// The name of the field's own type, where that is a struct or an enum.
    pub type_name: Option<String>,
    pub foreign: Option<Foreign>,
}

/// Says that a node comes from a type with only a `JsonSchema`, which takes no markers. The origin around it is the
/// nearest field that does. Types have their names in schemars, such as `io.k8s.api.core.v1.PodSpec`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Foreign {
    /// The type that declares the node, if that is such a type.
    pub owner: Option<String>,
    /// The node's own type, if that is one.
    pub ty: Option<String>,
    /// The keywords that markers set on the node from outside.
    pub marked: Vec<&'static str>,
}

impl Origin {
    pub fn in_file(name: impl Into<Arc<str>>, line: u32) -> Self {
        Self::File { name: name.into(), line }
    }

    pub fn file(&self) -> Option<&str> {
        match self {
            Self::Unknown => None,
            Self::File { name, .. } => Some(name),
            Self::Rust(rust) => Some(&rust.file),
        }
    }

    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Unknown => None,
            Self::File { line, .. } => (*line > 0).then_some(*line),
            Self::Rust(rust) => Some(rust.line),
        }
    }

    pub fn rust(&self) -> Option<&RustOrigin> {
        match self {
            Self::Rust(rust) => Some(rust),
            Self::Unknown | Self::File { .. } => None,
        }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    /// Another line of the same manifest. Other origins stay as they are.
    pub fn with_line(&self, line: u32) -> Self {
        match self {
            Self::File { name, .. } => Self::File { name: name.clone(), line },
            Self::Unknown | Self::Rust(_) => self.clone(),
        }
    }
}

impl RustOrigin {
    /// `Helm::kube_version`, or `Helm` for the type itself.
    pub fn item(&self) -> String {
        match &self.field {
            Some(field) => format!("{}::{field}", self.owner),
            None => self.owner.clone(),
        }
    }
}

impl Foreign {
    /// `PodSpec` for `io.k8s.api.core.v1.PodSpec`.
    pub fn short(name: &str) -> &str {
        name.rsplit('.').next().unwrap_or(name)
    }
}

/// Follows the field that leads to the node.
impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ty.as_deref().map(Self::short), self.owner.as_deref().map(Self::short)) {
            (Some(ty), Some(owner)) => write!(f, ", {ty} in {owner}"),
            (Some(ty), None) => write!(f, ", {ty}"),
            (None, Some(owner)) => write!(f, ", in {owner}"),
            (None, None) => Ok(()),
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => Ok(()),
            Self::File { name, line: 0 } => f.write_str(name),
            Self::File { name, line } => write!(f, "{name}:{line}"),
            Self::Rust(rust) => {
                let foreign = rust.foreign.as_ref().map(Foreign::to_string).unwrap_or_default();
                write!(f, "{}:{} ({}{foreign})", rust.file, rust.line, rust.item())
            }
        }
    }
}
