//! The operator's one resource.

use crdsmith::{Crd, Schema, TypeMeta};
use kube::api::ObjectMeta;
use kube::core::object::HasSpec;
use serde::{Deserialize, Serialize};

/// Someone to be greeted.
#[derive(Crd, Clone, Debug, Default, Serialize, Deserialize)]
#[crd(group = "example.com", version = "v1", status_subresource, kube)]
#[crd(column(name = "Message", path = ".status.message"))]
pub struct Greeting {
    #[serde(flatten)]
    pub type_meta: TypeMeta<Self>,
    #[serde(default)]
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
    pub fn wanted_status(&self) -> GreetingStatus {
        let hello = match self.spec().language {
            Language::English => "Hello",
            Language::French => "Bonjour",
        };
        GreetingStatus {
            message: format!("{hello}, {}", self.spec.name),
            observed_generation: self.metadata.generation,
        }
    }
}

#[cfg(test)]
mod tests {
    use crdsmith::{Definition, Project};

    use super::*;

    fn definition() -> Definition {
        Project::new("greeter").crd::<Greeting>().definition::<Greeting>().unwrap()
    }

    #[test]
    fn the_committed_crd_is_that_of_the_types() {
        let committed = Definition::parse(include_str!("../crd.yaml")).unwrap();
        assert_eq!(committed[0].to_yaml(), definition().to_yaml());
    }

    #[test]
    fn a_greeting_needs_someone_to_greet() {
        let greeting = |name: &str| Greeting::new("a", GreetingSpec { name: name.into(), ..GreetingSpec::default() });
        definition().assert_accepts(&greeting("World"));
        definition().assert_refuses(&greeting(""), "spec.name");
    }
}
