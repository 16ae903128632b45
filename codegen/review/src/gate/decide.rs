//! Applies the settings to each place of each change.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_diff::{Change, Consequence, Diff, Edit, Place, Rule, Verdict};
use crdsmith_model::{Definition, HeldCrd, Openable, Path, Stability, Step};

use super::config::{Config, RuleId, Threshold, Unaffected};
use super::waiver::Waiver;
use crate::replay::{Gap, Impact, Replay};

/// What the gate makes of a diff.
pub struct Decision<'a> {
    pub config: &'a Config,
    /// One for each change of the diff, in its order.
    pub rulings: Vec<Ruling<'a>>,
    pub unused: Vec<&'a Waiver>,
}

/// What the gate makes of one change.
pub struct Ruling<'a> {
    /// The change's verdict, unless the replay or the settings give it another level.
    pub level: Verdict,
    /// Whether it counts as breaking only because it breaks a replayed resource.
    pub is_raised: bool,
    /// The indexes of the places that fail, in order.
    pub failing: Vec<usize>,
    /// Why places pass, and how many do for each reason.
    pub reliefs: Vec<(Relief<'a>, usize)>,
    /// The waivers that would accept the failing places.
    pub suggestions: Vec<Waiver>,
}

#[derive(Clone, Copy)]
pub enum Relief<'a> {
    Waived(&'a Waiver),
    Alpha,
    /// The field has been deprecated for long enough.
    Deprecated,
    Unaffected,
    /// The resources are complete, and none has the kind.
    Unused,
    EdgeValues,
    /// It does not break the last release.
    Unreleased,
}

/// Some places of a change, with the index of each.
type Places<'c> = Vec<(usize, &'c Place)>;

struct Gatekeeper<'a, 'b> {
    config: &'a Config,
    /// With the position of each in the file.
    waivers: BTreeMap<RuleId, Vec<(usize, &'a Waiver)>>,
    /// The CRDs whose served versions in OLD are all alpha.
    alpha_crds: BTreeSet<&'b str>,
    used: BTreeSet<usize>,
    /// Never while the replay has a break that no change explains, since any of them may be its cause.
    passes_unaffected: bool,
    replay: Option<&'b Replay>,
}

impl Config {
    pub fn decide(&self, diff: &Diff, old: &[HeldCrd], replay: Option<&Replay>) -> Decision<'_> {
        let mut judge = Gatekeeper::new(self, old, replay);
        let impact = |index: usize| replay.and_then(|replay| replay.changes.get(index));
        let rulings =
            diff.changes.iter().enumerate().map(|(index, change)| judge.rule(change, impact(index))).collect();
        let unused = self.waivers.iter().enumerate().filter(|(position, _)| !judge.used.contains(position));
        // The others are those of `crdsmith lint`.
        let unused = unused.filter(|(_, waiver)| Rule::parse(waiver.rule.0).is_some());
        Decision { config: self, rulings, unused: unused.map(|(_, waiver)| waiver).collect() }
    }
}

impl Decision<'_> {
    /// How many changes fail.
    pub fn failing(&self) -> usize {
        self.rulings.iter().filter(|ruling| !ruling.failing.is_empty()).count()
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let is_fixed = |id: &RuleId| Rule::parse(id.0).is_some_and(|rule| !rule.is_softenable());
        let levels = self.config.rules.iter().filter(|(_, level)| **level < Verdict::Breaking).map(|(id, _)| id);
        let fixed: BTreeSet<_> =
            levels.chain(self.unused.iter().map(|waiver| &waiver.rule)).filter(|id| is_fixed(id)).collect();
        let unused = self.unused.iter().filter(move |waiver| !is_fixed(&waiver.rule));
        (fixed.into_iter().map(|id| format!("No setting softens `{}`, so its level and waivers are ignored.", id.0)))
            .chain(unused.map(|waiver| format!("This waiver matches nothing: {}.", waiver.describe())))
    }
}

/// A rename that the types declare is also the removal of the old name, and settings may call it that.
fn waiving_rules(change: &Change) -> impl Iterator<Item = RuleId> + use<> {
    let removal = matches!(change.edit, Edit::Renamed { is_declared: true, .. }).then_some(Rule::FieldRemoved);
    [change.rule].into_iter().chain(removal).map(|rule| RuleId(rule.id()))
}

impl<'a, 'b> Gatekeeper<'a, 'b> {
    fn new(config: &'a Config, old: &'b [HeldCrd], replay: Option<&'b Replay>) -> Self {
        let mut waivers = BTreeMap::<_, Vec<_>>::new();
        for (position, waiver) in config.waivers.iter().enumerate() {
            waivers.entry(waiver.rule).or_default().push((position, waiver));
        }
        let only_alpha = |crd: &&Definition| {
            let mut served = crd.spec.versions.iter().filter(|version| version.served).peekable();
            served.peek().is_some() && served.all(|version| Stability::of(&version.name) == Some(Stability::Alpha))
        };
        let alpha_crds = old.iter().map(HeldCrd::heading).filter(only_alpha).map(Definition::name).collect();
        let passes_unaffected =
            config.unaffected == Unaffected::Pass && replay.is_some_and(|replay| replay.unexplained.count == 0);
        Self { config, waivers, alpha_crds, used: BTreeSet::new(), passes_unaffected, replay }
    }

