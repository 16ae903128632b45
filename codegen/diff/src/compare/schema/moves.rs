//! Guesses where a removed field went: to an added field of its name and type, or into an added object.

use std::collections::BTreeMap;

use crdsmith_model::{Path, Schema, Step};

use super::types::describe;
use super::walk::Found;
use crate::compare::finding::Finding;
use crate::compare::shape::Shapes;
use crate::edit::{Edit, Note};
use crate::rules::Rule;

/// How far a field is followed: steps up from its old object, and steps down from there.
const REACH: usize = 2;

struct Arrival<'a> {
    path: Path,
    schema: &'a Schema,
    /// The index of its finding, if it is the added field itself and has nothing else to say.
    finding: Option<usize>,
}

/// By the object that an arrival lies under, and its name.
type Arrivals<'a> = BTreeMap<(Path, String), Vec<Arrival<'a>>>;

pub(super) fn pair<'a>(mut found: Vec<Found<'a>>, shapes: &mut Shapes) -> Vec<Found<'a>> {
    if !found.iter().any(|found| found.finding.rule == Rule::FieldRemoved) {
        return found;
    }
    let mut arrivals = Arrivals::new();
    for (index, added) in found.iter().enumerate().filter(|(_, found)| found.old.is_none()) {
        let finding = (added.finding.rule == Rule::FieldAdded).then_some(index);
        added.new.into_iter().for_each(|schema| gather(added.path.clone(), schema, finding, REACH, &mut arrivals));
    }
    let mut is_explained = vec![false; found.len()];
    for removed in found.iter_mut().filter(|found| found.finding.rule == Rule::FieldRemoved) {
        let Some((above, arrival)) = destination(removed, &arrivals, shapes) else { continue };
        let [from, to] = [&removed.path, &arrival.path]
            .map(|path| path.steps().iter().skip(above.saturating_sub(1)).cloned().collect());
        let is_same = removed.old.is_some_and(|old| shapes.of(old) == shapes.of(arrival.schema));
        removed.finding =
            Finding::new(Rule::FieldMoved, Edit::Moved { from, to }).note((!is_same).then_some(Note::SchemaChangedToo));
        removed.new = Some(arrival.schema);
        arrival.finding.into_iter().for_each(|index| is_explained[index] = true);
    }
    found.into_iter().zip(is_explained).filter(|(_, is_explained)| !is_explained).map(|(found, _)| found).collect()
}

fn gather<'a>(path: Path, schema: &'a Schema, finding: Option<usize>, depth: usize, arrivals: &mut Arrivals<'a>) {
    for (step, below) in schema.children().filter(|_| depth > 0) {
        gather(path.join(step), below, None, depth - 1, arrivals);
    }
    let Some(name) = path.steps().last().and_then(Step::name) else { return };
    for above in ancestors(&path).take(REACH + 1) {
        arrivals.entry((above, name.to_owned())).or_default().push(Arrival { path: path.clone(), schema, finding });
    }
}

/// The only fitting arrival under the nearest object that has any, and the depth of that object.
fn destination<'r, 'a>(
    removed: &Found,
    arrivals: &'r Arrivals<'a>,
    shapes: &mut Shapes,
) -> Option<(usize, &'r Arrival<'a>)> {
    let (name, old) = (removed.path.last_field()?, removed.old?);
    // `spec` and `status` have different writers, so nothing moves between them.
    let near = ancestors(&removed.path).take(REACH + 1).filter(|above| !above.steps().is_empty());
    let (depth, candidates) =
        near.filter_map(|above| Some((above.steps().len(), arrivals.get(&(above, name.to_owned()))?))).next()?;
    if candidates.len() > 8 {
        return None;
    }
    let mut fitting: Vec<_> = candidates.iter().filter(|arrival| describe(arrival.schema) == describe(old)).collect();
    if fitting.len() > 1 {
        fitting.retain(|arrival| shapes.of(arrival.schema) == shapes.of(old));
    }
    if let [only] = fitting[..] { Some((depth, only)) } else { None }
}

fn ancestors(path: &Path) -> impl Iterator<Item = Path> {
    std::iter::successors(path.parent(), Path::parent)
}
