//! What `crdsmith.yaml` can say. Users commit this format, so keys are only ever added.

use std::collections::BTreeMap;
use std::fmt;

use crdsmith_diff::{Rule, Verdict};
use crdsmith_model::Result;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::waiver::Waiver;
use crate::catalog::{self, Command};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "settings such as `fail-on: breaking`")]
pub struct Config {
    /// The file that was read, if there is one.
    #[serde(skip)]
    pub file: Option<String>,
    pub fail_on: Threshold,
    /// The verdict that the gate takes a rule's changes to have.
    pub(super) rules: BTreeMap<RuleId, Verdict>,
    pub(super) alpha: Option<Alpha>,
    pub(super) replay: ReplayPolicy,
    pub waivers: Vec<Waiver>,
}

/// The mildest verdict that fails. Stricter is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Threshold {
    Never,
    #[default]
    Breaking,
    Risky,
    Any,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a map such as `{fail-on: never}`")]
pub(super) struct Alpha {
    pub fail_on: Threshold,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a map such as `{unaffected: pass}`")]
pub(super) struct ReplayPolicy {
    pub unaffected: Unaffected,
}

/// What becomes of a finding that affects none of the replayed resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unaffected {
    #[default]
    Fail,
    Pass,
}

/// The id of a rule that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RuleId(pub &'static str);

impl Threshold {
    pub const ALL: [Self; 4] = [Self::Never, Self::Breaking, Self::Risky, Self::Any];

    pub(super) fn fails(self, verdict: Verdict) -> bool {
        match self {
            Self::Never => false,
            Self::Breaking => verdict == Verdict::Breaking,
            Self::Risky => verdict >= Verdict::Risky,
            Self::Any => true,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Breaking => "breaking",
            Self::Risky => "risky",
            Self::Any => "any",
        }
    }
}

impl<'de> Deserialize<'de> for RuleId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_text(deserializer, |id| {
            Rule::parse(id).map(|rule| Self(rule.id())).ok_or_else(|| catalog::unknown(id, &[Command::Diff]))
        })
    }
}

/// Fails inside the visitor, because only there does serde_yaml know the line of the value.
pub(super) fn parse_text<'de, T, D: Deserializer<'de>>(from: D, parse: fn(&str) -> Result<T>) -> Result<T, D::Error> {
    struct Text<T>(fn(&str) -> Result<T>);

    impl<T> de::Visitor<'_> for Text<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.0(text).map_err(E::custom)
        }
    }

    from.deserialize_str(Text(parse))
}
