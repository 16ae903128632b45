//! A field's deprecation. A CRD has no keyword for one, so it is a line of the description, in one exact form.

use std::fmt;

use serde::Serialize;

use super::Schema;

const START: &str = "Deprecated since ";

/// Prints as ``Deprecated since v1.2: use `schedule` instead.``, or without a replacement as `Deprecated since v1.2.`
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Deprecation {
    /// The first release that says so.
    pub since: String,
    pub replacement: Option<String>,
}

impl Deprecation {
    fn parse(line: &str) -> Option<Self> {
        let rest = line.trim_end().strip_prefix(START)?.strip_suffix('.')?;
        let (since, replacement) = match rest.split_once(": use `") {
            Some((since, advice)) => (since, Some(advice.strip_suffix("` instead")?.to_owned())),
            None => (rest, None),
        };
        // Prose that merely starts alike goes on in more words.
        (!since.is_empty() && !since.contains(' ')).then(|| Self { since: since.to_owned(), replacement })
    }

    /// Completes "`field` is …".
    pub fn clause(&self) -> String {
        let advice = self.replacement.as_ref().map(|name| format!(": use {} instead", crate::prose::code(name)));
        format!("deprecated since {}{}", crate::prose::printable(&self.since), advice.unwrap_or_default())
    }
}

impl fmt::Display for Deprecation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.replacement {
            Some(replacement) => write!(f, "{START}{}: use `{replacement}` instead.", self.since),
            None => write!(f, "{START}{}.", self.since),
        }
    }
}

impl Schema {
    pub fn deprecation(&self) -> Option<Deprecation> {
        self.description.as_deref().filter(|text| text.contains(START))?.lines().find_map(Deprecation::parse)
    }

    /// Removes it from the description.
    pub fn take_deprecation(&mut self) -> Option<Deprecation> {
        let deprecation = self.deprecation()?;
        let lines = self.description.as_deref()?.lines().filter(|line| Deprecation::parse(line).is_none());
        self.description = Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty());
        Some(deprecation)
    }

    pub fn deprecate(&mut self, deprecation: &Deprecation) {
        self.take_deprecation();
        let before = self.description.take().map(|text| text + "\n\n").unwrap_or_default();
        self.description = Some(format!("{before}{deprecation}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_sentence_counts() {
        let described = |text: &str| Schema { description: Some(text.to_owned()), ..Schema::default() };
        for replacement in [None, Some(".spec.a".to_owned())] {
            let (deprecation, mut node) = (Deprecation { since: "v1.2".to_owned(), replacement }, described("A size."));
            node.deprecate(&deprecation);
            assert_eq!((node.take_deprecation(), node), (Some(deprecation), described("A size.")));
        }
        for prose in ["Deprecated since it never worked.", "Not Deprecated since v1.", "Deprecated since ."] {
            assert_eq!(described(prose).deprecation(), None, "{prose}");
        }
    }
}
