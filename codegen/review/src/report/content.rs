//! What a report says, before any format lays it out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crdsmith_diff::{Change, Diff, Place, Proof, Rule, Verdict};
use crdsmith_model::prose::{code, short_list, shorten};
use crdsmith_model::{Origin, Step};

pub(super) struct Report<'a> {
    pub diff: &'a Diff,
    /// The names of OLD and NEW.
    pub sides: Option<[&'a str; 2]>,
    /// One for each change of the diff, in its order.
    pub entries: Vec<Entry<'a>>,
    pub warnings: Vec<String>,
    /// What follows the changes to the CRDs.
    pub sections: Vec<Section>,
    /// Whether the gate passed, where that is worth a sentence.
    pub gate: Option<String>,
    /// Whether the settings accept every breaking change.
    pub is_accepted: bool,
    /// The version of every place, if they all have the same. Entries then leave it out.
    pub only_version: Option<String>,
}

pub(super) struct Entry<'a> {
    pub change: &'a Change,
    /// The CRDs and versions that have the change, such as `in widgets v1`. Empty if the headline says it all.
    pub home: String,
    pub notes: Vec<String>,
    /// A migration, in order.
    pub steps: Vec<String>,
    /// Whether an earlier entry of its group has the same steps, but for the name of the CRD.
    pub repeats_steps: bool,
    /// The replayed resources that it affects.
    pub affected: Vec<String>,
    /// The items of `waivers` that would accept it, as YAML. Empty unless it fails.
    pub waiver: String,
}

pub(super) struct Section {
    pub title: String,
    pub items: Vec<String>,
}

/// The changes that share a rule and both verdicts.
pub(super) struct Group<'a> {
    pub verdict: Verdict,
    pub rollback: Verdict,
    pub rule: Rule,
    /// With the index of each in the diff.
    pub entries: Vec<(usize, &'a Entry<'a>)>,
    /// The notes that all entries share, and what ratcheting spares unless an earlier group has said it.
    pub notes: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// Long lists are cut, and say so.
    Brief,
    Full,
}

impl Length {
    /// How many items of a list to show.
    pub(super) fn limit(self, brief: usize) -> usize {
        if self == Self::Brief { brief } else { usize::MAX }
    }
}

impl<'a> Report<'a> {
    pub fn of(diff: &'a Diff) -> Self {
        let versions: BTreeSet<_> = places(diff).filter_map(version).collect();
        let only_version = versions.first().filter(|_| versions.len() == 1).cloned();
        let names = short_names(diff);
        let mut migrations = HashSet::new();
        let entry = |change: &'a Change| Entry {
            change,
            home: home(change, &names, only_version.is_none()),
            notes: notes(change),
            steps: steps(change),
            repeats_steps: !change.actions.is_empty() && !migrations.insert((group_key(change), &change.actions)),
            affected: Vec::new(),
            waiver: String::new(),
        };
        let entries = diff.changes.iter().map(entry).collect();
        Self {
            diff,
            sides: None,
            entries,
            warnings: Vec::new(),
            sections: Vec::new(),
            gate: None,
            is_accepted: false,
            only_version,
        }
    }

    /// Worst first.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let (mut positions, mut groups) = (HashMap::new(), Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            let &Change { verdict, rollback, rule, .. } = entry.change;
            let position = *positions.entry(group_key(entry.change)).or_insert(groups.len());
            match groups.get_mut(position) {
                None => {
                    groups.push(Group { verdict, rollback, rule, entries: vec![(index, entry)], notes: Vec::new() })
                }
                Some(group) => group.entries.push((index, entry)),
            }
        }
        let mut ranks = HashMap::new();
        for (position, group) in groups.iter().enumerate() {
            ranks.entry((group.verdict, group.rule.id())).or_insert(position);
        }
        groups.sort_by_key(|group| (Reverse(group.verdict), ranks.get(&(group.verdict, group.rule.id()))));
        let mut said = HashSet::new();
        for group in &mut groups {
            group.notes = group.shared_notes();
            group
                .notes
                .extend(group.rule.ratcheting().filter(|text| group.verdict > Verdict::Safe && said.insert(*text)));
        }
        groups
    }
}

impl<'a> Group<'a> {
    fn shared_notes(&self) -> Vec<&'a str> {
        let [(_, first), _, ..] = self.entries[..] else { return Vec::new() };
        let is_shared = |note: &&String| self.entries.iter().all(|(_, entry)| entry.notes.contains(note));
        first.notes.iter().filter(is_shared).map(String::as_str).collect()
    }

    /// The verdict on a rollback, with its reason where the bare word would alarm the reader of a safe upgrade.
    pub fn rollback_text(&self) -> &'static str {
        match (self.rule, self.rollback) {
            (Rule::FieldAdded, Verdict::Breaking) => "breaking, as it prunes what is new",
            (_, rollback) => rollback.as_str(),
        }
    }

    pub fn own_notes<'e>(&self, entry: &'e Entry) -> impl Iterator<Item = &'e String> {
        entry.notes.iter().filter(|note| !self.notes.contains(&note.as_str()))
    }
}

