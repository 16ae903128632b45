//! The steps that take a cluster past the removal of a version.

use crdsmith_model::prose::code;
use crdsmith_model::{Definition, Version};

/// In order. Names are left as placeholders, so that CRDs which lose the same version share one change.
pub(super) fn steps(old: &Definition, new: &Definition, removed: &Version, successor: Option<&Version>) -> Vec<String> {
    let Some(storage) = new.storage_version() else { return Vec::new() };
    let (gone, stored) = (code(&removed.name), code(&storage.name));
    let is_bridged = old.storage_version().is_some_and(|earlier| earlier.name == storage.name);
    let patch = serde_json::json!({"status": {"storedVersions": [storage.name]}}).to_string().replace('\'', "");
    let steps = [
        Some(format!(
            "Run `kubectl get crd NAME -o jsonpath='{{.status.storedVersions}}'`. If it lacks {gone}, only manifests and \
             clients have to move."
        )),
        (!is_bridged).then(|| format!("Install a release that has both {gone} and {stored}, and stores {stored}.")),
        successor
            .filter(|_| removed.served)
            .map(|successor| format!("Move manifests and clients to {}.", code(&successor.name))),
        Some("Store every object again: `kubectl get NAME -A -o json | kubectl replace -f -`.".to_owned()),
        Some(format!(
            "Run {}.",
            code(&format!("kubectl patch crd NAME --subresource=status --type=merge -p '{patch}'"))
        )),
        Some("Apply the new CRD.".to_owned()),
    ];
    steps.into_iter().flatten().collect()
}
