//! Connecting to PostgreSQL with the TLS that `sslmode` and `sslrootcert` ask for, as libpq reads them.

use std::path::PathBuf;
use std::sync::Arc;

use harnesscheck_clients::crypto_provider;
use percent_encoding::percent_decode_str;
use postgres::config::SslMode;
use postgres::{Client, Config, NoTls};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::error::{Error, Result};

/// The value of `sslrootcert` that stands for the system's authorities.
const SYSTEM: &str = "system";

pub(super) fn connect(url: &str) -> Result<Client> {
    let (url, [mode, root]) = take_parameters(url, ["sslmode", "sslrootcert"]);
    let mut config: Config = url.parse()?;
    let is_system = root.as_deref() == Some(SYSTEM);
    let usual = match config.get_ssl_mode() {
        _ if is_system => "verify-full",
        // A list of `key=value`, which is no URL, may have set it.
        SslMode::Disable => "disable",
        SslMode::Require => "require",
        _ => "prefer",
    };
    let mode = mode.as_deref().unwrap_or(usual);
    config.ssl_mode(match mode {
        _ if is_system && mode != "verify-full" => {
            return Err(refuse(
                "sslrootcert=system needs sslmode=verify-full".into(),
            ));
        }
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        other => {
            let modes = "disable, allow, prefer, require, verify-ca or verify-full";
            return Err(refuse(format!("sslmode is `{other}`, and must be {modes}")));
        }
    });

    let home_file = std::env::home_dir()
        .unwrap_or_default()
        .join(".postgresql/root.crt");
    // Where there are authorities, `require` checks the certificate too.
    let checks_issuer = mode.starts_with("verify-")
        || (mode == "require" && (root.is_some() || home_file.exists()));
    let file = (!is_system).then(|| root.map_or(home_file, PathBuf::from));
    let provider = crypto_provider();
    let verifier = Verifier {
        authorities: checks_issuer.then(|| authorities(file)).transpose()?,
        checks_name: mode == "verify-full",
        algorithms: provider.signature_verification_algorithms,
    };
    let mut tls = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|cause| refuse(cause.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"postgresql".to_vec()];
    match config.connect(MakeRustlsConnect::new(tls)) {
        // A server may offer TLS, and then refuse it to this user or have a certificate that cannot be read.
        Err(first) if config.get_ssl_mode() == SslMode::Prefer => Ok(config
            .ssl_mode(SslMode::Disable)
            .connect(NoTls)
            .or(Err(first))?),
        connected => Ok(connected?),
    }
}

fn refuse(why: String) -> Error {
    Error::Store(why.into())
}

/// The URL without these parameters, which the driver would refuse, and the last value of each.
fn take_parameters<const N: usize>(url: &str, names: [&str; N]) -> (String, [Option<String>; N]) {
    let mut values = [const { None }; N];
    let Some((base, query)) = url.rsplit_once('?').filter(|_| url.contains("://")) else {
        return (url.to_owned(), values);
    };
    let mut others = Vec::from_iter(query.split('&'));
    others.retain(|parameter| {
        let (name, value) = parameter.split_once('=').unwrap_or_default();
        let at = names.iter().position(|own| *own == name);
        at.map(|at| values[at] = Some(percent_decode_str(value).decode_utf8_lossy().into()))
            .is_none()
    });
    (format!("{base}?{}", others.join("&")), values)
}

/// Those in a PEM file, or else the system's.
fn authorities(file: Option<PathBuf>) -> Result<RootCertStore> {
    let certificates = match &file {
        None => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|cause| {
                refuse(format!(
                    "cannot read sslrootcert, {}: {cause}",
                    file.display()
                ))
            })?,
    };
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(certificates);
    match store.is_empty() {
        true => Err(refuse("sslrootcert holds no certificate".into())),
        false => Ok(store),
    }
}

#[derive(Debug)]
struct Verifier {
    /// With none, the connection is encrypted and the server may be anyone.
    authorities: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        if let Some(authorities) = &self.authorities {
            let (parsed, algorithms) = (
                ParsedCertificate::try_from(certificate)?,
                self.algorithms.all,
            );
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                authorities,
                intermediates,
                now,
                algorithms,
            )?;
            if self.checks_name {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
