//! A diff whose verdicts have been put to the test.

use crate::diff::{self, Diff};
use crate::model::Definition;
use crate::witness;

/// Compares two releases of a set of CRDs, which are paired by name.
///
/// ```
/// use crdsmith::{Definition, diff::Verdict};
///
/// let release = |spec: &str| {
///     Definition::parse(&format!(
///         "
/// apiVersion: apiextensions.k8s.io/v1
/// kind: CustomResourceDefinition
/// metadata: {{name: widgets.example.com}}
/// spec:
///   group: example.com
///   names: {{kind: Widget, plural: widgets}}
///   scope: Namespaced
///   versions:
///   - name: v1
///     served: true
///     storage: true
///     schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {spec}}}}}}}"
///     ))
/// };
/// let old = release("{type: object, properties: {size: {type: integer}}}")?;
/// let new = release("{type: object, properties: {size: {type: integer, minimum: 1}}}")?;
///
/// let diff = crdsmith::diff(&old, &new);
/// assert_eq!(diff.verdict(), Some(Verdict::Breaking));
/// assert_eq!(diff.changes()[0].rule(), "minimum-raised");
/// # Ok::<(), crdsmith::Error>(())
/// ```
pub fn diff(old: &[Definition], new: &[Definition]) -> Diff {
    let mut diff = diff::compare(old, new);
    witness::prove(&mut diff, old, new);
    diff
}
