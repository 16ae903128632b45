//! What a version offers beside its schema: subresources, printer columns and selectable fields.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_model::{Column, Definition, Extras, Notation, Scale, Version};

use super::Pair;
use crate::compare::finding::{Finding, Judgement};
use crate::compare::schema::{View, unclassified};
use crate::edit::{Edit, Holder};
use crate::rules::Rule;

impl Pair<'_, '_> {
    pub(super) fn endpoints(&mut self, old: &Version, new: &Version) {
        let origin = new.subresources.as_ref().map_or(&new.origin, |subresources| &subresources.origin);
        for finding in status(self.old, old, new).into_iter().chain(scale(old, new)) {
            self.report_in(&new.name, finding, if origin.is_known() { origin } else { &new.origin });
        }
        self.columns(old, new);
        let others =
            selectable_fields(old, new).into_iter().chain(unclassified(extras(old), extras(new), Holder::Version));
        for finding in others {
            self.report_in(&new.name, finding, &new.origin);
        }
    }

    fn columns(&mut self, old: &Version, new: &Version) {
        let [before, after] = [old, new].map(|version| {
            version.columns.iter().map(|column| (column.name.to_uppercase(), column)).collect::<BTreeMap<_, _>>()
        });
        for (_, column) in before.iter().filter(|(heading, _)| !after.contains_key(*heading)) {
            self.report_in(&new.name, Finding::new(Rule::ColumnRemoved, Edit::named(&column.name)), &new.origin);
        }
        for (heading, column) in &after {
            let earlier = before.get(heading);
            self.findings.reworded +=
                usize::from(earlier.is_some_and(|earlier| earlier.description != column.description));
            let finding = match earlier {
                Some(earlier) => column_change(earlier, column),
                None => Some(Finding::new(Rule::ColumnAdded, Edit::named(&column.name))),
            };
            finding.into_iter().for_each(|finding| self.report_in(&new.name, finding, &column.origin));
        }
        let [old_order, new_order] = [old, new].map(|version| {
            let headings = version.columns.iter().map(|column| column.name.to_uppercase());
            headings.filter(|heading| before.contains_key(heading) && after.contains_key(heading))
        });
        if !old_order.eq(new_order) {
            let finding = Finding::judged(Rule::ColumnChanged, (Judgement::SAFE, Judgement::SAFE), Edit::Plain);
            self.report_in(&new.name, finding, &new.origin);
        }
    }
}

fn status(crd: &Definition, old: &Version, new: &Version) -> Option<Finding> {
    match (old.has_status_subresource(), new.has_status_subresource()) {
        (false, true) => {
            // Nobody can have written a status that the old schema pruned.
            let upgrade = Judgement::breaking_if(View::root(crd, old).holder("status").is_some());
            Some(Finding { upgrade, ..Finding::new(Rule::StatusSubresourceAdded, Edit::Plain) })
        }
        (true, false) => Some(Finding::new(Rule::StatusSubresourceRemoved, Edit::Plain)),
        _ => None,
    }
}

fn scale(old: &Version, new: &Version) -> Option<Finding> {
    let paths = |scale: &Scale| {
        let Scale { origin: _, extras: _, spec_replicas_path, status_replicas_path, label_selector_path } = scale;
        [spec_replicas_path, status_replicas_path].into_iter().chain(label_selector_path).cloned().collect::<Vec<_>>()
    };
    match (old.scale(), new.scale()) {
        (None, Some(scale)) => {
            let judgements = (judge_scale(scale, old, new), Judgement::BREAKING);
            Some(Finding::judged(Rule::ScaleAdded, judgements, Edit::Plain))
        }
        (Some(scale), None) => {
            let judgements = (Judgement::BREAKING, judge_scale(scale, new, old));
            Some(Finding::judged(Rule::ScaleRemoved, judgements, Edit::Plain))
        }
        (Some(old), Some(new)) if paths(old) != paths(new) => {
            Some(Finding::new(Rule::ScaleChanged, Edit::Scale { old: paths(old), new: paths(new) }))
        }
        _ => None,
    }
}

/// With the subresource, the server refuses a negative count in an ordinary write too.
fn judge_scale(scale: &Scale, old: &Version, new: &Version) -> Judgement {
    let path = Notation::Dotted.path(&scale.spec_replicas_path).unwrap_or_default();
    let is_new_field = new.root().is_some_and(|root| root.at(&path).is_some());
    let may_be_negative = old.root().and_then(|root| root.at(&path)).map_or(!is_new_field, |replicas| {
        replicas.minimum.as_ref().and_then(serde_json::Number::as_f64).is_none_or(|least| least < 0.0)
    });
    if may_be_negative { Judgement::RISKY } else { Judgement::SAFE }
}

fn column_change(old: &Column, new: &Column) -> Option<Finding> {
    let Column { origin: _, extras: _, name: _, description: _, ty, format, priority, json_path } = old;
    if (json_path, ty) != (&new.json_path, &new.ty) {
        let shown = |column: &Column| [column.ty.clone(), column.json_path.clone()];
        let edit = Edit::Column { name: new.name.clone(), old: shown(old), new: shown(new) };
        return Some(Finding::new(Rule::ColumnChanged, edit));
    }
    ((format, priority.unwrap_or(0)) != (&new.format, new.priority.unwrap_or(0)))
        .then(|| Finding::judged(Rule::ColumnChanged, (Judgement::SAFE, Judgement::SAFE), Edit::named(&new.name)))
}

fn selectable_fields(old: &Version, new: &Version) -> Vec<Finding> {
    let [before, after] = [old, new]
        .map(|version| version.selectable_fields.iter().map(|field| &field.json_path).collect::<BTreeSet<_>>());
    let finding = |path: &&String| {
        let rule = if after.contains(path) { Rule::SelectableFieldAdded } else { Rule::SelectableFieldRemoved };
        Finding::new(rule, Edit::named(path))
    };
    before.symmetric_difference(&after).map(finding).collect()
}

fn extras(version: &Version) -> impl Iterator<Item = &Extras> {
    let nested = [
        version.schema.as_ref().map(|schema| &schema.extras),
        version.subresources.as_ref().map(|subresources| &subresources.extras),
        version.scale().map(|scale| &scale.extras),
        Some(&version.extras),
    ];
    let columns = version.columns.iter().map(|column| &column.extras);
    nested.into_iter().flatten().chain(columns).chain(version.selectable_fields.iter().map(|field| &field.extras))
}
