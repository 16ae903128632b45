//! Operators, and `size`.

use std::cmp::Ordering;

use super::{A, Args, B, Library, Style, overflow, time};
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, MAX_WEIGHT, Outcome, Val};
use crate::cel::types::Type::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
use crate::cel::types::{list, map};

pub(super) fn declare(library: &mut Library) {
    library.operator("?:", &[Bool, A, A], A).costs(Price::Conditional).only_declared();
    library.operator("[]", &[list(A), Int], A).costs(Price::Index).only_declared();
    library.operator("[]", &[map(A, B), A], B).costs(Price::Index).only_declared();
    library.operator("!", &[Bool], Bool).runs(|args| match args.all() {
        [Val::Bool(value)] => Ok(Val::Bool(!value)),
        _ => Err(args.unfit("`!`")),
    });
    library.operator("in", &[A, list(A)], Bool).costs(Price::InList).runs(is_in);
    library.operator("in", &[A, map(A, B)], Bool).runs(is_in);
    for ty in [String, Bytes, list(A), map(A, B)] {
        for style in [Style::Function, Style::Method] {
            let size = library.declare(style, "size", std::slice::from_ref(&ty), Int);
            size.runs(|args| Ok(Val::Int(args.value(0)?.size() as i64)));
        }
    }
    comparisons(library);
    arithmetic(library);
}

fn comparisons(library: &mut Library) {
    library.operator("==", &[A, A], Bool).costs(Price::Equal).runs(|it| Ok(it.value(0)?.equals(it.value(1)?)?.into()));
    library
        .operator("!=", &[A, A], Bool)
        .costs(Price::Compare)
        .runs(|it| Ok(it.value(0)?.differs(it.value(1)?)?.into()));
    let tests: [fn(Ordering) -> bool; 4] = [Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
    for (name, holds) in ["<", "<=", ">", ">="].into_iter().zip(tests) {
        let numbers = [Int, Uint, Double].into_iter().flat_map(|a| [Int, Uint, Double].map(|b| [a.clone(), b]));
        let others = [Bool, String, Bytes, Timestamp, Duration].map(|ty| [ty.clone(), ty]);
        for pair in numbers.chain(others) {
            let price = if matches!(pair, [String | Bytes, _]) { Price::Compare } else { Price::Fixed(1) };
            library.operator(name, &pair, Bool).costs(price).runs(move |args| {
                let order = args.value(0)?.order(args.value(1)?);
                order.map(|order| holds(order).into()).ok_or_else(|| args.unfit(&format!("`{name}`")))
            });
        }
    }
}

fn arithmetic(library: &mut Library) {
    library.operator("+", &[Bytes, Bytes], Bytes).costs(Price::Concatenate).runs(plus);
    library.operator("+", &[String, String], String).costs(Price::Concatenate).runs(plus);
    library.operator("+", &[list(A), list(A)], list(A)).costs(Price::ConcatenateLists).runs(plus);
    library.operator("+", &[Duration, Timestamp], Timestamp).runs(plus);
    library.operator("+", &[Timestamp, Duration], Timestamp).runs(plus);
    library.operator("-", &[Timestamp, Duration], Timestamp).runs(minus);
    library.operator("-", &[Timestamp, Timestamp], Duration).runs(minus);
    library.operator("-", &[Int], Int).runs(minus);
    library.operator("-", &[Double], Double).runs(minus);
    for ty in [Int, Uint, Double, Duration] {
        let pair = [ty.clone(), ty.clone()];
        library.operator("+", &pair, ty.clone()).runs(plus);
        library.operator("-", &pair, ty.clone()).runs(minus);
        if ty != Duration {
            library.operator("*", &pair, ty.clone()).runs(times);
            library.operator("/", &pair, ty.clone()).runs(divide);
        }
        if matches!(ty, Int | Uint) {
            library.operator("%", &pair, ty).runs(remainder);
        }
    }
}

fn is_in<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    match args.all() {
        [item, Val::List(list)] => list.contains(item).map(Val::Bool),
        [key, Val::Map(map)] => Ok(map.get(key)?.map(Val::valid).transpose()?.is_some().into()),
        _ => Err(args.unfit("`in`")),
    }
}

