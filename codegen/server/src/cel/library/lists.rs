//! The functions of lists, and of lists as sets.

use std::cmp::Ordering;

use super::{A, Args, Library, operators};
use crate::Feature;
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, List, Outcome, Val};
use crate::cel::types::Type::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
use crate::cel::types::list;

pub(super) fn declare(library: &mut Library) {
    for item in [Int, Uint, Double, Bool, Duration, Timestamp, String, Bytes] {
        let items = [list(item.clone())];
        library.method("isSorted", &items, Bool).costs(Price::Traverse).runs(is_sorted);
        library.method("min", &items, item.clone()).costs(Price::Traverse).runs(|it| extreme(it, Ordering::Less));
        library.method("max", &items, item).costs(Price::Traverse).runs(|it| extreme(it, Ordering::Greater));
    }
    for (item, zero) in
        [(Int, Val::Int(0)), (Uint, Val::Uint(0)), (Double, Val::Double(0.0)), (Duration, Val::Duration(0))]
    {
        let sum = library.method("sum", &[list(item.clone())], item).costs(Price::Traverse);
        sum.runs(move |args| args.list(0)?.iter().try_fold(zero.clone(), |sum, item| operators::add(&sum, &item)));
    }
    library
        .method("indexOf", &[list(A), A], Int)
        .costs(Price::Traverse)
        .runs(|args| position(args.list(0)?.iter().enumerate(), args.value(1)?));
    library
        .method("lastIndexOf", &[list(A), A], Int)
        .costs(Price::Traverse)
        .runs(|args| position(args.list(0)?.iter().enumerate().rev(), args.value(1)?));

    library.add(Feature::Sets, declare_sets);
}

fn declare_sets(library: &mut Library) {
    let two = [list(A), list(A)];
    library
        .function("sets.contains", &two, Bool)
        .costs(Price::Pairs(1))
        .runs(|args| Ok(contains_all(args.list(0)?, args.list(1)?)?.into()));
    library.function("sets.equivalent", &two, Bool).costs(Price::Pairs(2)).runs(|args| {
        Ok((contains_all(args.list(0)?, args.list(1)?)? && contains_all(args.list(1)?, args.list(0)?)?).into())
    });
    library.function("sets.intersects", &two, Bool).costs(Price::Pairs(1)).runs(|args| {
        let other = args.list(1)?;
        Ok(first_where(args.list(0)?.iter(), |item| other.contains(item))?.is_some().into())
    });
}

/// Items of different types are in no order, which is not an error.
fn comparable<'a>(args: &Args<'_, 'a>) -> Result<Vec<Val<'a>>, Fault> {
    let check = |item: Val<'a>| match item.valid()? {
        item @ (Val::Null | Val::List(_) | Val::Map(_) | Val::Optional(_)) => Err(Fault::unfit("ordering", &[&item])),
        item => Ok(item),
    };
    args.list(0)?.iter().map(check).collect()
}

fn is_sorted<'a>(args: &Args<'_, 'a>) -> Outcome<'a> {
    Ok(comparable(args)?.is_sorted_by(|a, b| a.order(b) != Some(Ordering::Greater)).into())
}

fn extreme<'a>(args: &Args<'_, 'a>, toward: Ordering) -> Outcome<'a> {
    let best =
        comparable(args)?.into_iter().reduce(|best, item| if item.order(&best) == Some(toward) { item } else { best });
    best.ok_or_else(|| Fault::error("an empty list has no `min` or `max`"))
}

fn position<'a>(items: impl Iterator<Item = (usize, Val<'a>)>, wanted: &Val<'a>) -> Outcome<'a> {
    let found = first_where(items, |(_, item)| item.is_same(wanted))?;
    Ok(Val::Int(found.map_or(-1, |(index, _)| index as i64)))
}

/// Items for which the test is an error are passed over.
pub(super) fn first_where<T>(
    items: impl Iterator<Item = T>,
    test: impl Fn(&T) -> Result<bool, Fault>,
) -> Result<Option<T>, Fault> {
    for item in items {
        match test(&item) {
            Ok(true) => return Ok(Some(item)),
            Ok(false) | Err(Fault::Error(_)) => {}
            Err(fatal) => return Err(fatal),
        }
    }
    Ok(None)
}

fn contains_all<'a>(list: &List<'a>, wanted: &List<'a>) -> Result<bool, Fault> {
    wanted.iter().try_fold(true, |so_far, item| Ok(so_far && list.contains(&item.valid()?)?))
}
