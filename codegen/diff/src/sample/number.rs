//! Numbers near the bounds of a schema and the constants of a rule.

use crdsmith_model::{Schema, Type};
use serde_json::{Number, Value};

use super::clues::Clues;

/// Where 32-bit integers end, and where floats stop holding every integer.
const LARGE: [i128; 3] = [1 << 31, -(1 << 31) - 1, 1 << 53];

/// The plainest come first. Some may lie outside the bounds.
pub(super) fn candidates(node: &Schema, clues: &Clues) -> Vec<Value> {
    let own = [&node.minimum, &node.maximum].into_iter().flatten();
    let marks: Vec<&Number> = clues.constants.iter().filter_map(Value::as_number).chain(own).collect();
    let mut values = integers(node, &marks);
    if node.ty != Some(Type::Integer) && !node.int_or_string {
        values.extend(fractions(node, &marks));
    }
    values
}

fn integers(node: &Schema, marks: &[&Number]) -> Vec<Value> {
    let step = step(node);
    let marks = marks.iter().map(|mark| floor(mark));
    let mut near: Vec<i128> =
        [step, 0].into_iter().chain(marks).flat_map(|mark| multiples_around(mark, step)).collect();
    near.sort_by_key(|&integer| (integer != step, integer.abs(), integer < 0));
    let far = [100, 100_000].into_iter().chain(LARGE).map(|large| large.div_euclid(step) * step);
    near.into_iter().chain(far).filter_map(|integer| i64::try_from(integer).ok()).map(Value::from).collect()
}

fn multiples_around(mark: i128, step: i128) -> [i128; 4] {
    let below = mark.div_euclid(step) * step;
    [below, below + step, below - step, below + 2 * step]
}

fn fractions(node: &Schema, marks: &[&Number]) -> Vec<Value> {
    let mut marks: Vec<f64> = marks.iter().filter_map(|mark| mark.as_f64()).chain([0.0]).collect();
    marks.sort_by(f64::total_cmp);
    let between = marks.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let around = marks.iter().flat_map(|&mark| [mark + 0.5, mark, mark - 0.5]);
    let near = around.chain(between);
    let fractions: Vec<f64> = match node.multiple_of.as_ref().and_then(Number::as_f64) {
        Some(step) => near.flat_map(|mark| [0.0, 1.0, -1.0].map(|by| ((mark / step).round() + by) * step)).collect(),
        None => near.collect(),
    };
    fractions.into_iter().filter(|value| value.is_finite() && value.fract() != 0.0).map(Value::from).collect()
}

/// Within 64 bits, so that sums of a few cannot overflow.
fn floor(number: &Number) -> i128 {
    number.as_i64().unwrap_or_else(|| number.as_f64().unwrap_or_default().floor() as i64).into()
}

/// Any number within the bounds, more often a small one.
pub(super) fn random(node: &Schema, random: &mut fastrand::Rng) -> Value {
    let bound = |bound: &Option<Number>| bound.as_ref().map(|bound| floor(bound).clamp(-(1 << 52), 1 << 52) as i64);
    let reach = 10_i64.pow(random.u32(1..5));
    let (low, high) = match (bound(&node.minimum), bound(&node.maximum)) {
        (Some(low), high) => (low, high.unwrap_or(i64::MAX).min(low + reach).max(low)),
        (None, Some(high)) => (high.min(0) - reach, high),
        (None, None) => (-reach, reach),
    };
    let whole = random.i64(low..=high);
    match node.multiple_of.as_ref().and_then(Number::as_i64).filter(|&step| step > 0) {
        Some(step) => (whole / step * step).into(),
        None if node.ty == Some(Type::Number) && random.bool() => (whole as f64 + 0.25).into(),
        None => whole.into(),
    }
}

/// Different integers from the lower bound up, or else from the upper bound down.
pub(super) fn series(node: &Schema) -> impl Iterator<Item = Value> {
    let step = step(node);
    let (first, step) = match (node.minimum.as_ref().map(floor), node.maximum.as_ref().map(floor)) {
        (Some(minimum), _) if minimum > i32::MIN.into() => (minimum.div_euclid(step) * step, step),
        (_, Some(maximum)) if maximum < 1000 => (maximum.div_euclid(step) * step, -step),
        _ => (step, step),
    };
    (0..).map_while(move |index| i64::try_from(first + index * step).ok()).map(Value::from)
}

fn step(node: &Schema) -> i128 {
    node.multiple_of.as_ref().map_or(1, floor).max(1)
}
