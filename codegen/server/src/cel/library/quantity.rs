//! Quantities such as `500m` and `2Gi`. k8s-openapi's type is only a string, and has no arithmetic.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Args, Library, malformed};
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, Outcome, Val};
use crate::cel::types::{self, Type};

const QUANTITY: Type = Type::Library(types::QUANTITY);
const TOO_PRECISE: Fault = Fault::Unchecked("a quantity has more than the 38 digits that crdsmith calculates with");

/// `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy, Debug)]
pub(in crate::cel) struct Quantity {
    digits: i128,
    exponent: i32,
    /// The server holds it in 64 bits. Only such a one can be an integer, so `1Ti` is and `1Pi` is not.
    is_compact: bool,
    /// The result of `add` or `sub`, which the server fails to recognize on the right of `==`.
    is_computed: bool,
}

/// A quantity as it is written.
struct Spelling<'t> {
    is_negative: bool,
    whole: &'t str,
    fraction: &'t str,
    unit: Unit,
}

#[derive(Clone, Copy)]
enum Unit {
    PowerOfTen(i32),
    PowerOfTwo(u32),
}

pub(super) fn declare(library: &mut Library) {
    use Type::{Bool, Double, Int, String};
    let two = [QUANTITY, QUANTITY];
    library
        .function("isQuantity", &[String], Bool)
        .costs(Price::Scan(1))
        .runs(|it| Ok(Spelling::parse(it.text(0)?).is_some().into()));
    library.function("quantity", &[String], QUANTITY).costs(Price::Scan(1)).runs(|args| {
        let text = args.text(0)?;
        Spelling::parse(text).ok_or_else(|| malformed(text, "quantity"))?.value().map(wrap).ok_or(TOO_PRECISE)
    });
    library.function("sign", &[QUANTITY], Int).runs(|it| Ok(Val::Int(quantity(it, 0)?.digits.signum() as i64)));
    library.method("isInteger", &[QUANTITY], Bool).runs(|it| Ok(quantity(it, 0)?.as_integer().is_some().into()));
    library.method("asInteger", &[QUANTITY], Int).runs(|it| {
        quantity(it, 0)?
            .as_integer()
            .map(Val::Int)
            .ok_or_else(|| Fault::error("`isInteger()` is false of the quantity"))
    });
    library.method("asApproximateFloat", &[QUANTITY], Double).runs(|it| Ok(Val::Double(quantity(it, 0)?.as_double())));
    library.method("compareTo", &two, Int).runs(|it| Ok(Val::Int(order(it)? as i64)));
    library.method("isLessThan", &two, Bool).runs(|it| Ok(order(it)?.is_lt().into()));
    library.method("isGreaterThan", &two, Bool).runs(|it| Ok(order(it)?.is_gt().into()));
    for parameters in [two, [QUANTITY, Int]] {
        library.method("add", &parameters, QUANTITY).runs(|it| sum(it, 1));
        library.method("sub", &parameters, QUANTITY).runs(|it| sum(it, -1));
    }
}

fn wrap(quantity: Quantity) -> Val<'static> {
    Val::Quantity(Arc::new(quantity))
}

fn quantity(args: &Args, index: usize) -> Result<Quantity, Fault> {
    args.get(index, |value| match value {
        Val::Quantity(quantity) => Some(**quantity),
        Val::Int(value) => {
            Some(Quantity { digits: (*value).into(), exponent: 0, is_compact: true, is_computed: false })
        }
        _ => None,
    })
}

fn order(args: &Args) -> Result<Ordering, Fault> {
    Ok(quantity(args, 0)?.order(quantity(args, 1)?))
}

fn sum<'a>(args: &Args<'_, 'a>, sign: i128) -> Outcome<'a> {
    let (left, right) = (quantity(args, 0)?, quantity(args, 1)?);
    let right = Quantity { digits: right.digits.saturating_mul(sign), ..right };
    left.plus(right).map(|sum| wrap(Quantity { is_computed: true, ..sum })).ok_or(TOO_PRECISE)
}

impl Quantity {
    /// The digits that it has with a lower exponent.
    fn digits_at(self, exponent: i32) -> Option<i128> {
        if self.digits == 0 {
            Some(0)
        } else {
            10i128.checked_pow(self.exponent.abs_diff(exponent))?.checked_mul(self.digits)
        }
    }

