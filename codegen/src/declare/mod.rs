//! What declaring types needs, and no more: the traits, and the runtime that expansions call.

#[allow(missing_docs, reason = "public only for expansions")]
mod bridge;
#[cfg(feature = "kube")]
mod kube;
mod session;
#[allow(missing_docs, reason = "public only for expansions")]
mod table;
mod type_meta;

use serde::Serialize;
use serde_json::Value;
pub use type_meta::TypeMeta;
#[cfg(feature = "engine")]
pub(crate) use {
    bridge::{accepts_null, describe_root},
    session::{Note, Role, Session, Timeline},
};

/// The root of a custom resource: one API version of one kind. Derive it.
///
/// ```
/// use crdsmith::{Crd, Schema};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Crd, Serialize, Deserialize)]
/// #[crd(group = "example.com", version = "v1")]
/// struct Policy {
///     spec: PolicySpec,
/// }
///
/// #[derive(Schema, Serialize, Deserialize)]
/// struct PolicySpec {
///     #[crd(minimum = 1)]
///     retries: i32,
/// }
///
/// assert_eq!(Policy::PLURAL, "policies");
/// let manifest = Policy { spec: PolicySpec { retries: 3 } }.to_manifest()?;
/// assert_eq!(manifest["apiVersion"], "example.com/v1");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub trait Crd {
    /// The API group, such as `argoproj.io`.
    const GROUP: &'static str;
    /// The API version, such as `v1alpha1`.
    const VERSION: &'static str;
    /// The kind, such as `Application`.
    const KIND: &'static str;
    /// The name in URLs, such as `applications`.
    const PLURAL: &'static str;

    #[doc(hidden)]
    const __SCOPE: &'static str;
    #[doc(hidden)]
    const __TYPE: &'static table::Type;

    /// Today's CRD for this one version: everything that has no `until`. A [`Project`](crate::Project) gives
    /// earlier releases, several versions in one CRD, and the warnings.
    ///
    /// # Errors
    ///
    /// If no CRD can express the type, a marker does not fit its field, or the server would refuse the result.
    #[cfg(feature = "engine")]
    fn definition() -> Result<crate::Definition, crate::Error> {
        crate::generate::Root::of::<Self>().definition().map(crate::Definition::new).map_err(crate::Error)
    }

    /// The resource as JSON with its `apiVersion` and `kind`, whether or not the struct has a [`TypeMeta`].
    ///
    /// # Errors
    ///
    /// If serde cannot write the value as JSON.
    fn to_manifest(&self) -> serde_json::Result<Value>
    where
        Self: Serialize,
    {
        let mut manifest = serde_json::to_value(self)?;
        if let Value::Object(fields) = &mut manifest {
            fields.insert("apiVersion".to_owned(), format!("{}/{}", Self::GROUP, Self::VERSION).into());
            fields.insert("kind".to_owned(), Self::KIND.into());
        }
        Ok(manifest)
    }
}

/// What expansions call. Nothing here is kept between versions.
#[doc(hidden)]
pub mod __private {
    pub use schemars::{JsonSchema, Schema, SchemaGenerator};
    pub use serde_json::to_value;
    pub use serde_json::value::Serializer as ValueSerializer;

    pub use super::bridge::{Anything, HasSchema, Name, describe, id};
    #[cfg(feature = "kube")]
    pub use super::kube::*;
    pub use super::table::*;
}

/// An expansion cannot see this crate's features, so it always calls this.
#[cfg(not(feature = "kube"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kube_resource {
    ($($ignored:tt)*) => {};
}
