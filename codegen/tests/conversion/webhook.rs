//! The HTTPS server, on loopback.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{fs, thread};

use crdsmith::conversion::{Converter, Webhook};
use crdsmith_tests::versioned::Backup;
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::json;
use tokio::sync::oneshot;

use super::backup;
use super::review::request;

struct Server {
    folder: tempfile::TempDir,
    certificate: CertificateDer<'static>,
    address: SocketAddr,
    errors: mpsc::Receiver<String>,
    stop: oneshot::Sender<()>,
    thread: thread::JoinHandle<()>,
}

fn issue(folder: &Path) -> CertificateDer<'static> {
    let issued = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    fs::write(folder.join("tls.crt"), issued.cert.pem()).unwrap();
    fs::write(folder.join("tls.key"), issued.signing_key.serialize_pem()).unwrap();
    issued.cert.der().clone()
}

fn webhook(folder: &Path) -> Result<Webhook, crdsmith::conversion::Error> {
    Webhook::new(Converter::of::<Backup>()?, folder.join("tls.crt"), folder.join("tls.key"))
}

fn start() -> Server {
    let folder = tempfile::tempdir().unwrap();
    let certificate = issue(folder.path());
    let ((report, errors), (stop, stopped)) = (mpsc::channel(), oneshot::channel());
    let webhook = webhook(folder.path())
        .unwrap()
        .max_request_bytes(1000)
        .on_error(move |error| drop(report.send(error.to_string())));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let thread =
        thread::spawn(move || runtime.block_on(webhook.serve(listener, async { stopped.await.unwrap_or_default() })));
    Server { folder, certificate, address, errors, stop, thread }
}

impl Server {
    #[allow(deprecated, reason = "as in the server")]
    fn connect(&self) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(self.certificate.clone()).unwrap();
        let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config =
            config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
        let connection = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap();
        StreamOwned::new(connection, TcpStream::connect(self.address).unwrap())
    }

    /// The answer, or nothing if the handshake fails.
    fn send(&self, line: &str, header: &str, body: &str) -> String {
        let (mut stream, mut answer) = (self.connect(), String::new());
        let _ = write!(stream, "{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{header}\r\n\r\n{body}")
            .and_then(|()| stream.read_to_string(&mut answer));
        answer
    }

    fn post(&self, body: &str) -> String {
        self.send("POST /convert?timeout=30s", &format!("Content-Length: {}", body.len()), body)
    }

    fn is_healthy(&self) -> bool {
        self.send("GET /healthz", "Accept: */*", "").starts_with("HTTP/1.1 200")
    }
}

fn review() -> String {
    request(json!([backup("v1alpha1", json!({"cron": "x"}))])).to_string()
}

#[test]
fn it_converts_and_refuses_what_is_no_review() {
    let server = start();
    let answer = server.post(&review());
    assert!(
        answer.contains("content-type: application/json") && answer.contains(r#"{"timing":{"schedule":"x"}}"#),
        "{answer}"
    );
    assert!(server.post("{").starts_with("HTTP/1.1 400"));
    assert!(server.errors.recv().unwrap().starts_with("the request is no ConversionReview"));
    assert!(server.send("GET /", "Accept: */*", "").starts_with("HTTP/1.1 404"));
    assert!(server.send("POST /", "Content-Length: 1001", "").starts_with("HTTP/1.1 413"));
    let chunked = format!("3e9\r\n{}\r\n0\r\n\r\n", " ".repeat(1001));
    assert!(server.send("POST /", "Transfer-Encoding: chunked", &chunked).starts_with("HTTP/1.1 413"));
    assert!(server.is_healthy());
}

#[test]
fn a_renewed_certificate_is_served_and_half_of_one_is_not() {
    let mut server = start();
    let other = tempfile::tempdir().unwrap();
    let renewed = issue(other.path());
    fs::copy(other.path().join("tls.crt"), server.folder.path().join("tls.crt")).unwrap();
    assert!(server.is_healthy() && server.is_healthy());
    assert_eq!(server.errors.try_iter().filter(|error| error.contains("not a certificate and its key")).count(), 1);
    assert!(webhook(server.folder.path()).is_err());

    fs::copy(other.path().join("tls.key"), server.folder.path().join("tls.key")).unwrap();
    assert!(!server.is_healthy());
    server.certificate = renewed;
    assert!(server.is_healthy());
}

#[test]
fn stopping_lets_an_open_request_finish() {
    let (server, body) = (start(), review());
    let mut stream = server.connect();
    write!(
        stream,
        "POST / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    )
    .unwrap();
    stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    let _idle = server.connect();
    server.stop.send(()).unwrap();
    thread::sleep(std::time::Duration::from_millis(100));
    assert!(!server.thread.is_finished());

    let mut answer = String::new();
    stream.write_all(body.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
    assert!(answer.contains("Success"), "{answer}");
    server.thread.join().unwrap();
}
