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
            Self::Rust(rust) => write!(f, "{}:{} ({})", rust.file, rust.line, rust.item()),
        }
    }
}