    fn order(self, other: Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        match (self.digits_at(exponent), other.digits_at(exponent)) {
            (Some(own), Some(others)) => own.cmp(&others),
            (None, _) => self.digits.cmp(&0),
            (_, None) => 0.cmp(&other.digits),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool, Fault> {
        if other.is_computed {
            return Err(Fault::error("the server cannot compare with the result of `add` or `sub`; use `compareTo`"));
        }
        Ok(self.order(*other).is_eq())
    }

    fn plus(self, other: Self) -> Option<Self> {
        let is_compact = self.is_compact && other.is_compact;
        if is_compact && (self.digits == 0 || other.digits == 0) {
            return Some(if other.digits == 0 { self } else { other });
        }
        let exponent = self.exponent.min(other.exponent);
        let (own, others) = (self.digits_at(exponent)?, other.digits_at(exponent)?);
        let digits = own.checked_add(others)?;
        let is_compact = is_compact && [own, others, digits].iter().all(|digits| i64::try_from(*digits).is_ok());
        Some(Self { digits, exponent, is_compact, ..self })
    }

    fn as_integer(self) -> Option<i64> {
        (self.is_compact && self.exponent >= 0).then(|| self.digits_at(0)?.try_into().ok())?
    }

    fn as_double(self) -> f64 {
        let power = |exponent: i32| format!("1e{}", exponent.unsigned_abs()).parse().unwrap_or(f64::INFINITY);
        self.digits as f64 * if self.exponent < 0 { 1.0 / power(self.exponent) } else { power(self.exponent) }
    }
}

impl<'t> Spelling<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let digits = |text: &'t str| text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let (whole, rest) = digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), digits);
        let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
        let unit = match (
            position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]),
            position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]),
        ) {
            (Some(index), _) => Unit::PowerOfTen(index as i32 * 3 - 9),
            (_, Some(index)) => Unit::PowerOfTwo(index as u32 * 10 + 10),
            // The server wraps a larger exponent around, too.
            _ => Unit::PowerOfTen(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32),
        };
        let spelling =
            Self { is_negative: text.starts_with('-'), whole: whole.trim_start_matches('0'), fraction, unit };
        let has_digits = !whole.is_empty() || !fraction.is_empty();
        (!text.is_empty() && (has_digits || spelling.is_compact())).then_some(spelling)
    }

    fn is_compact(&self) -> bool {
        let (whole, fraction) = (self.whole.len().max(1), self.fraction.len());
        match self.unit {
            Unit::PowerOfTen(exponent) => whole + fraction <= 18 && i64::from(exponent) - fraction as i64 >= -9,
            Unit::PowerOfTwo(exponent) => fraction == 0 && whole + exponent as usize * 3 / 10 <= 14,
        }
    }

    /// Rounded away from zero to billionths. With a binary unit, it ends at the largest 64-bit integer.
    fn value(&self) -> Option<Quantity> {
        let digits: i128 = ["0", self.whole, self.fraction].concat().parse().ok()?;
        let places = i32::try_from(self.fraction.len()).ok()?;
        let (digits, exponent) = match self.unit {
            Unit::PowerOfTen(exponent) => (digits, exponent.checked_sub(places)?),
            Unit::PowerOfTwo(exponent) => (digits.checked_mul(1 << exponent)?, -places),
        };
        let mut value = Quantity { digits, exponent, is_compact: self.is_compact(), is_computed: false };
        if exponent < -9 {
            let unit = 10u128.checked_pow(exponent.abs_diff(-9)).unwrap_or(u128::MAX);
            value = Quantity { digits: digits.unsigned_abs().div_ceil(unit).cast_signed(), exponent: -9, ..value };
        } else if let Some(digits) = value.digits_at(-9).filter(|_| !value.is_compact) {
            value = Quantity { digits, exponent: -9, ..value };
        }
        let largest = Quantity { digits: i64::MAX.into(), exponent: 0, ..value };
        if matches!(self.unit, Unit::PowerOfTwo(_)) && value.order(largest).is_gt() {
            value = largest;
        }
        Some(Quantity { digits: if self.is_negative { -value.digits } else { value.digits }, ..value })
    }
}
