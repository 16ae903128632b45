//! The operator's one resource.

use crdsmith::{Crd, Schema, TypeMeta};
use kube::api::ObjectMeta;
use serde::{Deserialize, Serialize};

/// Someone to be greeted.
#[derive(Crd, Clone, Debug, Default, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", status_subresource)]
#[crd(column(name = "Message", path = ".status.message"))]
pub struct Greeting {
    #[serde(flatten)]
    pub type_meta: TypeMeta<Self>,
    pub metadata: ObjectMeta,
    pub spec: GreetingSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<GreetingStatus>,
}

#[derive(Schema, Clone, Debug, Default, Serialize, Deserialize)]
pub struct GreetingSpec {
    /// Whom to greet.
    #[crd(min_length = 1, max_length = 63)]
    pub name: String,
    #[crd(default)]
    #[serde(default)]
    pub language: Language,
}

/// The language of the message.
#[derive(Schema, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Language {
    #[default]
    English,
    French,
}

#[derive(Schema, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GreetingStatus {
    pub message: String,
    /// The generation of the spec that the message is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

impl Greeting {
    pub fn new(name: &str) -> Self {
        let metadata = ObjectMeta { name: Some(name.to_lowercase()), ..ObjectMeta::default() };
        Self { metadata, spec: GreetingSpec { name: name.to_owned(), ..GreetingSpec::default() }, ..Self::default() }
    }

    pub fn wanted_status(&self) -> GreetingStatus {
        let hello = match self.spec.language {
            Language::English => "Hello",
            Language::French => "Bonjour",
        };
        GreetingStatus {
            message: format!("{hello}, {}", self.spec.name),
            observed_generation: self.metadata.generation,
        }
    }
}
