//! What the server demands of names, labels, annotations, owners and finalizers.

use crdsmith_model::Schema;
use crdsmith_model::prose::{code, shorten};
use serde_json::{Value, json};

use crate::string_format::name::{
    is_dns_1035_label, is_dns_label, is_dns_subdomain, is_label_value, is_qualified_name,
};
use crate::validate::outcome::{Cause, Finding, Outcome};
use crate::validate::trail::Trail;
use crate::validate::walk::walk;

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

const SUBDOMAIN: &str = "up to 253 lower-case letters, digits, `-` and `.`, with a letter or digit around each `.` \
    and at each end";
const LABEL: &str = "up to 63 lower-case letters, digits and `-`, with a letter or digit at each end";
const VALUE: &str = "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";
const QUALIFIED: &str = "a name such as `example.com/my-key`: an optional domain, then up to 63 letters, digits, \
    `-`, `_` and `.`, with a letter or digit at each end";

/// Judges one `metadata`, which has been tidied.
struct MetadataCheck<'a> {
    metadata: &'a Value,
    trail: Trail<'a>,
    outcome: &'a mut Outcome,
}

pub(in crate::validate) fn judge_create(metadata: &Value, outcome: &mut Outcome) {
    let mut judge = MetadataCheck { metadata, trail: Trail::Root.field("metadata"), outcome };
    if metadata.get("name").is_none() {
        judge.outcome.refuse(
            &judge.trail.field("name"),
            Cause::Required,
            "is required, unless there is a `generateName`",
        );
    }
    judge.text("generateName", is_subdomain_prefix, SUBDOMAIN);
    judge.text("name", is_dns_subdomain, SUBDOMAIN);
    judge.common();
}

pub(in crate::validate) fn judge_update(metadata: &Value, old: &Value, outcome: &mut Outcome) {
    let mut judge = MetadataCheck { metadata, trail: Trail::Root.field("metadata"), outcome };
    judge.path_segments();
    judge.common();
    // What either side leaves out, the request or the server fills in.
    for key in ["name", "namespace", "uid"] {
        if metadata.get(key).zip(old.get(key)).is_some_and(|(new, old)| new != old) {
            judge.outcome.refuse(&judge.trail.field(key), Cause::Metadata, "cannot be changed");
        }
    }
    if old.get("deletionTimestamp").is_none() {
        for key in ["deletionTimestamp", "deletionGracePeriodSeconds"].iter().filter(|key| metadata.get(key).is_some())
        {
            judge.outcome.refuse(&judge.trail.field(key), Cause::Metadata, "is set only by deleting the resource");
        }
    } else if !finalizers(metadata).collect::<foldhash::HashSet<_>>().is_subset(&finalizers(old).collect()) {
        judge.outcome.refuse(&judge.trail.field("finalizers"), Cause::Metadata, "cannot grow during deletion");
    }
}

/// Judges the `metadata` of any object by what all kinds share, which leaves out its name and namespace.
pub fn judge_metadata(mut metadata: Value) -> Outcome {
    if let Value::Object(entries) = &mut metadata {
        entries.remove("namespace");
    }
    let (mut object, mut outcome) = (json!({"metadata": metadata}), Outcome::default());
    super::tidy(&mut object, &Trail::Root, &mut outcome);
    if outcome.errors.is_empty() {
        MetadataCheck { metadata: &object["metadata"], trail: Trail::Root.field("metadata"), outcome: &mut outcome }
            .common();
    }
    outcome
}

/// Judges every embedded resource within a value. Their names are optional, and freer than a resource's own.
pub(in crate::validate) fn judge_embedded(schema: &Schema, value: &Value, outcome: &mut Outcome) {
    walk(schema, value, &Trail::Root, &mut |schema, resource, trail| {
        if !schema.embedded_resource || !resource.is_object() {
            return;
        }
        for key in ["apiVersion", "kind"].iter().filter(|key| resource.get(key).is_none()) {
            outcome.refuse(&trail.field(key), Cause::Required, "is required in an embedded resource");
        }
        let mut judge = MetadataCheck { metadata: resource, trail: *trail, outcome };
        judge.text("apiVersion", |text| !text.is_empty() && version_of(text).is_some(), "`version` or `group/version`");
        judge.text("kind", |text| is_dns_1035_label(&text.to_lowercase()), "up to 63 letters, digits and inner `-`");
        let mut judge = MetadataCheck { metadata: &resource["metadata"], trail: trail.field("metadata"), outcome };
        judge.path_segments();
        judge.common();
        judge.kept_as_written();
    });
}

