//! Kinds that no CRD is given for: which are built in, and which the user leaves out.

use crdsmith_model::Document;

/// With `.k8s.io` left off. Other groups that end so, such as Gateway API's, belong to CRDs.
const BUILT_IN: &str = "admission admissionregistration apidiscovery apiextensions apiregistration audit authentication \
                        authorization certificates coordination discovery events flowcontrol.apiserver \
                        internal.apiserver networking node rbac.authorization resource scheduling storage \
                        storagemigration";

/// Why a resource was not judged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Reason {
    BuiltIn,
    NoCrd,
    Excluded,
}

impl Reason {
    /// The files of tools, such as a kustomization, count as built in: no CRD will ever define them.
    pub fn without_crd(document: &Document) -> Self {
        let group = group(document);
        let is_listed = |name: &str| {
            name.ends_with(".config") || name == "kubeadm" || BUILT_IN.split_whitespace().any(|known| known == name)
        };
        if !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(is_listed) {
            Self::BuiltIn
        } else {
            Self::NoCrd
        }
    }
}

/// `excluded` is `Kind`, `Kind.group` or `*.group`.
pub(super) fn is_excluded(document: &Document, excluded: &str) -> bool {
    let (kind, wanted_group) = excluded.split_once('.').map_or((excluded, None), |(kind, group)| (kind, Some(group)));
    (kind == "*" || document.kind().is_some_and(|own| own.eq_ignore_ascii_case(kind)))
        && wanted_group.is_none_or(|wanted| wanted == group(document))
}

pub(super) fn group(document: &Document) -> &str {
    document.api_version().and_then(|text| text.split_once('/')).unwrap_or_default().0
}
