//! Makes a root type a `kube::Resource`.

pub use ::kube::Resource as KubeResource;
pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
pub use k8s_openapi::{ClusterResourceScope as Cluster, NamespaceResourceScope as Namespaced};

/// Another crate may turn the feature on, so a `metadata` of another type must still compile. The `for<'_>` makes
/// its unmet bound an impl that never applies, where it would be an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __kube_resource {
    ([$($parameters:tt)*] [$root:ty] [$($bounds:tt)*] $scope:ident $metadata:ty) => {
        #[automatically_derived]
        impl $($parameters)* $crate::__private::KubeResource for $root
        where
            $($bounds)*
            for<'any> $metadata: ::core::borrow::BorrowMut<$crate::__private::ObjectMeta>,
        {
            type DynamicType = ();
            type Scope = $crate::__private::$scope;

            fn group(_: &()) -> ::std::borrow::Cow<'_, str> {
                ::std::borrow::Cow::Borrowed(<Self as $crate::Crd>::GROUP)
            }

            fn version(_: &()) -> ::std::borrow::Cow<'_, str> {
                ::std::borrow::Cow::Borrowed(<Self as $crate::Crd>::VERSION)
            }

            fn kind(_: &()) -> ::std::borrow::Cow<'_, str> {
                ::std::borrow::Cow::Borrowed(<Self as $crate::Crd>::KIND)
            }

            fn plural(_: &()) -> ::std::borrow::Cow<'_, str> {
                ::std::borrow::Cow::Borrowed(<Self as $crate::Crd>::PLURAL)
            }

            fn meta(&self) -> &$crate::__private::ObjectMeta {
                ::core::borrow::Borrow::<$crate::__private::ObjectMeta>::borrow(&self.metadata)
            }

            fn meta_mut(&mut self) -> &mut $crate::__private::ObjectMeta {
                ::core::borrow::BorrowMut::<$crate::__private::ObjectMeta>::borrow_mut(&mut self.metadata)
            }
        }
    };
}
