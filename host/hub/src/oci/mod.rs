//! Modules in OCI registries, in the standard layout for Wasm.

mod pull;
mod push;

use std::fmt;
use std::str::FromStr;

use oci_client::Reference;
use url::{Host, Url};

pub use pull::pull;
pub use push::{Artifact, push};

pub const SCHEME: &str = "oci://";

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";
const KEY_ANNOTATION: &str = "clawclaw.module.publisher-key";
const SIGNATURE_ANNOTATION: &str = "clawclaw.module.signature";

#[derive(Clone, Debug)]
pub struct OciReference {
    reference: Reference,
    /// Whether it names a tag or a digest of its own, and not `latest` by default.
    is_exact: bool,
    /// The registry's `/v2/`.
    api: Url,
}

#[derive(Clone)]
pub struct Login {
    /// The one registry that may have it, as `HOST` or `HOST:PORT`. With none, it is only for a push, whose
    /// registry the user types.
    pub registry: Option<String>,
    pub username: String,
    pub password: String,
}

impl Login {
    pub fn is_for(&self, reference: &OciReference) -> bool {
        self.registry.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(reference.reference.registry()))
    }
}

impl OciReference {
    fn is_loopback(&self) -> bool {
        self.api.scheme() == "http"
    }
}

impl FromStr for OciReference {
    type Err = String;

    /// Parses a reference, with or without `oci://`. Only a registry on this machine is reached without
    /// TLS.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.strip_prefix(SCHEME).unwrap_or(text);
        let invalid =
            |cause: &dyn fmt::Display| format!("an OCI reference is like oci://HOST/NAME:TAG: {cause}");
        let reference: Reference = text.parse().map_err(|error| invalid(&error))?;
        let api = |scheme| {
            Url::parse(&format!("{scheme}://{}/v2/", reference.resolve_registry()))
                .map_err(|error| invalid(&error))
        };
        let api = match api("https")?.host() {
            Some(Host::Domain("localhost")) => api("http")?,
            Some(Host::Ipv4(address)) if address.is_loopback() => api("http")?,
            _ => api("https")?,
        };
        let is_exact = text.rsplit('/').next().is_some_and(|name| name.contains(':'));
        Ok(Self { reference, is_exact, api })
    }
}

impl fmt::Display for OciReference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{SCHEME}{}", self.reference.whole())
    }
}
