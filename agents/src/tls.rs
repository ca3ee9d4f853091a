//! `wss://`, for a server behind a proxy.

use std::{io, net::TcpStream, sync::Arc};

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, pki_types::ServerName};

use crate::{Error, address::Address, error::ConnectError};

/// Does the TLS handshake, trusting the system's authorities or else those in `SSL_CERT_FILE`.
pub(crate) fn handshake(
    address: &Address,
    mut tcp: TcpStream,
) -> Result<StreamOwned<ClientConnection, TcpStream>, ConnectError> {
    let fatal = |why: String| ConnectError::Fatal(Error::Tls(format!("cannot trust {address}: {why}")));
    let found = rustls_native_certs::load_native_certs();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs);
    if roots.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
        return Err(fatal(format!("found no certificate authority{cause}. SSL_CERT_FILE can name one")));
    }
    let name = ServerName::try_from(address.host.clone()).map_err(|error| fatal(error.to_string()))?;
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut connection = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map(|builder| builder.with_root_certificates(roots).with_no_client_auth())
        .and_then(|config| ClientConnection::new(Arc::new(config), name))
        .map_err(|error| fatal(error.to_string()))?;
    while connection.is_handshaking() {
        connection.complete_io(&mut tcp).map_err(|error: io::Error| {
            match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(_)) => {
                    fatal(format!("{error}. SSL_CERT_FILE can name its authority"))
                }
                Some(_) => fatal(format!("{error}. If it does not speak TLS, write ws://")),
                None => ConnectError::Transient(error.to_string()),
            }
        })?;
    }
    Ok(StreamOwned::new(connection, tcp))
}
