//! Dates and times as Go reads them. jiff's own parser follows other rules, such as leap seconds and spaces.

use super::{is_digits, split_digits};

/// A point in time, and the offset that it was written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// Since 1970 in UTC.
    pub seconds: i64,
    pub nanoseconds: u32,
    /// Seconds east of UTC.
    pub offset: i32,
}

/// `2006-01-02`, as midnight in UTC.
pub fn parse_date(text: &str) -> Option<Moment> {
    let [year, month, day] = numbers(text, '-', [4, 2, 2])?;
    let date = jiff::civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(Moment { seconds: date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs(), ..Moment::default() })
}

/// What CEL sees in a `date-time` string: RFC 3339 with an optional zone. The empty string is 1970.
pub fn parse_date_time(text: &str) -> Option<Moment> {
    if text.is_empty() {
        return Some(Moment::default());
    }
    parse_rfc3339(text).or_else(|| local(text).filter(|(_, zone)| zone.is_empty()).map(|(moment, _)| moment))
}

/// `2006-01-02T15:04:05.999+07:00`, as Go's `time.Parse` and CEL's `timestamp()` read it.
pub fn parse_rfc3339(text: &str) -> Option<Moment> {
    let (moment, zone) = local(text)?;
    if zone == "Z" {
        return Some(moment);
    }
    let [hours @ ..=24, minutes @ ..=60] = numbers(zone.strip_prefix(['+', '-'])?, ':', [2, 2])? else { return None };
    let offset = (hours * 3600 + minutes * 60) * if zone.starts_with('-') { -1 } else { 1 };
    Some(Moment { seconds: moment.seconds - i64::from(offset), offset, ..moment })
}

/// The date and time, and what follows them. Go allows a one-digit hour and a decimal comma.
fn local(text: &str) -> Option<(Moment, &str)> {
    let (date, time) = text.split_once('T')?;
    let hour_width = split_digits(time).0.len().clamp(1, 2);
    let (clock, rest) = time.split_at_checked(hour_width + 6)?;
    let seconds = parse_date(date)?.seconds + i64::from(seconds_of_day(clock, hour_width)?);
    let fraction = rest.strip_prefix(['.', ',']).map(split_digits).filter(|(digits, _)| !digits.is_empty());
    let (digits, zone) = fraction.unwrap_or(("", rest));
    Some((Moment { seconds, nanoseconds: format!("{digits:0<9.9}").parse().ok()?, offset: 0 }, zone))
}

/// The `date-time` format, which the server tests more loosely than it parses: case is ignored, as is
/// all from a second `t` on; any character may start the fraction, and any two digits make an offset.
pub(super) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else { return false };
    let without_offset = || {
        let (rest, offset) = time.rsplit_once(['+', '-'])?;
        numbers(offset, ':', [2, 2]).map(|_| rest)
    };
    let local = time.strip_suffix(['z', 'Z']).or_else(without_offset);
    let Some((clock, fraction)) = local.and_then(|local| local.split_at_checked(8)) else { return false };
    let is_fraction = fraction.is_empty() || fraction.strip_prefix(|mark| mark != '\n').is_some_and(is_digits);
    is_fraction && seconds_of_day(clock, 2).is_some() && parse_date(date).is_some()
}

fn seconds_of_day(clock: &str, hour_width: usize) -> Option<i32> {
    let [hours, minutes, seconds] = numbers(clock, ':', [hour_width, 2, 2])?;
    (hours < 24 && minutes < 60 && seconds < 60).then_some(hours * 3600 + minutes * 60 + seconds)
}

/// Numbers of the given widths with `separator` between them, and nothing else.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i32; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number = parts.next().filter(|part| part.len() == width && is_digits(part))?.parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}
