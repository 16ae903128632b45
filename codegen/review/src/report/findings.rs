//! A diff together with what a command knows beside it: the gate, the replay and the other objects.

use crdsmith_diff::{Change, Diff, Verdict};
use crdsmith_model::prose::{code, count, list, short_list};
use serde_json::Value;

use super::content::{Length, Report, Section, quote};
use crate::gate::{Decision, Relief, Ruling, Threshold, Waiver};
use crate::inert;
use crate::other_kinds::{ObjectChange, Topic};
use crate::replay::{Affected, Group, Impact, Replay};

/// How many resources a brief report names for each thing that happens to them.
const MOST_RESOURCES: usize = 5;

pub struct Findings<'a> {
    /// The names of OLD and NEW.
    pub sides: [&'a str; 2],
    pub diff: &'a Diff,
    pub decision: &'a Decision<'a>,
    pub replay: Option<&'a Replay>,
    pub objects: &'a [ObjectChange],
    pub warnings: &'a [String],
}

impl<'a> Findings<'a> {
    pub(super) fn report(&self, length: Length) -> Report<'a> {
        let mut report = Report::of(self.diff);
        let most = length.limit(MOST_RESOURCES);
        for (entry, ruling) in report.entries.iter_mut().zip(&self.decision.rulings) {
            entry.notes.extend(gate_notes(entry.change, ruling));
            entry.waiver = ruling.suggestions.iter().map(waiver_yaml).collect();
        }
        for (entry, impact) in report.entries.iter_mut().zip(self.replay.iter().flat_map(|replay| &replay.changes)) {
            entry.notes.extend(replay_note(entry.change, impact));
            if let Impact::Checked(affected) = impact {
                entry.affected = fates(affected).into_iter().flat_map(|(group, _)| resources(group, most)).collect();
            }
        }
        let sections =
            self.replay.map(|replay| replay_section(replay, most)).into_iter().chain(self.objects_section(length));
        let (sides, warnings) = (Some(self.sides), self.warnings.to_vec());
        let is_accepted = self.decision.failing() == 0 && self.decision.config.fail_on != Threshold::Never;
        Report { sides, is_accepted, warnings, sections: sections.collect(), gate: self.gate_sentence(), ..report }
    }

    fn gate_sentence(&self) -> Option<String> {
        let config = self.decision.config;
        let file = config.file.as_ref().map(|file| format!(", with {}", code(file))).unwrap_or_default();
        let settings = format!("fail-on: {}{file}", config.fail_on.as_str());
        let is_plain = config.fail_on == Threshold::Breaking && self.diff.verdict() < Some(Verdict::Risky);
        match self.decision.failing() {
            0 if is_plain => None,
            0 => Some(format!("The gate passes ({settings}).")),
            failing => Some(format!("The gate fails on {} ({settings}).", count(failing, "change"))),
        }
    }

    fn objects_section(&self, length: Length) -> Option<Section> {
        let item = |ObjectChange { topic, summary, objects }: &ObjectChange| {
            let names = objects.iter().map(|name| code(name));
            match (topic, objects.len()) {
                (Topic::Added | Topic::Removed, _) => format!("{summary}: {}", short_list(names, length.limit(20))),
                (_, 1) => format!("{}: {summary}", list(names)),
                _ => format!("{summary}, in {}", short_list(names, length.limit(2))),
            }
        };
        let items: Vec<_> = self.objects.iter().map(item).collect();
        (!items.is_empty()).then(|| Section { title: "Other objects (listed, not judged)".to_owned(), items })
    }
}

fn gate_notes(change: &Change, ruling: &Ruling) -> Vec<String> {
    let all = change.places.len();
    let reliefs = ruling.reliefs.iter().map(|&(relief, places)| {
        let part = if places < all { format!(" at {places} of {all} places") } else { String::new() };
        match relief {
            Relief::Waived(waiver) => format!("Waived{part}: {}", quote(&waiver.reason)),
            Relief::Deprecated => format!("Passes{part} by the policy for deprecated fields."),
            Relief::Alpha => format!("Passes{part} by the policy for alpha versions."),
            Relief::Unaffected => format!("Passes{part} because it affects none of the replayed resources."),
        }
    });
    let level = if ruling.is_raised {
        Some("The gate counts this as breaking, because it breaks a replayed resource.".to_owned())
    } else {
        (ruling.level != change.verdict).then(|| format!("The settings count this rule as {}.", ruling.level))
    };
    let is_fixed = !ruling.failing.is_empty() && !change.rule.is_softenable();
    level.into_iter().chain(reliefs).chain(is_fixed.then(|| "No setting or waiver softens this.".to_owned())).collect()
}

fn waiver_yaml(waiver: &Waiver) -> String {
    let scalar = |text: &str| {
        let is_plain = text.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/*[]".contains(c))
            && text != "null";
        if is_plain { text.to_owned() } else { inert::json(&Value::from(text).to_string()) }
    };
    let keys = waiver.scope().chain([("reason", waiver.reason.clone())]);
    format!("- {}\n", keys.map(|(key, value)| format!("{key}: {}", scalar(&value))).collect::<Vec<_>>().join("\n  "))
}

fn fates(affected: &Affected) -> [(&Group, &'static str); 5] {
    [
        (&affected.refused, "would be refused"),
        (&affected.losing_fields, "would lose fields"),
        (&affected.gaining_default, "would gain a default"),
        (&affected.losing_default, "would lose a default"),
        (&affected.warned, "would be warned"),
    ]
}

fn replay_note(change: &Change, impact: &Impact) -> Option<String> {
    let affected = match impact {
        Impact::Checked(affected) if !affected.is_none() => affected,
        _ if change.verdict == Verdict::Safe => return None,
        Impact::Checked(affected) => {
            return Some(format!("Replay: 0 of {} affected.", count(affected.checked, "resource")));
        }
        Impact::NotChecked(gap) => return Some(format!("Replay: not checked, because {gap}.")),
    };
    let fates = fates(affected).into_iter().filter(|(group, _)| group.count > 0);
    let fates = list(fates.map(|(group, fate)| format!("{} {fate}", group.count)));
    let spared = match (affected.refused.count, affected.spared.count) {
        (0, _) => String::new(),
        (_, 0) => " Ratcheting spares none of them.".to_owned(),
        (_, spared) => format!(" Ratcheting spares {spared} of the refused, once stored, until the field is edited."),
    };
    Some(format!("Replay: of {}, {fates}.{spared}", count(affected.checked, "resource")))
}

fn resources(group: &Group, most: usize) -> Vec<String> {
    let named = group.named.iter().take(most).map(|resource| {
        let [name, origin, detail] =
            [&format!("{} {}", resource.kind, resource.name), &resource.origin.to_string(), &resource.detail];
        format!("{} at {}: {}", code(name), code(origin), quote(detail))
    });
    let unnamed = group.count.saturating_sub(named.len());
    named.chain((unnamed > 0).then(|| format!("and {unnamed} more"))).collect()
}

fn replay_section(replay: &Replay, most: usize) -> Section {
    let groups = [
        ("Invalid already", &replay.invalid),
        ("Not fully checked", &replay.unchecked),
        ("Affected in a way that no one change explains", &replay.unexplained),
    ];
    let items = groups.into_iter().flat_map(|(what, group)| {
        resources(group, most).into_iter().map(move |resource| format!("{what}: {resource}"))
    });
    let (replayed, skipped) = (count(replay.replayed, "resource"), count(replay.skipped, "other object"));
    let title = format!("Replay: {replayed}, {} invalid already; {skipped} skipped", replay.invalid.count);
    Section { title, items: items.collect() }
}