fn plus<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    add(args.value(0)?, args.value(1)?)
}

pub(super) fn add<'a>(left: &Val<'a>, right: &Val<'a>) -> Outcome<'a> {
    let fits = |a: usize, b: usize| if (a + b) as u64 > MAX_WEIGHT { Err(Fault::too_large()) } else { Ok(()) };
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => a.checked_add(*b).map(Val::Int).ok_or_else(overflow),
        (Val::Uint(a), Val::Uint(b)) => a.checked_add(*b).map(Val::Uint).ok_or_else(overflow),
        (Val::Double(a), Val::Double(b)) => Ok(Val::Double(a + b)),
        (Val::String(a), Val::String(b)) => fits(a.len(), b.len()).map(|()| [&**a, &**b].concat().into()),
        (Val::Bytes(a), Val::Bytes(b)) => fits(a.len(), b.len()).map(|()| Val::Bytes([&**a, &**b].concat().into())),
        (Val::List(a), Val::List(b)) => a.concatenate(b).map(Val::List),
        (Val::Duration(a), Val::Duration(b)) => a.checked_add(*b).map(Val::Duration).ok_or_else(overflow),
        (Val::Timestamp(moment), Val::Duration(by)) | (Val::Duration(by), Val::Timestamp(moment)) => {
            time::shift(*moment, (*by).into())
        }
        _ => Err(Fault::unfit("`+`", &[left, right])),
    }
}

fn minus<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    let result = match args.all() {
        [Val::Int(a)] => a.checked_neg().map(Val::Int),
        [Val::Double(a)] => Some(Val::Double(-a)),
        [Val::Duration(a)] => a.checked_neg().map(Val::Duration),
        [Val::Int(a), Val::Int(b)] => a.checked_sub(*b).map(Val::Int),
        [Val::Uint(a), Val::Uint(b)] => a.checked_sub(*b).map(Val::Uint),
        [Val::Double(a), Val::Double(b)] => Some(Val::Double(a - b)),
        [Val::Duration(a), Val::Duration(b)] => a.checked_sub(*b).map(Val::Duration),
        [Val::Timestamp(a), Val::Timestamp(b)] => time::between(*b, *a).map(Val::Duration),
        [Val::Timestamp(moment), Val::Duration(by)] => return time::shift(*moment, -i128::from(*by)),
        _ => return Err(args.unfit("`-`")),
    };
    result.ok_or_else(overflow)
}

fn times<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    match args.all() {
        [Val::Int(a), Val::Int(b)] => a.checked_mul(*b).map(Val::Int).ok_or_else(overflow),
        [Val::Uint(a), Val::Uint(b)] => a.checked_mul(*b).map(Val::Uint).ok_or_else(overflow),
        [Val::Double(a), Val::Double(b)] => Ok(Val::Double(a * b)),
        _ => Err(args.unfit("`*`")),
    }
}

fn divide<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    match args.all() {
        [_, Val::Int(0) | Val::Uint(0)] => Err(Fault::error("it divides by zero")),
        [Val::Int(a), Val::Int(b)] => a.checked_div(*b).map(Val::Int).ok_or_else(overflow),
        [Val::Uint(a), Val::Uint(b)] => Ok(Val::Uint(a / b)),
        [Val::Double(a), Val::Double(b)] => Ok(Val::Double(a / b)),
        _ => Err(args.unfit("`/`")),
    }
}

fn remainder<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    match args.all() {
        [_, Val::Int(0) | Val::Uint(0)] => Err(Fault::error("it divides by zero")),
        [Val::Int(a), Val::Int(b)] => a.checked_rem(*b).map(Val::Int).ok_or_else(overflow),
        [Val::Uint(a), Val::Uint(b)] => Ok(Val::Uint(a % b)),
        _ => Err(args.unfit("`%`")),
    }
}
