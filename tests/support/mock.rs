//! A listener that poses as a host.

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::thread;

use four_protocol::VERSION;
use rcgen::{CertificateParams, KeyPair, PKCS_ED25519};
use serde_json::{Value, json};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring::sign::any_supported_type;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::stream::provider;
use super::{Stream, assert_says, eventually};

pub struct Mock {
    listener: TcpListener,
    pub address: String,
    /// `None` for one that speaks only in the clear.
    pub tls: Option<Arc<ServerConfig>>,
}

impl Mock {
    /// With a key of its own.
    pub fn new() -> Self {
        Self::at("127.0.0.1:0")
    }

    pub fn at(address: &str) -> Self {
        let listener = TcpListener::bind(address).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { address: listener.local_addr().unwrap().to_string(), listener, tls: Some(Self::new_key(None)) }
    }

    /// It shows `copied_certificate`, which is not this key's, or else its own.
    pub fn new_key(copied_certificate: Option<CertificateDer<'static>>) -> Arc<ServerConfig> {
        let pair = KeyPair::generate_for(&PKCS_ED25519).unwrap();
        let own = CertificateParams::default().self_signed(&pair).unwrap().der().clone();
        let signer = any_supported_type(&PrivateKeyDer::Pkcs8(pair.serialize_der().into())).unwrap();
        let key = SingleCertAndKey::from(CertifiedKey::new(vec![copied_certificate.unwrap_or(own)], signer));
        Arc::new(
            ServerConfig::builder_with_provider(provider())
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth()
                .with_cert_resolver(Arc::new(key)),
        )
    }

    pub fn hello(host: &str) -> Value {
        json!({"type": "hello", "protocol": 1, "version": VERSION, "host": host})
    }

    /// The next connection, if one waits.
    pub fn try_accept(&self) -> Option<Stream> {
        let (tcp, _): (TcpStream, _) = self.listener.accept().ok()?;
        tcp.set_nonblocking(false).unwrap();
        Some(match &self.tls {
            Some(config) => Stream::tls_server(tcp, config.clone()),
            None => Stream::plain(tcp),
        })
    }

    pub fn accept(&self) -> Stream {
        eventually(|| self.try_accept()).expect("nobody connected")
    }

    /// The next connection that gets as far as a WebSocket.
    pub fn greet(&self, hello: &Value) -> WebSocket<Stream> {
        let mut socket = eventually(|| tungstenite::accept(self.try_accept()?).ok()).expect("nobody connected");
        socket.send(Message::text(hello.to_string())).unwrap();
        socket
    }

    /// Greets everyone with `hello` until `visit` ends, and gives what they said.
    pub fn told_during(&self, hello: &Value, visit: impl FnOnce()) -> Vec<String> {
        let (visiting, visit_ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let listening = scope.spawn(move || {
                let (mut told, mut visitors) = (Vec::new(), 0);
                let has_ended = || visit_ended.try_recv() == Err(mpsc::TryRecvError::Disconnected);
                while let Some(Some(stream)) =
                    eventually(|| self.try_accept().map(Some).or(has_ended().then_some(None)))
                {
                    visitors += 1;
                    let Ok(mut socket) = tungstenite::accept(stream) else { continue };
                    _ = socket.send(Message::text(hello.to_string()));
                    if let Ok(Message::Text(text)) = socket.read() {
                        told.push(text.to_string());
                        if text.contains("\"list\"") {
                            _ = socket.send(Message::text(json!({"type": "tables", "tables": []}).to_string()));
                        }
                    }
                }
                assert!(visitors > 0, "nobody came");
                told
            });
            visit();
            drop(visiting);
            listening.join().unwrap()
        })
    }

    /// Answers the next `join` with `state`.
    pub fn seat(&self, state: &Value) -> WebSocket<Stream> {
        let mut socket = self.greet(&Self::hello("mock"));
        assert_says(socket.read().unwrap().to_text().unwrap(), &["\"join\""]);
        socket.send(Message::text(state.to_string())).unwrap();
        socket
    }
}
