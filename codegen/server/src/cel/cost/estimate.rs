//! Adds up the worst case of an expression. Parts are visited in the server's order, on which routes depend.

use super::sizes::{Entries, Route, Size, Sizes, Turn};
use super::worst_case::{Operand, new_list, worst_case};
use super::{Estimate, NEW_LIST, NEW_MAP, NewList, Price};
use crate::Feature;
use crate::cel::node::TypedNode;
use crate::cel::syntax::{Access, Call, Element, Expr, Kind, Literal, Macro, MacroKind, Select};
use crate::cel::types::Type;
use crate::cel::typing::{GLOBALS, Meaning, Typed};

pub(in crate::cel) fn estimate(source: &str, expr: &Expr, typed: &Typed, root: TypedNode) -> Estimate {
    let mut estimator = Estimator { typed, sizes: Sizes::new(root), variables: Vec::new() };
    let cost = estimator.measure(expr).cost;
    estimator.sizes.into_estimate(cost, source)
}

#[derive(Clone, Copy, Default)]
struct Measure {
    cost: u64,
    /// Where it is known without the route.
    size: Option<Size>,
    route: Route,
    /// For a macro's variable, the size that holds if neither route nor type tells one.
    fallback: Option<Size>,
    entries: Option<Entries>,
    /// For a macro's variable on an older server, which extends the route anew at each use.
    turn: Option<Turn<'static>>,
}

struct Estimator<'a, 's> {
    typed: &'a Typed<'s>,
    sizes: Sizes<'a, 's>,
    variables: Vec<Measure>,
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

impl Measure {
    fn costing(cost: u64) -> Self {
        Self { cost, ..Self::default() }
    }
}

impl<'a> Estimator<'a, '_> {
    fn measure(&mut self, expr: &'a Expr) -> Measure {
        match (&expr.kind, self.typed.meaning(expr)) {
            (_, Meaning::Variable(slot)) if *slot >= GLOBALS => {
                let variable = self.variables.get(slot - GLOBALS).copied().unwrap_or_default();
                let route = variable.turn.map_or(variable.route, |turn| self.sizes.extend(variable.route, turn));
                Measure { route, ..variable }
            }
            (Kind::Name(_) | Kind::Message(_), _) | (_, Meaning::Type(_)) => self.global(),
            (Kind::Literal(literal), _) => Measure { size: Some(size_of_literal(literal)), ..Measure::default() },
            (Kind::Select(select), _) => self.select(select),
            (Kind::Call(call), _) => self.call(expr, call),
            (Kind::Logic(_, terms), _) => Measure::costing(sum(terms.iter().map(|term| self.measure(term).cost))),
            (Kind::List(items), _) => self.list(items),
            (Kind::Map(entries), _) => self.map(entries),
            (Kind::Macro(it), _) if matches!(it.kind, MacroKind::OptMap | MacroKind::OptFlatMap) => {
                self.binding(expr, it)
            }
            (Kind::Macro(it), _) => self.comprehension(it),
        }
    }

    /// Older servers also look a size up only when it is needed, by when its route may have been overwritten.
    fn knows_entries(&self) -> bool {
        self.typed.target.has(Feature::EntrySizes)
    }

    fn global(&mut self) -> Measure {
        Measure { route: self.sizes.extend(Route::default(), Turn::Field("self")), ..Measure::costing(1) }
    }

    fn known_size(&mut self, expr: &Expr, measure: &Measure) -> Option<Size> {
        let ty = self.typed.type_of(expr);
        let by_type = is_scalar(ty) && (self.knows_entries() || !matches!(ty, Type::Optional(_)));
        measure
            .size
            .or_else(|| self.sizes.at(measure.route, None))
            .or(by_type.then_some(Size::exactly(1)))
            .or(measure.fallback)
    }

    fn size(&mut self, expr: &Expr, measure: &Measure) -> Size {
        self.known_size(expr, measure).unwrap_or_else(|| self.sizes.endless(&expr.span))
    }

    fn select(&mut self, select: &'a Select) -> Measure {
        let operand = self.measure(&select.operand);
        let has_fields = matches!(self.typed.type_of(&select.operand), Type::Map(..) | Type::Object(_));
        match select.access {
            Access::Presence => Measure::costing(operand.cost),
            Access::Optional => Measure::costing(operand.cost.saturating_add(1)),
            Access::Plain => Measure {
                route: self.sizes.extend(operand.route, Turn::Field(&select.field)),
                ..Measure::costing(operand.cost.saturating_add(has_fields.into()))
            },
        }
    }

