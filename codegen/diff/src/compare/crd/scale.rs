//! The scale subresource. With it, the server tests the fields that it reads in every write, and nothing is ratcheted.

use crdsmith_model::{Definition, Notation, Path, Scale, Schema, Type, Version};
use crdsmith_server::validate::Checker;
use serde_json::{Value, json};

use crate::compare::finding::{Finding, Judgement};
use crate::compare::schema::View;
use crate::edit::{Edit, Note};
use crate::rules::Rule;

type Side<'a> = (&'a Definition, &'a Version);

/// One finding for each field that may hold a value which is refused now, or else one without a field.
pub(super) fn changes(old: Side, new: Side) -> Vec<(Finding, Option<Path>)> {
    let owned = |scale| paths(scale).map(|(path, _)| path.clone()).collect::<Vec<_>>();
    let worst = |floor, found: Vec<(_, Judgement, _)>| found.into_iter().map(|it| it.1).fold(floor, Judgement::worst);
    let settled = |judgement: Judgement| Judgement::of(judgement.verdict);
    let plain = match (old.1.scale(), new.1.scale()) {
        (None, Some(_)) => Finding::new(Rule::ScaleAdded, Edit::Plain),
        (Some(_), None) => {
            let rollback = settled(worst(Judgement::SAFE, newly_tested(new, old)));
            Finding { rollback, ..Finding::new(Rule::ScaleRemoved, Edit::Plain) }
        }
        (Some(before), Some(after)) if owned(before) != owned(after) => {
            let rollback = settled(worst(Judgement::RISKY, newly_tested(new, old)));
            Finding {
                rollback,
                ..Finding::new(Rule::ScaleChanged, Edit::Scale { old: owned(before), new: owned(after) })
            }
        }
        _ => return Vec::new(),
    };
    let at_field = |(path, upgrade, note)| (Finding { upgrade, ..plain.clone() }.note(note), Some(path));
    let found = Vec::from_iter(newly_tested(old, new).into_iter().map(at_field));
    if found.is_empty() { vec![(plain, None)] } else { found }
}

fn paths(scale: &Scale) -> impl Iterator<Item = (&String, Type)> {
    let Scale { origin: _, extras: _, spec_replicas_path, status_replicas_path, label_selector_path } = scale;
    let counts = [spec_replicas_path, status_replicas_path].map(|path| (path, Type::Integer));
    counts.into_iter().chain(label_selector_path.iter().map(|path| (path, Type::String)))
}

/// The fields that only NEW's subresource reads, where OLD may have stored something unfit.
fn newly_tested((crd, old): Side, (_, new): Side) -> Vec<(Path, Judgement, Note)> {
    let root = View::root(crd, old);
    let is_new = |read: &_| !old.scale().into_iter().flat_map(paths).any(|earlier| earlier == *read);
    let judged = |(path, ty): (&String, Type)| {
        let path = Notation::Dotted.path(path)?;
        let judgement = judge(&*root.at(&path)?, ty);
        let above = std::iter::successors(Some(path.clone()), Path::parent).filter_map(|path| root.at(&path));
        let has_conditions = above.into_iter().any(|node| !node.rules.is_empty() || node.branches().next().is_some());
        let judgement = if has_conditions && !judgement.hints.is_empty() {
            let reason = "the old rules or combinations may already refuse what the scale subresource does";
            Judgement { hints: judgement.hints, ..Judgement::undecided(reason) }
        } else {
            judgement
        };
        (!judgement.is_safe()).then_some((path, judgement, Note::ScaleDemands(ty)))
    };
    new.scale().into_iter().flat_map(paths).filter(is_new).filter_map(judged).collect()
}

fn judge(node: &Schema, wanted: Type) -> Judgement {
    let fits = |value: &Value| match wanted {
        Type::String => value.is_string(),
        _ => value.as_f64().is_some_and(|count| count.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(&count)),
    };
    if !node.allowed.is_empty() {
        return Judgement::refusing(node.allowed.iter().find(|member| !member.is_null() && !fits(member)).cloned());
    }
    let checker = Checker::new(node);
    let tries = [json!("a"), json!(0.5), json!(true), json!({}), json!([]), json!(1), json!(-1)];
    let unfit = tries.into_iter().find(|value| !fits(value) && checker.admit(value.clone(), None).is_valid());
    let is_bounded = |bound: &Option<serde_json::Number>| bound.clone().is_some_and(|bound| fits(&bound.into()));
    match unfit.or(node.nullable.then_some(Value::Null)) {
        Some(value) => Judgement::refusing(Some(value)),
        None if node.ty != Some(wanted) || node.int_or_string => {
            Judgement::undecided("the field may hold a value of another type than the scale subresource reads")
        }
        None if wanted == Type::String || (is_bounded(&node.minimum) && is_bounded(&node.maximum)) => Judgement::SAFE,
        // Mostly a count above two billion, which no workload has.
        None => Judgement::RISKY,
    }
}
