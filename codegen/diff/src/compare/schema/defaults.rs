//! `default`.

use super::site::Site;
use super::values::{accepts, canonical};
use crate::compare::finding::{Finding, Judgement};
use crate::edit::Edit;
use crate::rules::Rule;

pub(super) fn change(site: Site) -> Option<Finding> {
    let (old, new) = (site.old.default.clone(), site.new.default.clone());
    let rule = match (&old, &new) {
        (Some(old), Some(new)) if canonical(old) == canonical(new) => return None,
        (Some(_), Some(_)) => Rule::DefaultChanged,
        (Some(_), None) => Rule::DefaultRemoved,
        (None, _) => Rule::DefaultAdded,
    };
    Some(Finding::judged(rule, site.both_ways(judge), Edit::Default { old, new }))
}

pub(super) fn judge(site: Site) -> Judgement {
    let is_old_value = |value| accepts(&site.old, value);
    if site.new.default.is_none() && site.as_field().is_some_and(|(name, holder)| holder.requires(name)) {
        Judgement::BREAKING
    } else if site.is_list_key() && site.old.default.is_some() && site.new.default.as_ref().is_some_and(is_old_value) {
        // An item that leaves the key out now collides with one that spells out the new default.
        Judgement::BREAKING
    } else if site.is_watched() {
        Judgement::undecided("a constraint around the field sees its default, and may refuse what it accepted")
    } else {
        Judgement::RISKY
    }
}
