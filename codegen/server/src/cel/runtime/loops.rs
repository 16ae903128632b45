//! Runs macros. The charges are those of the loop and accumulator that the server expands each of them to.

use super::machine::Machine;
use super::map::Built;
use super::plan::Loop;
use super::{Fault, MAX_WEIGHT, Outcome, Val};
use crate::cel::cost::{NEW_LIST, NewList};
use crate::cel::library;
use crate::cel::syntax::MacroKind;
use crate::cel::typing::GLOBALS;

/// What a loop has gathered so far.
#[derive(Default)]
struct Gathered<'a> {
    /// The items for which the body of `all` is false, or that of another test is true.
    hits: usize,
    items: Vec<Val<'a>>,
    entries: Option<Box<Built<'a>>>,
    weight: u64,
    /// A loop goes on after an error: a later item may still decide `all` or `exists`.
    error: Option<Fault>,
}

impl<'a> Machine<'a> {
    pub fn repeat(&mut self, it: &'a Loop) -> Outcome<'a> {
        if matches!(it.kind, MacroKind::OptMap | MacroKind::OptFlatMap) {
            return self.unwrap_into(it);
        }
        let range = self.evaluate(&it.range)?;
        let mut gathered = Gathered::default();
        self.iterate(it, &range, &mut gathered)?;
        self.charge(if it.kind == MacroKind::ExistsOne { 2 } else { 1 })?;
        if let (MacroKind::SortBy, Val::List(items), None) = (it.kind, &range, &gathered.error) {
            self.charge(NewList::compare_all(gathered.items.len(), gathered.items.first()) + 2)?;
            return library::sorted(gathered.items.into_iter().zip(items.iter()).collect());
        }
        gathered.finish(it.kind)
    }

    fn iterate(&mut self, it: &'a Loop, range: &Val<'a>, gathered: &mut Gathered<'a>) -> Result<(), Fault> {
        let outside = self.variables.len();
        let mut position = 0;
        let mut entries = if let Val::Map(map) = range { Some(map.iter()) } else { None };
        while self.bind(it, range, position, entries.as_mut().and_then(Iterator::next))? {
            let goes_on = self.visit(it, gathered);
            self.variables.truncate(outside);
            if !goes_on? {
                break;
            }
            position += 1;
        }
        Ok(())
    }

    /// Whether there was another item to bind the variables to.
    fn bind(
        &mut self,
        it: &Loop,
        range: &Val<'a>,
        position: usize,
        entry: Option<(Val<'a>, Val<'a>)>,
    ) -> Result<bool, Fault> {
        let next = match range {
            Val::List(list) => list.get(position).map(|item| (Val::Int(position as i64), item)),
            Val::Map(_) => entry,
            other => return Err(Fault::unfit("a macro", &[other])),
        };
        match next {
            None => return Ok(false),
            Some((key, value)) if it.has_two_variables => self.variables.extend([key, value]),
            Some((key, value)) => self.variables.push(if matches!(range, Val::Map(_)) { key } else { value }),
        }
        Ok(true)
    }

    /// Whether the loop goes on.
    fn visit(&mut self, it: &'a Loop, gathered: &mut Gathered<'a>) -> Result<bool, Fault> {
        if matches!(it.kind, MacroKind::All | MacroKind::Exists) {
            self.charge(if it.kind == MacroKind::All { 2 } else { 3 })?;
            if gathered.hits > 0 {
                return Ok(false);
            }
        }
        let outcome = match it.kind {
            MacroKind::All | MacroKind::Exists | MacroKind::ExistsOne => self.count(it, gathered),
            _ => self.transform(it, gathered),
        };
        if let Err(error) = Fault::survivable(outcome)? {
            gathered.error.get_or_insert(error);
        }
        Ok(true)
    }

    fn count(&mut self, it: &'a Loop, gathered: &mut Gathered) -> Result<(), Fault> {
        self.charge((it.kind != MacroKind::ExistsOne).into())?;
        if self.test(&it.body)? == (it.kind != MacroKind::All) {
            gathered.hits += 1;
            self.charge(if it.kind == MacroKind::ExistsOne { 2 } else { 0 })?;
        }
        Ok(())
    }

    fn transform(&mut self, it: &'a Loop, gathered: &mut Gathered<'a>) -> Result<(), Fault> {
        let filter = if it.kind == MacroKind::Filter { Some(&it.body) } else { it.filter.as_ref() };
        if !filter.map_or(Ok(true), |filter| self.test(filter))? {
            return Ok(());
        }
        if it.kind == MacroKind::TransformMap && gathered.error.is_some() {
            return self.charge(1);
        }
        self.charge(match it.kind {
            MacroKind::Filter => NEW_LIST + 3,
            MacroKind::Map | MacroKind::SortBy if it.body.as_constant().is_none() => NEW_LIST + 2,
            MacroKind::TransformMap => 3,
            _ => 2,
        })?;
        let value = if it.kind == MacroKind::Filter { self.bound(0) } else { self.evaluate(&it.body) }?;
        match it.kind {
            MacroKind::TransformMap => gathered.insert(self.bound(1)?, value),
            MacroKind::TransformMapEntry => gathered.merge(&value),
            _ => gathered.weigh(&value).map(|()| gathered.items.push(value)),
        }
    }

    /// A variable, counting from the innermost.
    fn bound(&self, back: usize) -> Outcome<'a> {
        self.variables.iter().nth_back(back).cloned().unwrap_or(Val::Null).valid()
    }

