//! What kube-apiserver 1.34 does with a custom resource, without a server.
//!
//! ```
//! use crdsmith::{Definition, validate::Validator};
//! use serde_json::json;
//!
//! let crds = Definition::parse(
//!     r"
//! apiVersion: apiextensions.k8s.io/v1
//! kind: CustomResourceDefinition
//! metadata: {name: widgets.example.com}
//! spec:
//!   group: example.com
//!   names: {kind: Widget, plural: widgets}
//!   scope: Namespaced
//!   versions:
//!   - name: v1
//!     served: true
//!     storage: true
//!     schema:
//!       openAPIV3Schema:
//!         type: object
//!         properties:
//!           size: {type: integer, minimum: 1}
//!           colour: {type: string, default: red}
//! ",
//! )?;
//! let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "size": 0});
//! let outcome = Validator::new(&crds).create(widget);
//!
//! assert!(!outcome.is_valid());
//! assert_eq!(outcome.errors()[0].field(), "size");
//! assert_eq!(outcome.stored()["colour"], "red");
//! # Ok::<(), crdsmith::Error>(())
//! ```

mod checker;
mod decode;
mod keywords;
mod lists;
mod metadata;
mod node;
mod number;
mod outcome;
mod prior;
mod request;
mod rules;
mod scale;
mod trail;
mod validator;
mod walk;

pub(crate) use checker::Checker;
pub(crate) use metadata::judge_metadata;
pub(crate) use outcome::Cause;
pub use outcome::{Finding, Outcome};
pub(crate) use request::Part;
pub(crate) use trail::Segment;
pub use validator::Validator;