impl MetadataCheck<'_> {
    fn common(&mut self) {
        self.text("namespace", is_dns_label, LABEL);
        self.labels();
        self.annotations();
        self.owners();
        let at = self.trail.field("finalizers");
        for (index, name) in finalizers(self.metadata).enumerate().filter(|(_, name)| !is_qualified_name(name)) {
            self.outcome.errors.push(within(&at, &at.index(index), misfit(name, QUALIFIED)));
        }
        if ["orphan", "foregroundDeletion"].iter().all(|policy| finalizers(self.metadata).any(|name| name == *policy)) {
            self.outcome.refuse(&at, Cause::Metadata, "cannot have both `orphan` and `foregroundDeletion`");
        }
    }

    fn path_segments(&mut self) {
        let is_segment = |name: &str| !name.contains(['/', '%']) && name != "." && name != "..";
        self.text("generateName", |prefix| !prefix.contains(['/', '%']), "without `/` and `%`");
        self.text("name", is_segment, "without `/` and `%`, and other than `.` and `..`");
    }

    /// The fields that the server sets itself, except in an embedded resource.
    fn kept_as_written(&mut self) {
        if self.metadata["generation"].as_i64().is_some_and(i64::is_negative) {
            self.outcome.refuse(&self.trail.field("generation"), Cause::Metadata, "cannot be negative");
        }
        let at = self.trail.field("managedFields");
        for (index, entry) in items(self.metadata, "managedFields").iter().enumerate() {
            let mut judge = MetadataCheck { metadata: entry, trail: at.index(index), outcome: self.outcome };
            if !matches!(entry["operation"].as_str(), Some("Apply" | "Update")) {
                judge.outcome.refuse(&judge.trail.field("operation"), Cause::Metadata, "must be `Apply` or `Update`");
            }
            let is_printable = |c: char| c == ' ' || !c.is_control() && !c.is_whitespace();
            judge.text("fieldsType", |text| text == "FieldsV1", "`FieldsV1`");
            judge.text(
                "manager",
                |text| text.len() <= 128 && text.chars().all(is_printable),
                "up to 128 printable bytes",
            );
            judge.text("subresource", |text| text.len() <= 256, "up to 256 bytes");
        }
    }

    fn labels(&mut self) {
        let at = self.trail.field("labels");
        for (key, value) in entries(self.metadata, "labels") {
            if !is_qualified_name(key) {
                self.outcome.errors.push(within(&at, &at.field(key), misfit(key, QUALIFIED)));
            }
            if !is_label_value(value) {
                self.outcome.errors.push(within(&at, &at.field(key), misfit(value, VALUE)));
            }
        }
    }

    fn annotations(&mut self) {
        let at = self.trail.field("annotations");
        let mut bytes = 0;
        for (key, value) in entries(self.metadata, "annotations") {
            bytes += key.len() + value.len();
            if !is_qualified_name(&key.to_lowercase()) {
                self.outcome.errors.push(within(&at, &at.field(key), misfit(key, QUALIFIED)));
            }
        }
        if bytes > MAX_ANNOTATION_BYTES {
            self.outcome.refuse(
                &at,
                Cause::TooLarge,
                format!("must have at most {MAX_ANNOTATION_BYTES} bytes, not {bytes}"),
            );
        }
    }

    fn owners(&mut self) {
        let at = self.trail.field("ownerReferences");
        let owners = items(self.metadata, "ownerReferences");
        for (index, owner) in owners.iter().enumerate() {
            let text = |key: &str| owner[key].as_str().unwrap_or_default();
            let version = version_of(text("apiVersion")).unwrap_or_default();
            let parts = [("apiVersion", version), ("kind", text("kind")), ("name", text("name")), ("uid", text("uid"))];
            for (key, _) in parts.iter().filter(|(_, part)| part.is_empty()) {
                let message = format!("is missing or malformed in owner {index}");
                self.outcome.errors.push(within(&at.field(key), &at.index(index).field(key), message));
            }
            if matches!(text("apiVersion"), "v1" | "/v1") && text("kind") == "Event" {
                self.outcome.errors.push(within(&at, &at.index(index), "an Event cannot be an owner".to_owned()));
            }
        }
        // The server merges equal entries of a resource's own list before it counts.
        let is_own = matches!(self.trail, Trail::Field(Trail::Root, _));
        let mut controllers = owners.iter().filter(|owner| owner["controller"] == true);
        if controllers.next().is_some_and(|first| controllers.any(|other| !is_own || other != first)) {
            self.outcome.refuse(&at, Cause::Metadata, "can have only one controller");
        }
    }

    fn text(&mut self, key: &str, fits: impl Fn(&str) -> bool, expected: &str) {
        if let Some(text) = self.metadata[key].as_str().filter(|text| !fits(text)) {
            self.outcome.refuse(&self.trail.field(key), Cause::Metadata, misfit(text, expected));
        }
    }
}

/// An error that the server reports at `field`, and whose line is that of `exact`.
fn within(field: &Trail, exact: &Trail, message: String) -> Finding {
    Finding { location: exact.segments(), ..Finding::new(field, Cause::Metadata, message) }
}

fn misfit(text: &str, expected: &str) -> String {
    format!("{} must be {expected}", if text.is_empty() { "it".to_owned() } else { code(&shorten(text, 80)) })
}

/// The server puts a letter in place of a final hyphen and of the character before it.
fn is_subdomain_prefix(prefix: &str) -> bool {
    match prefix.strip_suffix('-').and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii())) {
        Some(rest) => is_dns_subdomain(&format!("{rest}a")),
        None => is_dns_subdomain(prefix),
    }
}

fn version_of(api_version: &str) -> Option<&str> {
    let version = api_version.split_once('/').map_or(api_version, |(_, version)| version);
    (!version.contains('/')).then_some(version)
}

fn items<'a>(metadata: &'a Value, key: &str) -> &'a [Value] {
    metadata[key].as_array().map(Vec::as_slice).unwrap_or_default()
}

fn finalizers(metadata: &Value) -> impl Iterator<Item = &str> {
    items(metadata, "finalizers").iter().filter_map(Value::as_str)
}

fn entries<'a>(metadata: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let entries = metadata[key].as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}
