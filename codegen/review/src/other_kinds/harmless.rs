//! Decides which values a summary may show. A report is often public, and a credential can stand under any name, so a
//! value is hidden unless its form or its field says that it is none.

use crdsmith_model::prose::{code, shorten};
use crdsmith_model::{Data, Node};

use super::pair::Identity;

pub(super) const HIDDEN: &str = "(hidden)";

const WORDS: [&str; 22] = [
    "true", "false", "yes", "no", "on", "off", "null", "none", "auto", "enabled", "disabled", "trace", "debug", "info",
    "warn", "warning", "error", "fatal", "json", "text", "console", "",
];

const UNITS: [&str; 15] = ["", "%", "ms", "s", "m", "h", "d", "k", "M", "G", "T", "Ki", "Mi", "Gi", "Ti"];

/// The fields of Kubernetes' own kinds that hold a name, a path or one of a few words.
#[rustfmt::skip]
const NAMING_FIELDS: [&str; 32] = [
    "add", "apiGroups", "apiVersion", "apiVersions", "drop", "effect", "failurePolicy", "fieldPath", "finalizers",
    "imagePullPolicy", "kind", "mountPath", "name", "namespace", "operations", "operator", "path", "port",
    "priorityClassName", "protocol", "resources", "restartPolicy", "scheme", "secretName", "serviceAccount",
    "serviceAccountName", "serviceName", "storageClassName", "targetPort", "topologyKey", "type", "verbs",
];

/// Where in an object a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    /// Kubernetes defines the fields.
    Typed,
    Labels,
    /// Users choose the keys and the values.
    Free,
    Secret,
}

impl Region {
    pub fn of(object: &Identity, path: &[String]) -> Self {
        let is_built_in = !object.group.contains('.') || object.group.ends_with(".k8s.io");
        let top = if object.kind == "Secret" {
            Self::Secret
        } else if is_built_in {
            Self::Typed
        } else {
            Self::Free
        };
        path.iter().fold(top, |region, key| region.below(key))
    }

    pub fn below(self, key: &str) -> Self {
        match (self, key) {
            (Self::Typed, "labels" | "matchLabels" | "nodeSelector") => Self::Labels,
            (Self::Typed, "annotations" | "data" | "binaryData" | "parameters" | "options" | "volumeAttributes") => {
                Self::Free
            }
            _ => self,
        }
    }

    /// A scalar under `key` as a code span, if it is harmless.
    pub fn value(self, key: &str, node: &Node) -> Option<String> {
        let text = match &node.data {
            Data::List(_) | Data::Map(_) => return None,
            Data::String(text) => text.clone(),
            Data::Null | Data::Bool(_) | Data::Number(_) => node.to_value().to_string(),
        };
        let is_harmless = match self {
            Self::Secret => false,
            Self::Typed if node.as_str().is_none() => true,
            Self::Typed if NAMING_FIELDS.contains(&key) => is_name(&text),
            Self::Labels => is_name(&text) && !is_sensitive(key),
            Self::Typed | Self::Free => setting(key, &text).is_some(),
        };
        is_harmless.then(|| code(if text.is_empty() { "\"\"" } else { &text }))
    }

    pub fn transition(self, key: &str, old: &Node, new: &Node) -> Option<String> {
        let (old, new) = (self.value(key, old)?, self.value(key, new)?);
        (old != new).then(|| format!("{old} → {new}"))
    }
}

/// The value of a flag or a variable, if it is a common word, a small number, a version or an image.
pub(super) fn setting<'a>(name: &str, value: &'a str) -> Option<&'a str> {
    let is_small = |digits: &str| (1..=5).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_version =
        |text: &str| text.trim_start_matches(['v', ':']).split(['.', ':']).all(is_small) && text.len() < 24;
    let is_amount = UNITS.iter().filter_map(|unit| value.strip_suffix(unit)).any(is_version);
    let is_image = value
        .split_once(':')
        .is_some_and(|(path, tag)| path.contains('/') && is_name(path) && tag.contains('.') && is_version(tag));
    let is_word = WORDS.iter().any(|word| word.eq_ignore_ascii_case(value));
    (is_word || (is_amount || is_image) && !is_sensitive(name)).then_some(value)
}

/// A key or the name of a list's entry, unless it is a URL, an assignment or a sentence.
pub(super) fn name(text: &str) -> &str {
    if text.contains(['@', '=', ' ', '?']) || text.contains("://") { HIDDEN } else { text }
}

/// As a code span. Only a digest follows `@` in an image.
pub(super) fn image(text: &str) -> String {
    let is_plain = !text.contains([' ', '=', '?']) && text.split('@').skip(1).all(|digest| digest.starts_with("sha"));
    code(&shorten(if is_plain { text } else { HIDDEN }, 200))
}

/// Whether `text` is a flag and no more: a single dash can have its value attached, as in `-pSECRET`.
pub(super) fn is_flag(text: &str, value: Option<&str>) -> bool {
    let is_go_flag = || value.is_some_and(|value| !matches!(value, "" | "=")) && !text.contains(char::is_uppercase);
    is_name(text) && (text.starts_with("--") || text.starts_with('-') && (text.len() == 2 || is_go_flag()))
}

/// Under such a name even a small number is hidden.
pub(super) fn is_sensitive(name: &str) -> bool {
    let name = name.to_lowercase();
    ["key", "pin", "pwd", "-p"].iter().any(|end| name.ends_with(end))
        || ["pass", "secret", "token", "credential", "auth"].iter().any(|word| name.contains(word))
}

fn is_name(text: &str) -> bool {
    text.len() <= 100 && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./*".contains(c))
}
