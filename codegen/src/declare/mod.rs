//! What declaring types needs, and no more: the traits, and the runtime that expansions call.

#[allow(missing_docs, reason = "public only for expansions")]
mod bridge;
mod ignored;
#[cfg(feature = "engine")]
#[allow(missing_docs, reason = "public only for expansions")]
mod kube;
#[doc(hidden)]
#[allow(missing_docs, reason = "public only for expansions")]
pub mod probe;
mod session;
#[allow(missing_docs, reason = "public only for expansions")]
mod table;
mod type_meta;
#[allow(missing_docs, reason = "public only for expansions")]
mod versions;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
pub use type_meta::TypeMeta;
pub(crate) use {
    bridge::{accepts_null, describe_root},
    session::{Note, Role, Session, Timeline},
    versions::{View, age},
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

    /// A CRD made of this type alone, for a test or a snapshot: everything that has no `until`, with every feature on.
    ///
    /// **To install a CRD, call [`Project::definition`](crate::Project::definition).** This one lacks the versions
    /// that other root types declare, so applying it to a cluster would take them away.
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

/// For `#[serde(deserialize_with)]` on an `Option<Option<T>>`: reads a null as `Some(None)`, apart from an absent field.
///
/// The difference matters where a field is `nullable` and has a `default`, which the server fills in if it is absent.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Spec {
///     #[serde(default, deserialize_with = "crdsmith::keep_null", skip_serializing_if = "Option::is_none")]
///     limit: Option<Option<i32>>,
/// }
///
/// for json in ["{}", r#"{"limit":null}"#, r#"{"limit":3}"#] {
///     assert_eq!(serde_json::to_string(&serde_json::from_str::<Spec>(json)?)?, json);
/// }
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// # Errors
///
/// Those of `T`.
pub fn keep_null<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// What expansions call. Nothing here is kept between versions.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "kube")]
    pub use ::kube;
    pub use schemars::{JsonSchema, Schema, SchemaGenerator};
    pub use serde_json::to_value;
    pub use serde_json::value::Serializer as ValueSerializer;

    #[cfg(not(feature = "engine"))]
    pub use crate::__discard as if_engine;
    #[cfg(not(feature = "kube"))]
    pub use crate::__discard as if_kube;
    #[cfg(feature = "engine")]
    pub use crate::__keep as if_engine;
    #[cfg(feature = "kube")]
    pub use crate::__keep as if_kube;

    pub use super::bridge::{Anything, HasSchema, Name, describe, id};
    pub use super::probe;
    pub use super::table::*;
    pub use super::versions::*;

    #[cfg(feature = "engine")]
    pub mod kube_ext {
        pub use crate::declare::kube::*;
    }
}

// An expansion cannot see this crate's features, so it puts what depends on one inside `if_engine!` or `if_kube!`.

#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($($items:tt)*) => { $($items)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __discard {
    ($($items:tt)*) => {};
}
