//! Semantic versions.

use std::cmp::Ordering;
use std::sync::Arc;

use semver::Version;

use super::{Args, Library, malformed};
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, Val};
use crate::cel::types::{self, Type};

const SEMVER: Type = Type::Library(types::SEMVER);

pub(super) fn declare(library: &mut Library) {
    use Type::{Bool, Int, String};
    for parameters in [&[String][..], &[String, Bool]] {
        library.function("isSemver", parameters, Bool).costs(Price::Scan(1)).runs(|it| Ok(read(it).is_ok().into()));
        library
            .function("semver", parameters, SEMVER)
            .costs(Price::Scan(1))
            .runs(|it| Ok(Val::Semver(Arc::new(read(it)?))));
    }
    library.method("major", &[SEMVER], Int).runs(|it| Ok(version(it, 0)?.major.cast_signed().into()));
    library.method("minor", &[SEMVER], Int).runs(|it| Ok(version(it, 0)?.minor.cast_signed().into()));
    library.method("patch", &[SEMVER], Int).runs(|it| Ok(version(it, 0)?.patch.cast_signed().into()));
    library.method("compareTo", &[SEMVER, SEMVER], Int).runs(|it| Ok(Val::Int(order(it)? as i64)));
    library.method("isLessThan", &[SEMVER, SEMVER], Bool).runs(|it| Ok(order(it)?.is_lt().into()));
    library.method("isGreaterThan", &[SEMVER, SEMVER], Bool).runs(|it| Ok(order(it)?.is_gt().into()));
}

fn version<'v>(args: &Args<'v, '_>, index: usize) -> Result<&'v Version, Fault> {
    args.get(index, |value| if let Val::Semver(version) = value { Some(&**version) } else { None })
}

fn order(args: &Args) -> Result<Ordering, Fault> {
    Ok(version(args, 0)?.cmp_precedence(version(args, 1)?))
}

/// A second argument of `true` asks for leniency.
fn read(args: &Args) -> Result<Version, Fault> {
    let text = args.text(0)?;
    let parsed = if matches!(args.all(), [_, Val::Bool(true)]) {
        Version::parse(&normalize(text))
    } else {
        Version::parse(text)
    };
    let overflows =
        |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit()) && part.parse::<u64>().is_err();
    parsed
        .ok()
        .filter(|version| !version.pre.split('.').any(overflows))
        .ok_or_else(|| malformed(text, "semantic version"))
}

/// Drops a leading `v` and leading zeros, and fills in a missing minor and patch.
fn normalize(text: &str) -> String {
    let trim = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(trim).collect();
    parts.resize(3, "0".to_owned());
    parts.join(".")
}
