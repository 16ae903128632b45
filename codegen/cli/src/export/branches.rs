//! Repairs under `allOf`, `anyOf`, `oneOf` and `not`, where v1 allows constraints but no structure.
//!
//! A branch that loses a constraint accepts more. Under `oneOf` and `not` that would refuse more, so
//! those are loosened in turn.

use std::collections::BTreeMap;
use std::mem::take;

use crdsmith_model::prose::{code, list};
use crdsmith_model::v1beta1::Remarks;
use crdsmith_model::{Path, Schema, Step, Type};

/// Declares on the node itself the type, fields and items that only its branches speak of.
pub(super) fn hoist(node: &mut Schema, path: &Path, remarks: &mut Remarks) {
    if is_untyped(node) && (is_int_or_string(&node.any_of) || is_int_or_string(&node.one_of)) {
        let replaced = if is_int_or_string(&node.any_of) { &mut node.any_of } else { &mut node.one_of };
        replaced.clear();
        node.int_or_string = true;
        if node.any_of.is_empty() {
            node.any_of = int_or_string().into();
        }
        remarks.on_node(&node.origin, path, "added `x-kubernetes-int-or-string`");
    }
    let held = take_branches(node);
    declare(node, Mention { schema: &held, is_negated: false }.branches().collect(), path, remarks);
    restore_branches(node, held);
}

/// Removes from the branches of a node what they may not hold.
pub(super) fn strip(node: &mut Schema, path: &Path, remarks: &mut Remarks) {
    if node.branches().next().is_none() {
        return;
    }
    // The one place where branches may have types.
    let spelt_out = (node.any_of == int_or_string()).then(|| take(&mut node.any_of));
    let is_spelt_out_first = node
        .all_of
        .first()
        .is_some_and(|first| *first == Schema { any_of: int_or_string().into(), ..Schema::default() });
    let first = is_spelt_out_first.then(|| node.all_of.remove(0));

    let mut held = take_branches(node);
    let mut removed = Vec::new();
    let fidelity = strip_junctors(&mut held, node, &mut removed);
    restore_branches(node, held);
    if let Some(spelt_out) = spelt_out {
        let loosened = std::mem::replace(&mut node.any_of, spelt_out);
        node.all_of.extend((!loosened.is_empty()).then(|| Schema { any_of: loosened, ..Schema::default() }));
    }
    node.all_of.splice(0..0, first);

    removed.sort();
    removed.dedup();
    if !removed.is_empty() {
        let effect = if fidelity == Fidelity::Looser { ", which now accept more" } else { "" };
        let keywords = list(removed.iter().map(|keyword| code(keyword)));
        remarks.on_node(&node.origin, path, format!("removed {keywords} from the branches{effect}"));
    }
}

/// Moves the branches of a node into a schema of their own.
fn take_branches(node: &mut Schema) -> Schema {
    let (all_of, any_of, one_of) = (take(&mut node.all_of), take(&mut node.any_of), take(&mut node.one_of));
    Schema { all_of, any_of, one_of, not: node.not.take(), ..Schema::default() }
}

fn restore_branches(node: &mut Schema, held: Schema) {
    (node.all_of, node.any_of, node.one_of, node.not) = (held.all_of, held.any_of, held.one_of, held.not);
}

/// A part of a branch that speaks of some node.
#[derive(Clone, Copy)]
struct Mention<'a> {
    schema: &'a Schema,
    is_negated: bool,
}

