//! A small operator: it creates one `Greeting`, and keeps the status of each up to date.
//!
//! Apply `crd.yaml` first. It works on the cluster of the current kubeconfig, until it is stopped.

mod greeting;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use kube::api::{Patch, PatchParams, PostParams};
use kube::core::object::HasStatus;
use kube::runtime::controller::Action;
use kube::runtime::{Controller, watcher};
use kube::{Api, Client, ResourceExt};
use serde_json::json;

use crate::greeting::{Greeting, GreetingSpec};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let client = Client::try_default().await?;
    let greetings = Api::<Greeting>::default_namespaced(client.clone());
    let first = Greeting::new("world", GreetingSpec { name: "World".to_owned(), ..GreetingSpec::default() });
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

async fn reconcile(greeting: Arc<Greeting>, client: Arc<Client>) -> kube::Result<Action> {
    let status = greeting.wanted_status();
    if greeting.status() != Some(&status) {
        let greetings = Api::<Greeting>::namespaced(Client::clone(&client), &greeting.namespace().unwrap_or_default());
        let patch = Patch::Merge(json!({"status": status}));
        greetings.patch_status(&greeting.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(Action::await_change())
}
