//! A stranger's index chooses the registry, and `oci-client` reads a manifest or a token with no limit
//! on its size. So a pull's few requests go through our own bounded downloads.

use ccl_error::{Error, Result};
use ccl_files::disk;
use ccl_manifest::MAX_FILE_BYTES;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use reqwest::header::{ACCEPT, WWW_AUTHENTICATE};
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use url::Url;

use super::{CONFIG_TYPE, KEY_ANNOTATION, LAYER_TYPE, Login, OciReference, SIGNATURE_ANNOTATION};
use crate::error::{DOWNLOAD_FAILED, OCI_ARTIFACT_INVALID, SIGNATURE_INVALID};
use crate::fetch::{self, Fetcher};
use crate::package::check_digest;
use crate::signing::KeyedSignature;

const MAX_JSON_BYTES: u64 = 1 << 20;

/// The module, and the signature that came with it, not yet verified.
pub fn pull(from: &OciReference, fetcher: &Fetcher) -> Result<(Vec<u8>, Option<KeyedSignature>)> {
    let pull = async {
        // Any index can name any registry, so the login goes only to the one that the user named for it.
        let login = fetcher.login.as_ref().filter(|login| login.is_for(from));
        let mut repository =
            Repository { from, client: fetch::client(&from.api)?, login, access: Access::Open };
        let name = from.reference.digest().or(from.reference.tag()).unwrap_or("latest");
        let json = repository.get("manifests", name, MAX_JSON_BYTES).await?;
        let manifest: OciImageManifest = disk::parse(&json, &OCI_ARTIFACT_INVALID)?;
        let layer = match &manifest.layers[..] {
            [layer] if layer.media_type == LAYER_TYPE && manifest.config.media_type == CONFIG_TYPE => layer,
            _ => return Err(OCI_ARTIFACT_INVALID.because("it is not a Wasm artifact")),
        };
        if !layer.digest.starts_with("sha256:") {
            return Err(OCI_ARTIFACT_INVALID.because("its layer's digest is not a SHA-256"));
        }
        Ok((repository.get("blobs", &layer.digest, MAX_FILE_BYTES).await?, signature_of(&manifest)?))
    };
    fetcher.run(pull).map_err(|error| error.about(from))
}

fn signature_of(manifest: &OciImageManifest) -> Result<Option<KeyedSignature>> {
    let annotation = |name| manifest.annotations.as_ref()?.get(name);
    let Some(signature) = annotation(SIGNATURE_ANNOTATION).cloned() else { return Ok(None) };
    let key = annotation(KEY_ANNOTATION).and_then(|key| key.parse().ok());
    let key =
        key.ok_or_else(|| SIGNATURE_INVALID.because("it has a signature, and no key to check it with"))?;
    Ok(Some(KeyedSignature { key, signature }))
}

struct Repository<'a> {
    from: &'a OciReference,
    client: Client,
    login: Option<&'a Login>,
    access: Access,
}

/// What the registry has asked for.
#[derive(PartialEq)]
enum Access {
    Open,
    Password,
    Token(String),
}

impl Repository<'_> {
    /// Downloads a manifest or a blob. One that is named by its digest is checked against it.
    async fn get(&mut self, kind: &str, name: &str, max_bytes: u64) -> Result<Vec<u8>> {
        let mut response = self.send(kind, name).await?;
        if response.status() == StatusCode::UNAUTHORIZED && self.access == Access::Open {
            self.access = self.answer_challenge(&response).await?;
            response = self.send(kind, name).await?;
        }
        if response.status() == StatusCode::UNAUTHORIZED {
            return Err(self.refused());
        }
        let bytes = fetch::body(response, max_bytes).await?;
        if let Some(digest) = name.strip_prefix("sha256:") {
            check_digest(&bytes, digest)?;
        }
        Ok(bytes)
    }

    async fn send(&self, kind: &str, name: &str) -> Result<Response> {
        let mut url = self.from.api.clone();
        let path = self.from.reference.repository().split('/').chain([kind, name]);
        url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(path);
        let request = self.client.get(url).header(ACCEPT, OCI_IMAGE_MEDIA_TYPE);
        // reqwest takes the header off a request that is redirected to another host or port.
        fetch::send(match &self.access {
            Access::Open => request,
            Access::Password => self.with_login(request),
            Access::Token(token) => request.bearer_auth(token),
        })
        .await
    }

    async fn answer_challenge(&self, refusal: &Response) -> Result<Access> {
        // A host that the registry redirects to has no say in where the login goes.
        if refusal.url().origin() != self.from.api.origin() {
            return Err(
                DOWNLOAD_FAILED.because("the registry redirects to another host, which wants a login")
            );
        }
        let headers = refusal.headers().get_all(WWW_AUTHENTICATE).iter();
        let mut challenges =
            headers.filter_map(|header| http_auth::parse_challenges(header.to_str().ok()?).ok()).flatten();
        let Some(bearer) = challenges.find(|it| it.scheme.eq_ignore_ascii_case("bearer")) else {
            return self.login.map(|_| Access::Password).ok_or_else(|| self.refused());
        };
        let parameter = |name| bearer.params.iter().find(|it| it.0 == name).map(|it| it.1.to_unescaped());
        let realm =
            parameter("realm").and_then(|realm| fetch::web_url(&realm).ok()).ok_or_else(|| self.refused())?;
        self.token(realm, parameter("service")).await.map(Access::Token)
    }

    /// Public registries give a token to anybody, for a public repository.
    async fn token(&self, realm: Url, service: Option<String>) -> Result<String> {
        #[derive(Deserialize)]
        struct Grant {
            token: Option<String>,
            access_token: Option<String>,
        }
        if self.login.is_some() && realm.scheme() != "https" && !self.from.is_loopback() {
            return Err(
                DOWNLOAD_FAILED.because("the registry's token service has no TLS, so it gets no login")
            );
        }
        let scope = format!("repository:{}:pull", self.from.reference.repository());
        let request = self.client.get(realm).query(&[("scope", Some(scope)), ("service", service)]);
        let response = fetch::send(self.with_login(request)).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            return Err(self.refused());
        }
        let json = fetch::body(response, MAX_JSON_BYTES).await?;
        let Grant { token, access_token } = disk::parse(&json, &DOWNLOAD_FAILED)?;
        token.or(access_token).ok_or_else(|| self.refused())
    }

    fn with_login(&self, request: RequestBuilder) -> RequestBuilder {
        match self.login {
            Some(login) => request.basic_auth(&login.username, Some(&login.password)),
            None => request,
        }
    }

    fn refused(&self) -> Error {
        if self.login.is_some() {
            let hint = "Check CLAWCLAW_OCI_USERNAME and CLAWCLAW_OCI_PASSWORD, and that they may read it.";
            return DOWNLOAD_FAILED.because("the registry refused the login").hint(hint);
        }
        DOWNLOAD_FAILED.because("the registry wants a login").hint(
            "Only if you have an account there, set CLAWCLAW_OCI_REGISTRY to its host, with CLAWCLAW_OCI_USERNAME \
             and CLAWCLAW_OCI_PASSWORD.",
        )
    }
}
