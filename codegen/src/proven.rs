//! A diff whose verdicts have been put to the test.

use crate::diff::{self, Change, Diff, Verdict};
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
    decide_rollbacks(&mut diff.changes, old, new);
    diff
}

/// Seeks a counterexample for each undecided rollback, as the diff from NEW to OLD would.
fn decide_rollbacks(changes: &mut [Change], old: &[Definition], new: &[Definition]) {
    let reverse = |(index, change): (usize, &Change)| {
        let doubt = change.rollback_doubt.clone().filter(|_| !change.across_versions)?;
        // Proving reorders the changes, so the summary carries the way back.
        let (summary, undecided) = (index.to_string(), Some(doubt.reason));
        Some(Change { verdict: Verdict::Risky, summary, undecided, hints: doubt.hints, ..change.clone() })
    };
    let mut rollback = Diff { changes: changes.iter().enumerate().filter_map(reverse).collect(), ..Diff::default() };
    witness::prove(&mut rollback, new, old);
    for reversed in rollback.changes {
        if let Some(change) = reversed.summary.parse().ok().and_then(|index: usize| changes.get_mut(index)) {
            change.rollback = reversed.verdict;
        }
    }
}
