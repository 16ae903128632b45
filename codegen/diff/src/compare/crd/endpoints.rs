//! What a version offers beside its schema: subresources, printer columns and selectable fields.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_model::{Column, Definition, Extras, Notation, Origin, Path, Version};

use super::{Pair, place, scale};
use crate::change::Place;
use crate::compare::finding::{Finding, Judgement};
use crate::compare::schema::{View, unclassified};
use crate::edit::{Edit, Holder, Note};
use crate::rules::Rule;

/// The column that the server adds to a version that declares none.
const AGE: &str = "AGE";

pub(super) struct Difference<'a> {
    pub finding: Finding,
    pub origin: &'a Origin,
    pub path: Option<Path>,
}

impl Pair<'_, '_> {
    pub(super) fn endpoints(&mut self, old: &Version, new: &Version) {
        for Difference { mut finding, origin, path } in self.offers((self.old, old), (self.new, new)) {
            // No request reaches a version that is not served.
            if !old.served {
                finding.upgrade = Judgement::SAFE;
                finding.notes.clear();
            }
            if !new.served {
                finding.rollback = Judgement::SAFE;
            }
            self.findings.push(finding, Place { path, ..place(self.new, Some(&new.name), origin, &old.origin) });
        }
    }

    pub(super) fn offers<'v>(
        &mut self,
        before: (&Definition, &Version),
        after: (&Definition, &'v Version),
    ) -> Vec<Difference<'v>> {
        let (old, new) = (before.1, after.1);
        let origin = new.subresources.as_ref().map(|it| &it.origin).filter(|it| it.is_known()).unwrap_or(&new.origin);
        let status = status(before.0, old, new).map(|finding| (finding, None));
        let subresources = status.into_iter().chain(scale::changes(before, after));
        let others =
            selectable_fields(old, new).into_iter().chain(unclassified(extras(old), extras(new), Holder::Version));
        let others = self.columns(old, new).into_iter().chain(others.map(|finding| (finding, &new.origin)));
        let subresources = subresources.map(|(finding, path)| Difference { finding, origin, path });
        subresources.chain(others.map(|(finding, origin)| Difference { finding, origin, path: None })).collect()
    }

    fn columns<'v>(&mut self, old: &Version, new: &'v Version) -> Vec<(Finding, &'v Origin)> {
        let (before, after) = (by_heading(old), by_heading(new));
        let is_shown = |heading: &str| after.contains_key(heading) || (after.is_empty() && heading == AGE);
        let removed = |name| (Finding::new(Rule::ColumnRemoved, Edit::named(name)), &new.origin);
        let gone = before.iter().filter(|(heading, _)| !is_shown(heading));
        let mut found = Vec::from_iter(gone.map(|(_, column)| removed(&column.name)));
        if before.is_empty() && !is_shown(AGE) {
            let (finding, origin) = removed("Age");
            found.push((finding.note(Note::ImplicitAge), origin));
        }
        for (heading, &column) in &after {
            let earlier = before.get(heading);
            self.findings.reworded +=
                usize::from(earlier.is_some_and(|earlier| earlier.description != column.description));
            let finding = match earlier {
                Some(earlier) => column_change(earlier, column),
                None if Notation::Column.parse(&column.json_path).is_err() => {
                    let finding = Finding::new(Rule::ColumnAdded, Edit::named(&column.name));
                    let remedy =
                        Note::Remedy("correct its path, which cannot be read and hides other columns".to_owned());
                    Some(Finding { upgrade: Judgement::RISKY, ..finding }.note(remedy))
                }
                None => Some(Finding::new(Rule::ColumnAdded, Edit::named(&column.name))),
            };
            found.extend(finding.map(|finding| (finding, &column.origin)));
        }
        let [old_order, new_order] = [old, new].map(|version| {
            let headings = version.columns.iter().map(|column| column.name.to_uppercase());
            headings.filter(|heading| before.contains_key(heading) && after.contains_key(heading))
        });
        if !old_order.eq(new_order) {
            let finding = Finding::judged(Rule::ColumnChanged, (Judgement::SAFE, Judgement::SAFE), Edit::Plain);
            found.push((finding, &new.origin));
        }
        found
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

fn by_heading(version: &Version) -> BTreeMap<String, &Column> {
    version.columns.iter().map(|column| (column.name.to_uppercase(), column)).collect()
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
