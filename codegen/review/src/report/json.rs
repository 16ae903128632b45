//! The report for programs. `docs/diff.schema.json` describes it, and within a version fields are only added.

use std::collections::BTreeSet;

use crdsmith_diff::{Change, Effect, Place, Proof, Verdict, Witness};
use crdsmith_model::RustOrigin;
use serde::Serialize;
use serde_json::{Value, json};

use super::fact::members;
use super::findings::Findings;
use super::naming::origin;
use crate::gate::{Relief, Ruling, Waiver};
use crate::inert;
use crate::other_kinds::ObjectChange;
use crate::replay::{Group, Impact, Replay};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    verdict: &'static str,
    rollback: &'static str,
    old: &'a str,
    new: &'a str,
    crds: &'a [String],
    reworded: usize,
    undecided: usize,
    #[serde(rename = "hitBound")]
    hit_bound: bool,
    gate: Value,
    warnings: &'a [String],
    changes: Vec<ChangeRecord<'a>>,
    objects: &'a [ObjectChange],
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangeRecord<'a> {
    rule: &'static str,
    verdict: Verdict,
    rollback: Verdict,
    consequence: &'static str,
    summary: &'a str,
    pattern: &'a str,
    written_by_controller: bool,
    across_versions: bool,
    notes: Vec<String>,
    steps: Vec<String>,
    commands: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratcheting: Option<&'static str>,
    places: Vec<PlaceRecord<'a>>,
    proof: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Value>,
    gate: RulingRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlaceRecord<'a> {
    object: &'a str,
    version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_version: Option<&'a str>,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rust: Option<String>,
    fails: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RulingRecord<'a> {
    fails: bool,
    level: Verdict,
    accepted: Vec<Value>,
    suggested_waivers: &'a [Waiver],
}

pub fn json(review: &Findings) -> String {
    let Findings { sides: [old, new], diff, decision, replay, objects, warnings, .. } = *review;
    let changes = members(diff, Some(review)).into_iter();
    let document = Document {
        version: VERSION,
        verdict: diff.verdict().map_or("none", Verdict::as_str),
        rollback: diff.changes.iter().map(Change::rollback).max().map_or("none", Verdict::as_str),
        old,
        new,
        crds: &diff.crds,
        reworded: diff.reworded,
        undecided: diff.undecided(),
        hit_bound: diff.hit_bound(),
        gate: json!({
            "passed": decision.failing() == 0,
            "failOn": decision.config.fail_on,
            "config": decision.config.file,
            "unusedWaivers": decision.unused,
        }),
        warnings,
        changes: changes.filter_map(|it| Some(change(it.change, it.ruling?, it.impact))).collect(),
        objects,
        replay: replay.map(totals),
    };
    // Only a map with keys that are not strings could fail to serialize.
    inert::json(&serde_json::to_string_pretty(&document).unwrap_or_default()) + "\n"
}

fn change<'a>(change: &'a Change, ruling: &'a Ruling, replayed: Option<&Impact>) -> ChangeRecord<'a> {
    let (proof, found) = match &change.proof {
        Proof::NotSought => ("not-sought", None),
        Proof::NotFound => ("not-found", None),
        Proof::Found(found) => ("found", Some(witness(found))),
    };
    let crds: BTreeSet<_> = change.places.iter().map(|place| &place.object).collect();
    let places = change.places.iter().enumerate();
    ChangeRecord {
        rule: change.rule.id(),
        verdict: change.verdict,
        rollback: change.rollback,
        consequence: change.consequence().as_str(),
        summary: &change.summary,
        pattern: &change.pattern,
        written_by_controller: change.is_written_by_controller(),
        across_versions: change.across_versions,
        notes: change.notes(),
        steps: change.steps(),
        commands: change
            .actions
            .iter()
            .flat_map(|action| crds.iter().filter_map(|crd| action.command(Some(crd))))
            .collect(),
        undecided: change.undecided.as_deref(),
        ratcheting: change.ratcheting().filter(|_| change.verdict > Verdict::Safe),
        places: places.map(|(index, it)| place(it, ruling.failing.binary_search(&index).is_ok())).collect(),
        proof,
        witness: found,
        gate: RulingRecord {
            fails: !ruling.failing.is_empty(),
            level: ruling.level,
            accepted: ruling.reliefs.iter().map(relief).collect(),
            suggested_waivers: &ruling.suggestions,
        },
        replay: replayed.map(impact),
    }
}

fn place(place: &Place, fails: bool) -> PlaceRecord<'_> {
    PlaceRecord {
        object: &place.object,
        version: place.version.as_deref().unwrap_or_default(),
        old_version: place.old_version.as_deref(),
        path: place.path.as_ref().map(ToString::to_string).unwrap_or_default(),
        file: origin(place).file(),
        line: origin(place).line(),
        rust: origin(place).rust().map(RustOrigin::item),
        fails,
    }
}

fn witness(witness: &Witness) -> Value {
    let Witness { object, old, effect, needs_status_subresource, place } = witness;
    let mut record = json!({"object": object, "needsStatusSubresource": needs_status_subresource, "place": place});
    match effect {
        Effect::Refused { field, message } => record["refused"] = json!({"field": field, "message": message}),
        Effect::Pruned { fields } => record["pruned"] = json!(fields),
    }
    if let Some(old) = old {
        record["old"] = old.clone();
    }
    record
}

fn relief(&(relief, places): &(Relief, usize)) -> Value {
    match relief {
        Relief::Waived(waiver) => json!({"by": "waiver", "places": places, "waiver": waiver}),
        Relief::Deprecated => json!({"by": "deprecation", "places": places}),
        Relief::Alpha => json!({"by": "alpha", "places": places}),
        Relief::Unreleased => json!({"by": "unreleased", "places": places}),
        Relief::EdgeValues => json!({"by": "edge-values", "places": places}),
        Relief::Unaffected | Relief::Unused => json!({"by": "replay", "places": places}),
    }
}

fn impact(impact: &Impact) -> Value {
    match impact {
        Impact::NotChecked(gap) => json!({"notChecked": gap.to_string()}),
        Impact::Checked(affected) => json!({
            "checked": affected.checked,
            "refused": group(&affected.refused),
            "spared": group(&affected.spared),
            "losingFields": group(&affected.losing_fields),
            "gainingDefault": group(&affected.gaining_default),
            "losingDefault": group(&affected.losing_default),
        "warned": group(&affected.warned),
        }),
    }
}

fn totals(replay: &Replay) -> Value {
    json!({
        "replayed": replay.replayed,
        "skipped": replay.skipped,
        "invalid": group(&replay.invalid),
        "unchecked": group(&replay.unchecked),
        "unexplained": group(&replay.unexplained),
    "affected": replay.affected,
    "deprecated": group(&replay.deprecated),
    "lostOnRollback": group(&replay.lost_on_rollback),
    })
}

fn group(group: &Group) -> Value {
    let resources = group.named.iter().map(|it| {
        json!({"kind": it.kind, "name": it.name, "file": it.origin.file(), "line": it.origin.line(), "detail": it.detail})
    });
    json!({"count": group.count, "resources": Value::from_iter(resources)})
}