impl Mention<'_> {
    fn branches(self) -> impl Iterator<Item = Self> {
        let asserted = self.schema.all_of.iter().chain(&self.schema.any_of).chain(&self.schema.one_of);
        let negated = self.schema.not.as_deref().map(|schema| Self { schema, is_negated: true });
        asserted.map(move |schema| Self { schema, ..self }).chain(negated)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fidelity {
    Exact,
    Looser,
}

fn declare(node: &mut Schema, mut mentions: Vec<Mention>, path: &Path, remarks: &mut Remarks) {
    let mut types = mentions.iter().filter(|mention| !mention.is_negated).map(|mention| mention.schema.ty);
    if let Some(Some(ty)) = types.next()
        && is_untyped(node)
        && types.all(|other| other == Some(ty))
    {
        node.ty = Some(ty);
        remarks.on_node(&node.origin, path, format!("added `type: {}`, as the branches have it", ty.as_str()));
    }
    let mut below: BTreeMap<Step, Vec<Mention>> = BTreeMap::new();
    while let Some(mention) = mentions.pop() {
        mentions.extend(mention.branches());
        for (step, schema) in mention.schema.children() {
            below.entry(step).or_default().push(Mention { schema, ..mention });
        }
    }
    for (step, mentions) in below {
        let path = path.join(step.clone());
        let origin = mentions.last().map_or(&node.origin, |mention| &mention.schema.origin).clone();
        let undeclared = || {
            remarks.on_node(&origin, &path, "declared, since a branch speaks of it");
            Box::new(Schema { origin: origin.clone(), ..Schema::default() })
        };
        let child = match step {
            Step::Field(name) if node.values().is_none() => {
                node.properties.entry(name.to_string()).or_insert_with(undeclared)
            }
            Step::Items => node.items.get_or_insert_with(undeclared),
            Step::Field(_) | Step::Values => continue,
        };
        declare(child, mentions, &path, remarks);
    }
}

fn strip_junctors(branch: &mut Schema, node: &Schema, removed: &mut Vec<String>) -> Fidelity {
    let mut strip_all = |branches: &mut [Schema]| {
        branches.iter_mut().map(|branch| strip_branch(branch, node, removed)).max().unwrap_or(Fidelity::Exact)
    };
    let (all_of, any_of) = (strip_all(&mut branch.all_of), strip_all(&mut branch.any_of));
    let one_of = strip_all(&mut branch.one_of);
    let not = strip_all(branch.not.as_deref_mut().map(std::slice::from_mut).unwrap_or_default());
    let says_nothing = |branch: &Schema| *branch == Schema::default();
    if any_of == Fidelity::Looser && branch.any_of.iter().any(says_nothing) {
        branch.any_of.clear();
    }
    if one_of == Fidelity::Looser {
        let any_of = take(&mut branch.one_of);
        if !any_of.iter().any(says_nothing) {
            branch.all_of.push(Schema { any_of, ..Schema::default() });
        }
    }
    if not == Fidelity::Looser {
        branch.not = None;
    }
    all_of.max(any_of).max(one_of).max(not)
}

/// `node` is the declared node that the branch speaks of.
fn strip_branch(branch: &mut Schema, node: &Schema, removed: &mut Vec<String>) -> Fidelity {
    use Fidelity::{Exact, Looser};
    let ty = branch.ty.take();
    let forbidden = [
        ("type", ty.is_some(), if ty == node.ty { Exact } else { Looser }),
        ("title", branch.title.take().is_some(), Exact),
        ("description", branch.description.take().is_some(), Exact),
        ("default", branch.default.take().is_some(), Exact),
        ("nullable", take(&mut branch.nullable), Exact),
        ("uniqueItems", take(&mut branch.unique_items), Looser),
        ("additionalProperties", branch.additional_properties.take().is_some(), Looser),
        ("x-kubernetes-preserve-unknown-fields", take(&mut branch.preserve_unknown_fields), Exact),
        ("x-kubernetes-embedded-resource", take(&mut branch.embedded_resource), Exact),
        ("x-kubernetes-int-or-string", take(&mut branch.int_or_string), Looser),
        ("x-kubernetes-list-type", branch.list_type.take().is_some(), Exact),
        ("x-kubernetes-list-map-keys", !take(&mut branch.list_map_keys).is_empty(), Exact),
        ("x-kubernetes-map-type", branch.map_type.take().is_some(), Exact),
        ("x-kubernetes-validations", !take(&mut branch.rules).is_empty(), Exact),
    ];
    let mut fidelity = Exact;
    for (keyword, _, effect) in forbidden.into_iter().filter(|(_, present, _)| *present) {
        removed.push(keyword.to_owned());
        fidelity = fidelity.max(effect);
    }
    if branch.extras.meaningful().next().is_some() {
        removed.extend(branch.extras.meaningful().map(|extra| extra.key.clone()));
        branch.extras.0.clear();
        fidelity = Looser;
    }
    branch.properties.retain(|name, field| {
        // Neither `metadata` nor one key of a map can be constrained here.
        let declared = node.property(name).filter(|_| name != "metadata");
        fidelity = fidelity.max(declared.map_or(Looser, |declared| strip_branch(field, declared, removed)));
        removed.extend(declared.is_none().then(|| format!("properties.{name}")));
        declared.is_some()
    });
    if let (Some(items), Some(declared)) = (&mut branch.items, &node.items) {
        fidelity = fidelity.max(strip_branch(items, declared, removed));
    }
    fidelity.max(strip_junctors(branch, node, removed))
}

fn is_untyped(node: &Schema) -> bool {
    node.ty.is_none() && !node.int_or_string && !node.preserve_unknown_fields
}

fn int_or_string() -> [Schema; 2] {
    [Schema::of_type(Type::Integer), Schema::of_type(Type::String)]
}

fn is_int_or_string(branches: &[Schema]) -> bool {
    branches.len() == 2 && int_or_string().iter().all(|plain| branches.contains(plain))
}
