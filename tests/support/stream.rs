//! A TCP stream with or without TLS, for either end. It shares no code with the program.

use std::io::{self, Read, Write};
use std::net::{IpAddr, TcpStream};
use std::ops::Deref;
use std::sync::Arc;

use four_protocol::Fingerprint;
use tokio_rustls::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::{
    ClientConfig, ClientConnection, DigitallySignedStruct, Error, ServerConfig, ServerConnection, SignatureScheme,
    StreamOwned,
};

use super::PATIENCE;

pub enum Stream {
    Plain(TcpStream),
    Client(Box<StreamOwned<ClientConnection, TcpStream>>),
    Server(Box<StreamOwned<ServerConnection, TcpStream>>),
}

impl Stream {
    pub fn plain(tcp: TcpStream) -> Self {
        Self::Plain(patient(tcp))
    }

    /// Trusts any host.
    pub fn tls_client(tcp: TcpStream) -> Self {
        Self::Client(Box::new(StreamOwned::new(client_connection(), patient(tcp))))
    }

    pub fn tls_server(tcp: TcpStream, config: Arc<ServerConfig>) -> Self {
        Self::Server(Box::new(StreamOwned::new(ServerConnection::new(config).unwrap(), patient(tcp))))
    }

    /// The fingerprint of the host's key, once a client's handshake is done.
    pub fn key(&self) -> String {
        let Self::Client(tls) = self else { panic!("this is no TLS client") };
        Fingerprint::of(&tls.conn.peer_certificates().unwrap()[0]).to_string()
    }
}

fn patient(tcp: TcpStream) -> TcpStream {
    _ = tcp.set_nodelay(true);
    _ = tcp.set_read_timeout(Some(PATIENCE));
    tcp
}

#[expect(deprecated, reason = "the program uses ring")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

pub fn client_connection() -> ClientConnection {
    let config = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
    let config = config.dangerous().with_custom_certificate_verifier(Arc::new(AnyHost));
    ClientConnection::new(Arc::new(config.with_no_client_auth()), "localhost".try_into().unwrap()).unwrap()
}

/// As from another machine. Only Linux has further loopback addresses, such as 127.0.0.2.
pub fn connect_from(source: IpAddr, address: &str) -> TcpStream {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind((source, 0).into()).unwrap();
    let connecting = async { socket.connect(address.parse().unwrap()).await?.into_std() };
    let tcp = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap().block_on(connecting).unwrap();
    tcp.set_nonblocking(false).unwrap();
    tcp
}

impl Deref for Stream {
    type Target = TcpStream;

    fn deref(&self) -> &TcpStream {
        match self {
            Self::Plain(tcp) => tcp,
            Self::Client(tls) => &tls.sock,
            Self::Server(tls) => &tls.sock,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.read(bytes),
            Self::Client(tls) => tls.read(bytes),
            Self::Server(tls) => tls.read(bytes),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.write(bytes),
            Self::Client(tls) => tls.write(bytes),
            Self::Server(tls) => tls.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(tcp) => tcp.flush(),
            Self::Client(tls) => tls.flush(),
            Self::Server(tls) => tls.flush(),
        }
    }
}

#[derive(Debug)]
struct AnyHost;

impl ServerCertVerifier for AnyHost {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
