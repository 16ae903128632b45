//! Generate, check and diff Kubernetes CustomResourceDefinitions.
//!
//! Derive [`Crd`](macro@Crd) for the root struct of a resource and [`Schema`] for the types below it. serde's attributes
//! decide the shape, and `#[crd(...)]` markers add bounds, rules, columns and releases. Any type that implements
//! schemars' `JsonSchema` can be a field, k8s-openapi's among them.
//!
//! ```
//! use crdsmith::{Crd, Project, Schema};
//! use serde::{Deserialize, Serialize};
//!
//! /// A database that is copied on a schedule.
//! #[derive(Crd, Serialize, Deserialize)]
//! #[crd(group = "example.com", version = "v1")]
//! pub struct Backup {
//!     pub spec: BackupSpec,
//! }
//!
//! #[derive(Schema, Serialize, Deserialize)]
//! pub struct BackupSpec {
//!     /// When to run, in cron syntax.
//!     #[crd(min_length = 1)]
//!     pub schedule: String,
//!     /// How many copies to keep.
//!     #[crd(since = "v1.1", maximum = 30)]
//!     pub keep: Option<u8>,
//! }
//!
//! let project = Project::new("backups").releases(["v1.0", "v1.1"]).crd::<Backup>();
//! let (old, new) = (project.generate("v1.0")?, project.generate("v1.1")?);
//! println!("{}", new.definitions[0].to_yaml());
//!
//! let diff = crdsmith::diff(&old.definitions, &new.definitions);
//! assert_eq!(diff.verdict(), Some(crdsmith::diff::Verdict::Safe));
//! # Ok::<(), crdsmith::Error>(())
//! ```
//!
//! # Features
//!
//! None is on by default, so a crate of API types builds only the derives, serde and schemars.
//!
//! | Feature | Adds |
//! |---|---|
//! | `engine` | [`Project`], [`Definition`], [`check`], [`validate`] and [`diff()`]. The example needs it. |
//! | `tasks` | The engine, and [`tasks`]: `gen-crds`, `release` and `diff` for a project's xtask. |
//! | `kube` | The engine, and `kube::Resource` for each root type whose `metadata` is an `ObjectMeta`. See [`TypeMeta`]. |
//!
//! crdsmith picks no version feature of k8s-openapi; that is left to the final binary.
//!
//! # Markers
//!
//! The repository's `docs/markers.md` describes each, and `docs/types.md` what each Rust type becomes.
//!
//! | For | Markers |
//! |---|---|
//! | Names | `group`, `version`, `kind`, `plural`, `singular`, `list_kind`, `scope`, `short_names`, `categories`, `labels`, `annotations` |
//! | A version | `column(…)`, `status_subresource`, `scale(…)`, `selectable_fields`, `storage`, `served`, `deprecated`, `conversion_webhook(…)` |
//! | Releases | `since`, `until`, `when(…)` with `name` or any other marker |
//! | Presence | `required`, `optional`, `nullable`, `default` |
//! | Values | `minimum`, `maximum`, `min_length`, `max_length`, `pattern`, `format`, `enum`, `min_items`, `max_items`, … |
//! | Rules | `rule`, `immutable`, `exactly_one_of`, `at_most_one_of`, `at_least_one_of` |
//! | Merging | `list_type`, `list_map_keys`, `map_type` |
//! | Other shapes | `with`, `int_or_string`, `preserve_unknown_fields`, `embedded_resource`, `schemaless`, `max_depth` |
//! | Reaching in | `items(…)`, `values(…)`, `property("…", …)`, `unset(…)` |

#![warn(missing_docs)]
// Parts of the engine serve only the commands. What is dead shows in a build that has them all.
#![cfg_attr(all(feature = "engine", not(feature = "cli")), allow(dead_code, unused_imports))]

mod declare;

#[cfg(feature = "tasks")]
mod annotation;
#[cfg(feature = "engine")]
mod cel;
#[cfg(feature = "engine")]
pub mod check;
#[cfg(feature = "tasks")]
#[doc(hidden)]
pub mod command;
#[cfg(feature = "engine")]
mod convert;
#[cfg(feature = "engine")]
pub mod diff;
#[cfg(feature = "engine")]
mod document;
#[cfg(feature = "engine")]
mod error;
#[cfg(feature = "engine")]
mod format;
#[cfg(feature = "tasks")]
mod gate;
#[cfg(feature = "engine")]
mod generate;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "engine")]
mod language;
#[cfg(feature = "engine")]
mod limits;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod note;
#[cfg(feature = "tasks")]
mod objects;
#[cfg(feature = "engine")]
mod origin;
#[cfg(feature = "engine")]
mod outline;
#[cfg(feature = "tasks")]
mod output;
#[cfg(feature = "engine")]
mod pattern;
#[cfg(feature = "engine")]
mod prose;
#[cfg(feature = "engine")]
mod proven;
#[cfg(feature = "engine")]
mod read;
#[cfg(feature = "tasks")]
mod reference;
#[cfg(feature = "tasks")]
mod replay;
#[cfg(feature = "engine")]
mod report;
#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod sample;
#[cfg(feature = "tasks")]
mod shapes;
#[cfg(feature = "tasks")]
pub mod tasks;
#[cfg(feature = "engine")]
pub mod validate;
#[cfg(feature = "engine")]
mod witness;
#[cfg(feature = "engine")]
mod yaml;

pub use crdsmith_derive::{Crd, Schema};
#[doc(hidden)]
pub use declare::__private;
pub use declare::{Crd, TypeMeta};
#[cfg(feature = "engine")]
pub use {
    error::Error,
    generate::{Generated, Project, Warning},
    model::Definition,
    proven::diff,
};
