//! A small operator: it installs its CRD, creates one `Greeting`, and keeps the status of each up to date.
//!
//! It works on the cluster of the current kubeconfig, until it is stopped.

mod greeting;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use crdsmith::Crd;
use futures_util::StreamExt;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{Patch, PatchParams, PostParams};
use kube::runtime::controller::Action;
use kube::runtime::wait::{await_condition, conditions};
use kube::runtime::{Controller, watcher};
use kube::{Api, Client, ResourceExt};
use serde_json::json;

use crate::greeting::Greeting;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let client = Client::try_default().await?;
    install(&client).await?;

    let greetings = Api::<Greeting>::default_namespaced(client.clone());
    let first = Greeting::new("World");
    if greetings.get_opt(&first.name_any()).await?.is_none() {
        greetings.create(&PostParams::default(), &first).await?;
    }

    let retry = |_, _: &kube::Error, _| Action::requeue(Duration::from_secs(5));
    let controller = Controller::new(Api::all(client.clone()), watcher::Config::default());
    let mut results = std::pin::pin!(controller.run(reconcile, retry, Arc::new(client)));
    while let Some(result) = results.next().await {
        if let Err(error) = result {
            eprintln!("{:#}", anyhow::Error::from(error));
        }
    }
    Ok(())
}

async fn install(client: &Client) -> Result<()> {
    let definition = Greeting::definition()?;
    let crds = Api::<CustomResourceDefinition>::all(client.clone());
    crds.patch(definition.name(), &PatchParams::apply("greeter"), &Patch::Apply(definition.to_json())).await?;
    await_condition(crds, definition.name(), conditions::is_crd_established()).await?;
    Ok(())
}

async fn reconcile(greeting: Arc<Greeting>, client: Arc<Client>) -> kube::Result<Action> {
    let status = greeting.wanted_status();
    if greeting.status.as_ref() != Some(&status) {
        let greetings = Api::<Greeting>::namespaced(Client::clone(&client), &greeting.namespace().unwrap_or_default());
        let patch = Patch::Merge(json!({"status": status}));
        greetings.patch_status(&greeting.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(Action::await_change())
}