impl Entry<'_> {
    /// The summary, with the whole path in place of the field's name, or else after it.
    pub fn statement(&self) -> String {
        let Change { summary, pattern, places, .. } = self.change;
        let last_step = places.first().and_then(|place| place.path.as_ref()?.steps().last());
        let field = last_step.filter(|step| pattern.ends_with(&step.to_string())).and_then(Step::name);
        match field.and_then(|field| summary.strip_prefix(&code(field))) {
            Some(predicate) => format!("{}{predicate}", code(pattern)),
            None if pattern.is_empty() || pattern == "." => summary.clone(),
            None => format!("{summary}, at {}", code(pattern)),
        }
    }

    /// What follows the statement, apart from the origin.
    pub fn asides(&self) -> impl Iterator<Item = String> {
        self.asides_at(&self.home)
    }

    /// With an empty `home`, for a place under a heading that names it.
    pub fn asides_at(&self, home: &str) -> impl Iterator<Item = String> + use<> {
        let extent = match self.change.places.len() {
            1 => home.to_owned(),
            places => format!("{places} places {home}").trim_end().to_owned(),
        };
        let status = self.change.is_written_by_controller().then(|| "written by the controller".to_owned());
        Some(extent).filter(|extent| !extent.is_empty()).into_iter().chain(status)
    }

    pub fn sentence(&self) -> String {
        [self.statement()].into_iter().chain(self.asides()).collect::<Vec<_>>().join(" · ")
    }

    /// Numbered, or a reference to the same steps above.
    pub fn brief_steps(&self) -> Vec<(Option<usize>, &str)> {
        if self.repeats_steps {
            return vec![(None, "The migration is as above.")];
        }
        (1..).map(Some).zip(self.steps.iter().map(String::as_str)).collect()
    }

    /// Where to edit. A line of a manifest matters only to someone who has to act on it.
    pub fn origin(&self) -> Option<&Origin> {
        let origin = origin(self.change.places.first()?);
        (origin.rust().is_some() || origin.is_known() && self.change.verdict > Verdict::Safe).then_some(origin)
    }
}

fn group_key(change: &Change) -> (Verdict, Verdict, &'static str) {
    (change.verdict, change.rollback, change.rule.id())
}

/// A message from elsewhere, which may hold any text, as one code span.
pub(super) fn quote(message: &str) -> String {
    code(&shorten(&message.replace('`', ""), 300))
}

pub(super) fn places(diff: &Diff) -> impl Iterator<Item = &Place> {
    diff.changes.iter().flat_map(|change| &change.places)
}

pub(super) fn origin(place: &Place) -> &Origin {
    if place.origin.is_known() { &place.origin } else { &place.old_origin }
}

/// `v1`, or `v1alpha1 → v1` between a version and the one that replaces it.
pub(super) fn version(place: &Place) -> Option<String> {
    let version = place.version.as_ref()?;
    Some(place.old_version.as_ref().map_or_else(|| version.clone(), |old| format!("{old} → {version}")))
}

/// The CRD, version and path of a place, as plain text.
pub(super) fn address(place: &Place) -> String {
    let parts = [Some(place.object.clone()), version(place), place.path.as_ref().map(ToString::to_string)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The name of a CRD or a version, which needs backticks only if some format could take it for markup.
pub(super) fn name(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-, →".contains(c));
    if is_plain { text.to_owned() } else { code(text) }
}

/// A CRD goes by its plural where that is unambiguous. The only CRD needs no name at all.
fn short_names(diff: &Diff) -> HashMap<&str, &str> {
    let mut by_plural = HashMap::<_, Vec<_>>::new();
    for name in diff.crds.iter().filter(|_| diff.crds.len() > 1) {
        by_plural.entry(name.split('.').next().unwrap_or(name)).or_default().push(name.as_str());
    }
    let named = by_plural.iter().flat_map(|(&plural, names)| {
        names.iter().map(move |&name| (name, if names.len() == 1 { plural } else { name }))
    });
    named.collect()
}

fn home(change: &Change, names: &HashMap<&str, &str>, with_versions: bool) -> String {
    let mut crds = BTreeMap::<_, BTreeSet<_>>::new();
    for place in &change.places {
        crds.entry(names.get(place.object.as_str())).or_default().extend(version(place).filter(|_| with_versions));
    }
    let labels = crds.into_iter().map(|(name, versions)| {
        let versions = versions.into_iter().collect::<Vec<_>>().join(", ");
        format!("{} {versions}", name.unwrap_or(&"")).trim().to_owned()
    });
    let labels = short_list(labels.filter(|label| !label.is_empty()).map(|label| name(&label)), 3);
    if labels.is_empty() { labels } else { format!("in {labels}") }
}

/// With a placeholder for the CRD where several have the change.
fn steps(change: &Change) -> Vec<String> {
    let first = change.places.first().map(|place| place.object.as_str());
    let only = first.filter(|&name| change.places.iter().all(|place| place.object == name));
    change.actions.iter().map(|action| action.sentence(only)).collect()
}

fn notes(change: &Change) -> Vec<String> {
    let undecided = change.undecided.as_ref().map(|why| format!("Undecided: {}.", why.trim_end_matches('.')));
    let unproven = (matches!(change.proof, Proof::NotFound) && undecided.is_none())
        .then(|| "No witness was found; the rule's verdict stands.".into());
    change.notes().into_iter().chain(undecided).chain(unproven).collect()
}
