//! One URL and its token.

use std::fmt;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use ureq::tls::TlsConfig;

use ureq::http::Response;
use ureq::{Body, RequestBuilder};

const CONNECTING: Duration = Duration::from_secs(10);
const ANSWERING: Duration = Duration::from_secs(600);
pub(crate) const MAX_RESPONSE_BYTES: u64 = 16 << 20;

/// How much of an error's body is kept.
const MAX_ERROR_CHARS: usize = 500;

/// Where a server is, and how to authenticate to it.
#[derive(Clone)]
pub struct Endpoint {
    url: String,
    token: String,
    /// The header that carries the token, if it is no bearer token.
    token_header: Option<&'static str>,
    agent: ureq::Agent,
}

/// Why a request has no usable answer.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection was made, so nothing was sent.
    #[error("no connection: {0}")]
    Unreachable(String),
    /// The server may or may not have acted on it.
    #[error("no answer: {0}")]
    Transport(String),
    #[error("HTTP {status}: {body}")]
    Status {
        status: u16,
        body: String,
        retry_after: Option<Duration>,
    },
    #[error("{0}")]
    Protocol(String),
}

impl Error {
    /// Whether the same request may well succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Transport(_) => true,
            Self::Status { status, .. } => matches!(status, 408 | 429 | 500..),
            Self::Protocol(_) => false,
        }
    }
}

/// The cryptography of every TLS connection of the references.
#[expect(
    deprecated,
    reason = "the other provider adds only post-quantum key exchange, and a minute of C to every build"
)]
pub fn crypto_provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

impl Endpoint {
    pub fn new(url: impl Into<String>, token: impl Into<String>) -> Self {
        Self::with_timeout(url, token, ANSWERING)
    }

    /// One that gives each request this long, from its start to the end of its answer.
    pub fn with_timeout(
        url: impl Into<String>,
        token: impl Into<String>,
        timeout: Duration,
    ) -> Self {
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto_provider());
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            // A redirect or a proxy would take the token to a host that nobody named.
            .max_redirects(0)
            .proxy(None)
            .timeout_connect(Some(CONNECTING))
            .timeout_global(Some(timeout.min(Duration::from_secs(u32::MAX.into()))));
        Self {
            url: url.into(),
            token: token.into(),
            token_header: None,
            agent: config.build().into(),
        }
    }

    /// The same server, with another time for each request.
    pub(crate) fn retimed(&self, timeout: Duration) -> Self {
        Self {
            token_header: self.token_header,
            ..Self::with_timeout(&self.url, &self.token, timeout)
        }
    }

    pub(crate) fn with_token_in(self, header: &'static str) -> Self {
        let token_header = Some(header);
        Self {
            token_header,
            ..self
        }
    }

    /// `text` without the token.
    pub fn redact(&self, text: &str) -> String {
        match self.token.is_empty() {
            true => text.to_owned(),
            false => text.replace(&self.token, "[redacted]"),
        }
    }

    /// Posts the JSON text `body` to the URL followed by `path`. Any status but success is an error.
    pub(crate) fn post(
        &self,
        path: &str,
        headers: &[(&str, &str)],
        body: &impl ToString,
    ) -> Result<Response<Body>, Error> {
        let url = if path.is_empty() {
            self.url.clone()
        } else {
            format!("{}{path}", self.url.trim_end_matches('/'))
        };
        let request = self.agent.post(url).content_type("application/json");
        self.successful(self.with_headers(request, headers).send(body.to_string()))
    }

    pub(crate) fn get(&self, headers: &[(&str, &str)]) -> Result<Response<Body>, Error> {
        self.successful(self.with_headers(self.agent.get(&self.url), headers).call())
    }

    fn with_headers<B>(
        &self,
        request: RequestBuilder<B>,
        headers: &[(&str, &str)],
    ) -> RequestBuilder<B> {
        let request = match self.token_header {
            _ if self.token.is_empty() => request,
            Some(name) => request.header(name, &self.token),
            None => request.header("authorization", format!("Bearer {}", self.token)),
        };
        headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        })
    }

    fn successful(
        &self,
        sent: Result<Response<Body>, ureq::Error>,
    ) -> Result<Response<Body>, Error> {
        let mut response = sent.map_err(|cause| match is_unsent(&cause) {
            true => Error::Unreachable(cause.to_string()),
            false => self.transport(cause),
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let retry_after = header(&response, "retry-after").and_then(delay);
        let body = self.text(&mut response).unwrap_or_default();
        Err(Error::Status {
            status: response.status().as_u16(),
            retry_after,
            body: body.chars().take(MAX_ERROR_CHARS).collect(),
        })
    }

    /// The body, without the token, should the server have echoed it.
    pub(crate) fn text(&self, response: &mut Response<Body>) -> Result<String, Error> {
        let body = response.body_mut().with_config();
        body.limit(MAX_RESPONSE_BYTES)
            .read_to_string()
            .map(|text| self.redact(&text))
            .map_err(|cause| self.transport(cause))
    }

    pub(crate) fn transport(&self, cause: impl ToString) -> Error {
        Error::Transport(self.redact(&cause.to_string()))
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}

pub(crate) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_unsent(cause: &ureq::Error) -> bool {
    use ureq::{Error, Timeout};
    match cause {
        Error::Io(cause) => matches!(
            cause.kind(),
            ErrorKind::ConnectionRefused
                | ErrorKind::HostUnreachable
                | ErrorKind::NetworkUnreachable
        ),
        other => matches!(
            other,
            Error::ConnectionFailed
                | Error::HostNotFound
                | Error::Timeout(Timeout::Connect | Timeout::Resolve)
        ),
    }
}

/// A `Retry-After` is a number of seconds, or a date.
fn delay(header: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    let seconds = header.parse().ok().map(Duration::from_secs);
    seconds.or_else(|| httpdate::parse_http_date(header).ok().map(until))
}