    fn call(&mut self, expr: &'a Expr, call: &'a Call) -> Measure {
        let receiver = self.typed.receiver(expr, call);
        let mut measured = Vec::new();
        for operand in call.args.iter().chain(receiver) {
            let mut measure = self.measure(operand);
            if self.knows_entries() {
                measure.size = self.known_size(operand, &measure);
            }
            measured.push((operand, measure));
        }
        if !self.knows_entries() {
            measured.iter_mut().for_each(|(_, measure)| measure.entries = None);
        }
        measured.rotate_right(receiver.iter().len());
        self.apply(expr, &measured)
    }

    fn apply(&mut self, expr: &Expr, measured: &[(&'a Expr, Measure)]) -> Measure {
        let operands: Vec<_> = measured.iter().map(|(expr, measure)| self.operand(expr, measure)).collect();
        let nth = |index: usize| measured.get(index).map(|(_, measure)| *measure).unwrap_or_default();
        let mut of_operands = sum(measured.iter().map(|(_, measure)| measure.cost));
        let mut result = Measure::default();
        for overload in self.typed.overloads(expr) {
            let price = overload.price(self.typed.target);
            let (cost, size) = worst_case(price, &operands, &mut self.sizes);
            result.cost = result.cost.max(cost);
            result.size = result.size.into_iter().chain(size).reduce(Size::union);
            match price {
                Price::Index => {
                    result.size = nth(0).entries.map(|entries| entries.value);
                    result.route = self.sizes.extend(nth(0).route, Turn::Element);
                }
                Price::Conditional => {
                    of_operands = nth(0).cost.saturating_add(nth(1).cost.max(nth(2).cost));
                    result.entries = Entries::union(nth(1).entries, nth(2).entries);
                }
                Price::Concatenate | Price::ConcatenateLists => {
                    result.entries = Entries::union(nth(0).entries, nth(1).entries);
                }
                Price::Dyn => (result.size, result.entries) = (nth(0).size, nth(0).entries),
                _ => {}
            }
            if self.knows_entries() {
                result.size = self.known_size(expr, &result);
            }
        }
        Measure { cost: result.cost.saturating_add(of_operands), ..result }
    }

    fn operand(&mut self, expr: &'a Expr, measure: &Measure) -> Operand<'a, 'a> {
        let late = if self.knows_entries() { None } else { self.known_size(expr, measure) };
        let size = measure.size.or(late).unwrap_or_else(|| self.sizes.endless(&expr.span));
        Operand { expr, ty: self.typed.type_of(expr), size, has_size: measure.size.is_some(), route: measure.route }
    }

    /// The cost of `expr`, whose size is added to `sizes`.
    fn gather(&mut self, expr: &'a Expr, sizes: &mut Option<Size>) -> u64 {
        let measure = self.measure(expr);
        let size = self.size(expr, &measure);
        *sizes = Some(sizes.map_or(size, |earlier| earlier.union(size)));
        measure.cost
    }

    fn list(&mut self, items: &'a [Element]) -> Measure {
        let mut values = None;
        let cost = sum(items.iter().map(|item| self.gather(&item.value, &mut values)));
        let entries = Entries { is_list: true, key: Size::exactly(1), value: values.unwrap_or(Size::exactly(0)) };
        built(cost.saturating_add(NEW_LIST), items.len(), entries)
    }

    fn map(&mut self, entries: &'a [(Expr, Element)]) -> Measure {
        let (mut keys, mut values) = (None, None);
        let costs =
            entries.iter().flat_map(|(key, it)| [self.gather(key, &mut keys), self.gather(&it.value, &mut values)]);
        let cost = sum(costs).saturating_add(NEW_MAP);
        let [key, value] = [keys, values].map(|size| size.unwrap_or(Size::exactly(0)));
        built(cost, entries.len(), Entries { is_list: false, key, value })
    }

    /// `optMap` and `optFlatMap` evaluate their target twice, and bind the variable with a loop over an empty list.
    fn binding(&mut self, expr: &Expr, it: &'a Macro) -> Measure {
        let target = self.measure(&it.target).cost.saturating_add(1);
        let variable = if self.knows_entries() { Measure::costing(1) } else { self.global() };
        self.variables.push(variable);
        let body = self.measure(&it.body);
        self.variables.pop();
        let wrapping = u64::from(it.kind == MacroKind::OptMap);
        let size = Some(self.size(expr, &Measure::default()));
        Measure { size, ..Measure::costing(sum([target, target, NEW_LIST, body.cost, wrapping])) }
    }

    fn comprehension(&mut self, it: &'a Macro) -> Measure {
        let range = self.measure(&it.target);
        let outside = self.variables.len();
        self.bind(it, &range);
        let filter = it.filter.as_ref().map_or(0, |filter| self.measure(filter).cost);
        let body = self.measure(&it.body);
        let item = match it.kind {
            MacroKind::Map => Some(self.size(&it.body, &body)),
            MacroKind::Filter => Some(self.kept_size(it)),
            _ => None,
        };
        self.variables.truncate(outside);
        let (fixed, each) = overhead(it.kind);
        let count = self.size(&it.target, &range);
        let steps = self.sizes.worst(count).saturating_mul(sum([filter, body.cost, each]));
        let is_test = matches!(it.kind, MacroKind::All | MacroKind::Exists | MacroKind::ExistsOne);
        if it.kind == MacroKind::SortBy {
            // The list is bound to a name by a loop over an empty list, and that name is read twice.
            let is_text = matches!(self.typed.type_of(&it.body), Type::String | Type::Bytes | Type::Dyn);
            let (sorting, size) = new_list(NewList::Pairs { is_text }, count, &[], &mut self.sizes);
            return Measure {
                size: Some(size),
                ..Measure::costing(sum([range.cost, fixed, steps, sorting, NEW_LIST + 2]))
            };
        }
        let size = if is_test && self.knows_entries() { Size::exactly(1) } else { count };
        Measure {
            size: self.typed.target.has(Feature::MacroSizes).then_some(size),
            entries: item.map(|item| Entries { is_list: true, key: Size::exactly(1), value: item.up_to(item.max) }),
            ..Measure::costing(sum([range.cost, fixed, steps]))
        }
    }

    fn bind(&mut self, it: &Macro, range: &Measure) {
        if !self.knows_entries() {
            let (route, turn) = match self.typed.type_of(&it.target) {
                Type::List(_) => (range.route, Some(Turn::Element)),
                Type::Map(..) => (range.route, Some(Turn::Key)),
                _ => (Route::default(), None),
            };
            return self.variables.push(Measure { route, turn, ..Measure::costing(1) });
        }
        let is_list = range.entries.map_or(matches!(self.typed.type_of(&it.target), Type::List(_)), |it| it.is_list);
        let key = (if is_list { Turn::Index } else { Turn::Key }, range.entries.map(|entries| entries.key));
        let value = (Turn::Element, range.entries.map(|entries| entries.value));
        let skipped = usize::from(is_list && it.variables.len() == 1);
        for (turn, fallback) in [key, value].into_iter().skip(skipped).take(it.variables.len()) {
            let route = self.sizes.extend(range.route, turn);
            self.variables.push(Measure { route, fallback, ..Measure::costing(1) });
        }
    }

    /// The size of the variable of `filter`, which stands nowhere in the source.
    fn kept_size(&mut self, it: &Macro) -> Size {
        let variable = self.variables.last().copied().unwrap_or_default();
        let is_scalar = matches!(self.typed.type_of(&it.target), Type::List(ty) | Type::Map(ty, _) if is_scalar(ty));
        let known = self.sizes.at(variable.route, None).or(is_scalar.then_some(Size::exactly(1))).or(variable.fallback);
        known.unwrap_or_else(|| self.sizes.endless(&it.target.span))
    }
}

fn built(cost: u64, length: usize, entries: Entries) -> Measure {
    Measure { size: Some(Size::exactly(length as u64)), entries: Some(entries), ..Measure::costing(cost) }
}

/// What the loop that the server expands a macro to costs once, and for each item, beside the macro's arguments.
fn overhead(kind: MacroKind) -> (u64, u64) {
    match kind {
        MacroKind::All => (1, 3),
        MacroKind::Exists => (1, 4),
        MacroKind::ExistsOne => (2, 2),
        MacroKind::Map | MacroKind::SortBy => (NEW_LIST + 1, NEW_LIST + 2),
        MacroKind::Filter => (NEW_LIST + 1, NEW_LIST + 3),
        MacroKind::TransformMap => (NEW_MAP + 1, 3),
        MacroKind::TransformMapEntry => (NEW_MAP + 1, 2),
        MacroKind::OptMap | MacroKind::OptFlatMap => (0, 0),
    }
}

fn size_of_literal(literal: &Literal) -> Size {
    Size::exactly(match literal {
        Literal::String(text) => text.chars().count() as u64,
        Literal::Bytes(bytes) => bytes.len() as u64,
        Literal::Null | Literal::Bool(_) | Literal::Int(_) | Literal::Uint(_) | Literal::Double(_) => 1,
    })
}

fn is_scalar(ty: &Type) -> bool {
    match ty {
        Type::Optional(value) => is_scalar(value),
        _ => matches!(ty, Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp),
    }
}
