//! A stranger's index chooses the registry, and `oci-client` reads a manifest or a token with no limit
//! on its size. So a pull's few requests go through our own bounded downloads.

use ccl_error::Result;
use ccl_files::disk;
use ccl_manifest::MAX_FILE_BYTES;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use reqwest::header::{ACCEPT, WWW_AUTHENTICATE};
use reqwest::{Client, Response, StatusCode};
use serde::Deserialize;

use super::{CONFIG_TYPE, KEY_ANNOTATION, LAYER_TYPE, OciReference, SIGNATURE_ANNOTATION};
use crate::error::{DOWNLOAD_FAILED, OCI_ARTIFACT_INVALID, SIGNATURE_INVALID};
use crate::fetch::{self, Fetcher};
use crate::package::check_digest;
use crate::signing::KeyedSignature;

const MAX_JSON_BYTES: u64 = 1 << 20;

/// The module, and the signature that came with it, not yet verified.
pub fn pull(from: &OciReference, fetcher: &Fetcher) -> Result<(Vec<u8>, Option<KeyedSignature>)> {
    let pull = async {
        let mut repository = Repository { from, client: fetch::client(&from.api)?, token: None };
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
    token: Option<String>,
}

impl Repository<'_> {
    /// Downloads a manifest or a blob. One that is named by its digest is checked against it.
    async fn get(&mut self, kind: &str, name: &str, max_bytes: u64) -> Result<Vec<u8>> {
        let mut response = self.send(kind, name).await?;
        if response.status() == StatusCode::UNAUTHORIZED && self.token.is_none() {
            self.token = Some(self.anonymous_token(&response).await?);
            response = self.send(kind, name).await?;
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
        match &self.token {
            Some(token) => fetch::send(request.bearer_auth(token)).await,
            None => fetch::send(request).await,
        }
    }

    /// Fetches a token without a login. Public registries give one to anybody, for a public repository.
    async fn anonymous_token(&self, refusal: &Response) -> Result<String> {
        #[derive(Deserialize)]
        struct Grant {
            token: Option<String>,
            access_token: Option<String>,
        }
        let private =
            || DOWNLOAD_FAILED.because("the registry wants a login, and ccl pulls only what is public");
        let header = refusal.headers().get(WWW_AUTHENTICATE).and_then(|header| header.to_str().ok());
        let challenges =
            header.and_then(|header| http_auth::parse_challenges(header).ok()).ok_or_else(private)?;
        let bearer =
            challenges.iter().find(|it| it.scheme.eq_ignore_ascii_case("bearer")).ok_or_else(private)?;
        let parameter = |name| bearer.params.iter().find(|it| it.0 == name).map(|it| it.1.to_unescaped());
        let scope = format!("repository:{}:pull", self.from.reference.repository());
        let request = (self.client.get(parameter("realm").ok_or_else(private)?))
            .query(&[("scope", Some(scope)), ("service", parameter("service"))]);
        let json = fetch::body(fetch::send(request).await?, MAX_JSON_BYTES).await?;
        let Grant { token, access_token } = disk::parse(&json, &DOWNLOAD_FAILED)?;
        token.or(access_token).ok_or_else(private)
    }
}
