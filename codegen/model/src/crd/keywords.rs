//! The spelling of the keys of `apiextensions.k8s.io/v1` around a schema, for reading and writing alike.

use serde_json::Value;

use super::codec::{Codec, decode_key, keep, keys, words};
use super::definition::{ClientConfig, Conversion, Definition, Names, Scope, Service, Spec, Strategy, Webhook};
use super::extras::ExtraKind;
use super::legacy;
use super::schema::{Additional, CelRule, ListType, MapType, Schema, Type};
use super::version::{Column, Scale, SelectableField, Subresources, Version, VersionSchema};
use crate::prose::code;
use crate::{Data, Document, Error, Node, Origin, Result};

const KIND: &str = "CustomResourceDefinition";
const V1: &str = "apiextensions.k8s.io/v1";
const V1BETA1: &str = "apiextensions.k8s.io/v1beta1";

keys!(Definition { "metadata" => metadata, "spec" => spec, "status" => status } unwritten [legacy, conversions]);

keys!(Spec {
    "group" => group,
    "names" => names,
    "scope" => scope,
    "versions" => versions,
    "conversion" => conversion,
    "preserveUnknownFields" => preserve_unknown_fields,
});

keys!(Names {
    "kind" => kind,
    "listKind" => list_kind,
    "plural" => plural,
    "singular" => singular,
    "shortNames" => short_names,
    "categories" => categories,
});

keys!(Conversion { "strategy" => strategy, "webhook" => webhook });
keys!(Webhook { "clientConfig" => client_config, "conversionReviewVersions" => conversion_review_versions });
keys!(ClientConfig { "url" => url, "service" => service, "caBundle" => ca_bundle });
keys!(Service { "namespace" => namespace, "name" => name, "path" => path, "port" => port });

keys!(Version {
    "name" => name,
    "served" => served,
    "storage" => storage,
    "deprecated" => deprecated,
    "deprecationWarning" => deprecation_warning,
    "schema" => schema,
    "subresources" => subresources,
    "additionalPrinterColumns" => columns,
    "selectableFields" => selectable_fields,
} always ["served" => served, "storage" => storage]);

keys!(VersionSchema { "openAPIV3Schema" => root });
keys!(Subresources { "status" => status, "scale" => scale });
keys!(SelectableField { "jsonPath" => json_path });

keys!(Scale {
    "specReplicasPath" => spec_replicas_path,
    "statusReplicasPath" => status_replicas_path,
    "labelSelectorPath" => label_selector_path,
});

keys!(Column {
    "name" => name,
    "type" => ty,
    "format" => format,
    "description" => description,
    "priority" => priority,
    "jsonPath" => json_path,
});

keys!(CelRule {
    "rule" => rule,
    "message" => message,
    "messageExpression" => message_expression,
    "reason" => reason,
    "fieldPath" => field_path,
    "optionalOldSelf" => optional_old_self,
});

words!(Scope, "Namespaced or Cluster", { "Namespaced" => Namespaced, "Cluster" => Cluster });
words!(Strategy, "None or Webhook", { "None" => None, "Webhook" => Webhook });
words!(ListType, "atomic, set or map", { "atomic" => Atomic, "set" => Set, "map" => Map });
words!(MapType, "granular or atomic", { "granular" => Granular, "atomic" => Atomic });
words!(Type, "object, array, string, integer, number or boolean", {
    "object" => Object,
    "array" => Array,
    "string" => String,
    "integer" => Integer,
    "number" => Number,
    "boolean" => Boolean,
});

impl Codec for Additional {
    const EXPECTED: &'static str = "an object, true or false";

    fn decode(node: &mut Node, file: &Origin) -> Option<Self> {
        match node.data {
            Data::Bool(allowed) => Some(Self::Allowed(allowed)),
            _ => Box::decode(node, file).map(Self::Schema),
        }
    }

    fn encode(&self) -> Value {
        match self {
            Self::Allowed(allowed) => Value::Bool(*allowed),
            Self::Schema(schema) => schema.encode(),
        }
    }
}

impl Schema {
    /// Every node gets `origin`. Only objects are schemas.
    pub fn from_json(value: Value, origin: &Origin) -> Option<Self> {
        Self::decode(&mut Node::from_value(value, origin.line().unwrap_or(0)), origin)
    }

    pub fn to_json(&self) -> Value {
        self.encode()
    }
}

impl Document {
    pub fn is_crd(&self) -> bool {
        // Other groups may have a kind of this name; a missing or misspelt group is still meant as a CRD.
        let foreign = |api_version: &str| api_version.contains('.') && !api_version.starts_with("apiextension");
        match self.api_version() {
            // So is a missing or misspelt kind in the group, whose only other kind is never written to a file.
            Some(V1 | V1BETA1) => self.kind() != Some("ConversionReview"),
            api_version => self.kind() == Some(KIND) && !api_version.is_some_and(foreign),
        }
    }
}

impl Definition {
    /// Takes a CRD that was made elsewhere, as JSON data or as any type that serializes to one.
    ///
    /// # Errors
    ///
    /// If the value is no `apiextensions.k8s.io` CustomResourceDefinition.
    pub fn from_json(crd: &impl serde::Serialize) -> Result<Self> {
        let value =
            serde_json::to_value(crd).map_err(|error| Error::new(format!("cannot serialize the CRD: {error}")))?;
        Self::from_node(Node::from_value(value, 0), &Origin::Unknown)
    }

    /// The CRD as an `apiextensions.k8s.io/v1` object.
    pub fn to_json(&self) -> Value {
        let mut value = self.encode();
        value["apiVersion"] = V1.into();
        value["kind"] = KIND.into();
        value
    }

    /// The CRD as one YAML document, laid out as controller-gen does it.
    pub fn to_yaml(&self) -> String {
        crate::yaml::write(&self.to_json())
    }

    pub fn from_document(document: Document) -> Result<Self> {
        let origin = document.origin();
        Self::from_node(document.root, &origin)
    }

    pub fn from_node(mut root: Node, origin: &Origin) -> Result<Self> {
        let (api_version, kind) = (root.remove("apiVersion"), root.remove("kind"));
        let not_a_crd = |cause: String| {
            Error::new(cause).at(origin).remedy(format!("a CRD has `apiVersion: {V1}` and `kind: {KIND}`"))
        };
        if kind.as_ref().and_then(Node::as_str) != Some(KIND) {
            return Err(not_a_crd("its `kind` is missing, or is not that of a CRD".to_owned()));
        }
        let legacy = match api_version.as_ref().and_then(Node::as_str) {
            Some(V1) => false,
            Some(V1BETA1) => true,
            Some(other) => return Err(not_a_crd(format!("{} is no API version of CRDs", code(other)))),
            None => return Err(not_a_crd("the CRD has no `apiVersion`".to_owned())),
        };
        if legacy && let Some(spec) = root.get_mut("spec") {
            legacy::lift(spec);
        }
        Ok(Self { legacy, ..Self::decode(&mut root, origin).unwrap_or_default() })
    }
}