    /// The server evaluates the target once to test it, and again if its value is read.
    fn unwrap_into(&mut self, it: &'a Loop) -> Outcome<'a> {
        let before = self.cost;
        self.charge(1)?;
        let value = match self.evaluate(&it.range)? {
            Val::Optional(Some(value)) => Val::clone(&value),
            Val::Optional(None) => return self.charge(1).map(|()| Val::Optional(None)),
            other => return Err(Fault::unfit("`optMap`", &[&other])),
        };
        let again = self.cost.saturating_sub(before);
        self.charge((it.kind == MacroKind::OptMap).into())?;
        self.unpaid.push((GLOBALS + self.variables.len(), again));
        self.variables.push(value);
        let result = self.evaluate(&it.body);
        self.unpaid.pop();
        self.variables.pop();
        result.map(|result| if it.kind == MacroKind::OptMap { Val::optional(Some(result)) } else { result })
    }
}

impl<'a> Gathered<'a> {
    fn weigh(&mut self, value: &Val) -> Result<(), Fault> {
        self.weight += value.extent().weight;
        if self.weight > 4 * MAX_WEIGHT { Err(Fault::too_large()) } else { Ok(()) }
    }

    fn insert(&mut self, key: Val<'a>, value: Val<'a>) -> Result<(), Fault> {
        self.weigh(&key).and_then(|()| self.weigh(&value))?;
        let is_new = self.entries.get_or_insert_default().insert(key, value)?;
        if is_new { Ok(()) } else { Err(Fault::error("two entries have the same key")) }
    }

    fn merge(&mut self, entries: &Val<'a>) -> Result<(), Fault> {
        let Val::Map(entries) = entries else { return Err(Fault::unfit("`transformMapEntry`", &[entries])) };
        entries.iter().try_for_each(|(key, value)| self.insert(key, value))
    }

    fn finish(self, kind: MacroKind) -> Outcome<'a> {
        match (kind, self.error) {
            (MacroKind::All | MacroKind::Exists, _) if self.hits > 0 => Ok(Val::Bool(kind == MacroKind::Exists)),
            (_, Some(error)) => Err(error),
            (MacroKind::All | MacroKind::Exists, None) => Ok(Val::Bool(kind == MacroKind::All)),
            (MacroKind::ExistsOne, None) => Ok(Val::Bool(self.hits == 1)),
            (MacroKind::TransformMap | MacroKind::TransformMapEntry, None) => self.entries.unwrap_or_default().finish(),
            (MacroKind::SortBy, None) => Err(Fault::error("only a list can be sorted")),
            (_, None) => Val::list(self.items),
        }
    }
}
