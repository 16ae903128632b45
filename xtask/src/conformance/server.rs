//! etcd and kube-apiserver on loopback, with fresh keys and no data.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, anyhow, bail};
use serde_json::json;

use super::api::{Api, crypto, wait_until};
use super::processes::{Background, Folder};
use super::programs;

/// Dropping it stops both programs and then removes their files.
pub struct Server {
    pub api: Api,
    apiserver: Background,
    etcd: Background,
    folder: Folder,
}

impl Server {
    pub fn start() -> Result<Self> {
        let (etcd, apiserver) = (programs::find("etcd")?, programs::find("kube-apiserver")?);
        let folder = Folder::new()?;
        let dir = folder.path();
        let [store_port, peer_port, api_port] = free_ports()?;
        let (store_url, api_url) = (format!("http://127.0.0.1:{store_port}"), format!("https://127.0.0.1:{api_port}"));

        let token = random_token()?;
        let certificate = write_keys(dir, &token)?;
        write_kubeconfig(dir, &api_url, &token)?;
        let server = Self {
            api: Api::new(&api_url, &token, &certificate)?,
            etcd: start_etcd(&etcd, dir, &store_url, peer_port)?,
            apiserver: start_apiserver(&apiserver, dir, &store_url, api_port)?,
            folder,
        };
        wait_until("kube-apiserver is ready", || server.is_ready())?;
        Ok(server)
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    fn is_ready(&self) -> Result<bool> {
        for (name, program) in [("etcd", &self.etcd), ("kube-apiserver", &self.apiserver)] {
            if let Some(status) = program.exit_status() {
                bail!("{name} ended with {status}:\n{}", program.last_output());
            }
        }
        // Namespaced resources can be written only once the server has made their namespace.
        let answers = |path| self.api.get(path).is_ok_and(|answer| answer.is_accepted());
        Ok(answers("/readyz") && answers("/api/v1/namespaces/default"))
    }
}

/// All are bound at once, so that they differ.
fn free_ports() -> Result<[u16; 3]> {
    let bind = || TcpListener::bind("127.0.0.1:0").context("cannot find a free port on loopback");
    let (first, second, third) = (bind()?, bind()?, bind()?);
    Ok([first.local_addr()?.port(), second.local_addr()?.port(), third.local_addr()?.port()])
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    crypto().secure_random.fill(&mut bytes).map_err(|_| anyhow!("the system gave no random numbers"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Returns the server's certificate.
fn write_keys(dir: &Path, token: &str) -> Result<String> {
    let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
    let accounts = rcgen::KeyPair::generate()?;
    fs::write(dir.join("server.crt"), serving.cert.pem())?;
    fs::write(dir.join("server.key"), serving.signing_key.serialize_pem())?;
    fs::write(dir.join("accounts.key"), accounts.serialize_pem())?;
    fs::write(dir.join("accounts.pub"), accounts.public_key_pem())?;
    fs::write(dir.join("tokens.csv"), format!("{token},admin,1,system:masters\n"))?;
    Ok(serving.cert.pem())
}

fn write_kubeconfig(dir: &Path, url: &str, token: &str) -> Result<()> {
    let name = "conformance";
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": {"server": url, "certificate-authority": dir.join("server.crt")}}],
        "users": [{"name": name, "user": {"token": token}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": "default"}}],
        "current-context": name,
    });
    Ok(fs::write(dir.join("kubeconfig"), config.to_string())?)
}

fn start_etcd(program: &Path, dir: &Path, url: &str, peer_port: u16) -> Result<Background> {
    let peer_url = format!("http://127.0.0.1:{peer_port}");
    let mut etcd = Command::new(program);
    etcd.current_dir(dir).args(["--data-dir=etcd", "--unsafe-no-fsync", "--log-level=error"]).args([
        format!("--listen-client-urls={url}"),
        format!("--advertise-client-urls={url}"),
        format!("--listen-peer-urls={peer_url}"),
        format!("--initial-advertise-peer-urls={peer_url}"),
        format!("--initial-cluster=default={peer_url}"),
    ]);
    Background::start(&mut etcd, &dir.join("etcd.log"))
}

fn start_apiserver(program: &Path, dir: &Path, store_url: &str, port: u16) -> Result<Background> {
    let mut apiserver = Command::new(program);
    apiserver.current_dir(dir).args([
        &format!("--etcd-servers={store_url}"),
        &format!("--secure-port={port}"),
        &format!("--service-account-issuer=https://127.0.0.1:{port}"),
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--cert-dir=.",
        "--tls-cert-file=server.crt",
        "--tls-private-key-file=server.key",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=AlwaysAllow",
        "--service-account-key-file=accounts.pub",
        "--service-account-signing-key-file=accounts.key",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--disable-admission-plugins=ServiceAccount",
    ]);
    Background::start(&mut apiserver, &dir.join("kube-apiserver.log"))
}
