//! Patterns and formats.

use crdsmith_model::Type;
use crdsmith_model::prose::{code, shorten};
use foldhash::HashMap;

use super::site::Site;
use crate::check::Rule;
use crate::check::decoding::did_you_mean;
use crate::check::findings::Findings;
use crate::pattern::{self, PatternError};
use crate::string_format;

/// These say how clients hold a number.
const NUMBER_FORMATS: [&str; 4] = ["int32", "int64", "float", "double"];

/// What is wrong with each pattern seen so far.
pub(super) type Patterns<'a> = HashMap<&'a str, Option<PatternError>>;

pub(super) fn check<'a>(site: &Site<'a, '_>, patterns: &mut Patterns<'a>, findings: &mut Findings) {
    if let Some(text) = &site.node.pattern
        && let Some(error) = patterns.entry(text).or_insert_with(|| pattern::parse(text).err())
    {
        let (rule, verdict) = match error {
            PatternError::Invalid(_) => (Rule::Pattern, "is not valid in Go's RE2 dialect"),
            PatternError::TooLarge(_) => (Rule::Limit, "is too large to check"),
        };
        let message = format!("the pattern {} {verdict}: {error}", code(&shorten(text, 60)));
        findings.report(rule, site.key("pattern"), message);
    }
    if let Some(name) = &site.node.format {
        check_format(name, site, findings);
    }
}

fn check_format(name: &str, site: &Site, findings: &mut Findings) {
    let is_string = site.node.ty == Some(Type::String);
    if string_format::is_known(name) || !is_string && NUMBER_FORMATS.contains(&name) {
        return;
    }
    let remedy = match site.node.ty {
        Some(Type::Integer) => Some("use `int32` or `int64`, with `minimum` and `maximum`".to_owned()),
        Some(Type::Number) => Some("use `float` or `double`".to_owned()),
        _ => did_you_mean(name, string_format::names()),
    };
    let message = format!("the server does not know the format {}, and checks nothing for it", code(name));
    findings.report(Rule::UnknownFormat, site.key("format"), message).help_if_any(remedy);
}
