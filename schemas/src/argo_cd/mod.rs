//! Argo CD's Application, ApplicationSet and AppProject.

pub mod app_project;
pub mod application;
pub mod application_set;
pub mod credentials;
pub mod generator;
pub mod helm;
pub mod kustomize;
pub mod operation;
pub mod pull_request;
pub mod scm_provider;
pub mod selector;
pub mod source;
pub mod status;
pub mod template;
pub mod v1;

use crdsmith::Project;

pub use self::app_project::AppProject;
pub use self::application::Application;
pub use self::application_set::ApplicationSet;

/// Two releases of 2019 and two of 2024.
pub fn project() -> Project {
    Project::new("argo-cd")
        .releases(["v1.1.0-rc1", "v1.1.0", "v2.12", "v2.13"])
        .crd::<v1::Application>()
        .crd::<Application>()
        .crd::<ApplicationSet>()
        .crd::<AppProject>()
}
