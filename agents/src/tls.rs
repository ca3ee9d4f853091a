//! `wss://`, for a server behind a proxy.

use std::{env, io, net::TcpStream, sync::Arc};

use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore, SignatureScheme,
    StreamOwned,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use x509_cert::{Certificate, der::Decode, ext::pkix::SubjectAltName};

use crate::{Error, address::Address, error::ConnectError};

/// Does the TLS handshake, trusting the system's authorities or else those in `SSL_CERT_FILE`.
pub(crate) fn handshake(
    address: &Address,
    mut tcp: TcpStream,
) -> Result<StreamOwned<ClientConnection, TcpStream>, ConnectError> {
    let fatal = |why: String| ConnectError::Fatal(Error::Tls(format!("cannot trust {address}: {why}")));
    let found = rustls_native_certs::load_native_certs();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs.iter().cloned());
    if roots.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
        return Err(fatal(format!("found no certificate authority{cause}. {}", advice())));
    }
    let name = ServerName::try_from(address.host.clone()).map_err(|error| fatal(error.to_string()))?;
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let chains = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider.clone()).build();
    let verifier =
        Verifier { chains: chains.map_err(|error| fatal(error.to_string()))?, trusted: found.certs };
    let mut connection = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map(|builder| builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)))
        .and_then(|builder| ClientConnection::new(Arc::new(builder.with_no_client_auth()), name))
        .map_err(|error| fatal(error.to_string()))?;
    while connection.is_handshaking() {
        connection.complete_io(&mut tcp).map_err(|error: io::Error| {
            match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(
                    CertificateError::UnknownIssuer | CertificateError::BadSignature,
                )) => fatal(format!("nobody who is trusted here has signed its certificate. {}", advice())),
                Some(rustls::Error::InvalidCertificate(why)) => fatal(why.to_string()),
                Some(_) => fatal(format!("{error}. If it does not speak TLS, write ws://")),
                None => ConnectError::Transient(error.to_string()),
            }
        })?;
    }
    Ok(StreamOwned::new(connection, tcp))
}

fn advice() -> String {
    match env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()) {
        Some(file) => {
            format!("{}, which SSL_CERT_FILE names, must hold it or its authority's", file.display())
        }
        None => "SSL_CERT_FILE can name it, or its authority's".into(),
    }
}

/// Also accepts a self-signed certificate that is itself trusted, as OpenSSL does. `openssl req -x509` marks its
/// certificates as authorities, which webpki refuses to see a server use.
#[derive(Debug)]
struct Verifier {
    chains: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

fn check_dates_and_name(
    der: &CertificateDer<'_>,
    certificate: &Certificate,
    name: &ServerName<'_>,
    now: UnixTime,
) -> Result<(), rustls::Error> {
    let fields = certificate.tbs_certificate();
    let validity = fields.validity();
    let [not_before, not_after] = [validity.not_before, validity.not_after]
        .map(|time| UnixTime::since_unix_epoch(time.to_unix_duration()));
    if now < not_before {
        return Err(CertificateError::NotValidYetContext { time: now, not_before }.into());
    }
    if now > not_after {
        return Err(CertificateError::ExpiredContext { time: now, not_after }.into());
    }
    // A certificate with no list of names is known by its common name.
    if let Ok(None) = fields.get_extension::<SubjectAltName>()
        && let Ok(Some(common_name)) = fields.subject().common_name()
    {
        let common_name = String::from(common_name);
        if common_name.eq_ignore_ascii_case(&name.to_str()) {
            return Ok(());
        }
        let expected = name.to_owned();
        return Err(
            CertificateError::NotValidForNameContext { expected, presented: vec![common_name] }.into()
        );
    }
    verify_server_name(&ParsedCertificate::try_from(der)?, name)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_self_signed =
            |it: &Certificate| it.tbs_certificate().subject() == it.tbs_certificate().issuer();
        self.chains.verify_server_cert(end_entity, intermediates, name, ocsp_response, now).or_else(
            |refusal| {
                let certificate =
                    Certificate::from_der(end_entity).ok().filter(is_self_signed).ok_or(refusal)?;
                if !self.trusted.contains(end_entity) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                check_dates_and_name(end_entity, &certificate, name, now)
                    .map(|()| ServerCertVerified::assertion())
            },
        )
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