    fn rule(&mut self, change: &Change, impact: Option<&Impact>) -> Ruling<'a> {
        if !change.rule.is_softenable() {
            let mut places = change.places.iter().enumerate().collect();
            let reliefs = Vec::from_iter(self.take_unreleased(change, change.verdict, false, &mut places));
            let failing = places.iter().map(|(index, _)| *index).filter(|_| self.config.fail_on.fails(change.verdict));
            let (level, failing) = (change.verdict, failing.collect());
            return Ruling { level, is_raised: false, failing, reliefs, suggestions: Vec::new() };
        }
        let level = waiving_rules(change).find_map(|id| self.config.rules.get(&id)).copied().unwrap_or(change.verdict);
        let is_raised = change.verdict < Verdict::Breaking
            && matches!(impact, Some(Impact::Checked(affected)) if affected.is_broken());
        let is_doubted = self.config.fails_undecided && change.undecided.is_some();
        let level = if is_raised || is_doubted { Verdict::Breaking } else { level };
        let (mut reliefs, mut places) = self.waive(change);
        reliefs.extend(self.take_unreleased(change, level, is_raised, &mut places));
        if !self.config.fail_on.fails(level) {
            places.clear();
        }
        let deprecated = places.extract_if(.., |(_, place)| self.config.deprecation.accepts(change, place)).count();
        reliefs.push((Relief::Deprecated, deprecated));
        let alpha_passes = !self.config.alpha.unwrap_or(Threshold::Any).fails(level);
        let alpha = places.extract_if(.., |(_, place)| alpha_passes && self.is_in_alpha(place)).count();
        let unaffected =
            matches!(impact, Some(Impact::Checked(affected)) if affected.is_none()) && self.passes_unaffected;
        let unaffected = if unaffected { std::mem::take(&mut places).len() } else { 0 };
        reliefs.extend([(Relief::Alpha, alpha), (Relief::Unaffected, unaffected)]);
        let unused = places.extract_if(.., |(_, place)| self.is_unused(change, place)).count();
        let at_edge = if self.passes_at_edge(change, impact) { std::mem::take(&mut places).len() } else { 0 };
        reliefs.extend([(Relief::Unused, unused), (Relief::EdgeValues, at_edge)]);
        reliefs.retain(|(_, places)| *places > 0);
        let (failing, places): (_, Vec<_>) = places.into_iter().unzip();
        Ruling { level, is_raised, failing, reliefs, suggestions: Waiver::accepting(change, &places) }
    }

    /// Takes the places where the last release meets nothing that fails, and less than OLD does.
    fn take_unreleased(
        &self,
        change: &Change,
        level: Verdict,
        is_raised: bool,
        places: &mut Places,
    ) -> Option<(Relief<'a>, usize)> {
        let Config { released, rules, fail_on, .. } = self.config;
        let released = released.as_ref().filter(|_| level > Verdict::Safe || fail_on.fails(level))?;
        let level_of = |&(rule, verdict): &(Rule, Verdict)| match rules.get(&RuleId(rule.id())) {
            _ if is_raised && rule == change.rule => Verdict::Breaking,
            set => set.copied().filter(|_| rule.is_softenable()).unwrap_or(verdict),
        };
        let is_spared = |worst| !fail_on.fails(worst) && (fail_on.fails(level) || worst == Verdict::Safe);
        let unreleased = places.extract_if(.., |(_, place)| {
            released.effects(change, place).iter().map(level_of).max().is_none_or(is_spared)
        });
        Some((Relief::Unreleased, unreleased.count())).filter(|(_, places)| *places > 0)
    }

    /// What the waivers accept, and the places that remain.
    fn waive<'c>(&mut self, change: &'c Change) -> (Vec<(Relief<'a>, usize)>, Places<'c>) {
        let mut remaining: Vec<_> = change.places.iter().enumerate().collect();
        let mut reliefs = Vec::new();
        for &(position, waiver) in waiving_rules(change).filter_map(|id| self.waivers.get(&id)).flatten() {
            let accepted = remaining.extract_if(.., |(_, place)| waiver.covers(place)).count();
            if accepted > 0 {
                self.used.insert(position);
                reliefs.push((Relief::Waived(waiver), accepted));
            }
        }
        if let Edit::Renamed { to, is_declared: true } = &change.edit {
            let renamed = |place: &Place| Place {
                path: place.path.as_ref().and_then(Path::parent).map(|holder| holder.join(Step::field(to))),
                ..place.clone()
            };
            let arrivals = self.waivers.get(&RuleId(Rule::RequiredFieldAdded.id())).into_iter().flatten();
            let arrivals = arrivals.filter(|(_, waiver)| change.places.iter().any(|it| waiver.covers(&renamed(it))));
            self.used.extend(arrivals.map(|(position, _)| position));
        }
        (reliefs, remaining)
    }

    /// The server refuses a CRD whether or not it has objects.
    fn is_unused(&self, change: &Change, place: &Place) -> bool {
        self.config.is_complete
            && change.consequence() != Consequence::BlocksUpgrade
            && self.replay.is_some_and(|replay| !replay.crds.contains_key(&place.object))
    }

    /// Not if a resource has such a value, or may have one behind another fault.
    fn passes_at_edge(&self, change: &Change, impact: Option<&Impact>) -> bool {
        let may_be_hit = match impact {
            Some(Impact::Checked(affected)) => affected.is_broken(),
            Some(Impact::NotChecked(gap)) => *gap == Gap::HiddenFault,
            None => false,
        };
        self.config.passes_edge_values && change.consequence() == Consequence::RefusesEdgeValues && !may_be_hit
    }

    /// The promise that counts is the one that OLD's version made.
    fn is_in_alpha(&self, place: &Place) -> bool {
        match place.old_version.as_ref().or(place.version.as_ref()) {
            Some(version) => Stability::of(version) == Some(Stability::Alpha),
            None => self.alpha_crds.contains(place.object.as_str()),
        }
    }
}
