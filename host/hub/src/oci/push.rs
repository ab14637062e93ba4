use std::collections::BTreeMap;

use ccl_error::Result;
use ccl_manifest::{Manifest, sha256_hex};
use oci_client::annotations::{ORG_OPENCONTAINERS_IMAGE_TITLE, ORG_OPENCONTAINERS_IMAGE_VERSION};
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};
use reqwest::header::HeaderValue;
use serde_json::json;
use wasmparser::{Parser, Payload};

use super::{CONFIG_TYPE, KEY_ANNOTATION, LAYER_TYPE, OciReference, SIGNATURE_ANNOTATION};
use crate::error::{OCI_PUSH_FAILED, root_cause};
use crate::fetch::{self, Fetcher};
use crate::signing::KeyedSignature;

pub struct Artifact<'a> {
    pub module: &'a [u8],
    pub manifest: &'a Manifest,
    pub signed: &'a KeyedSignature,
}

/// Gives a reference by digest, which still holds if the tag is moved. The tag is the module's
/// version unless one is given.
pub fn push(artifact: &Artifact, to: &OciReference, fetcher: &Fetcher) -> Result<OciReference> {
    let version = artifact.manifest.version.to_string().replace('+', "_");
    let tag = to.reference.tag().filter(|_| to.is_exact).unwrap_or(&version);
    let tagged =
        Reference::with_tag(to.reference.registry().into(), to.reference.repository().into(), tag.into());
    let login = fetcher.login.as_ref().filter(|login| login.registry.is_none() || login.is_for(to));
    let auth = login
        .map_or(RegistryAuth::Anonymous, |it| RegistryAuth::Basic(it.username.clone(), it.password.clone()));
    let (layer, config, manifest) = artifact.parts()?;
    // This also chooses the TLS provider, which oci-client's own HTTP client then shares.
    fetch::client(&to.api)?;
    // oci-client would write it as canonical JSON, whose bare line ends a registry refuses.
    let manifest = json!(manifest).to_string();
    let digest = format!("sha256:{}", sha256_hex(manifest.as_bytes()));
    let upload = async {
        let client = Client::try_from(client_config(to))?;
        client.auth(&tagged, &auth, RegistryOperation::Push).await?;
        client.push_blob(&tagged, layer.data.clone(), &layer.sha256_digest()).await?;
        client.push_blob(&tagged, config.data.clone(), &config.sha256_digest()).await?;
        client.push_manifest_raw(&tagged, manifest, HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE)).await
    };
    let failed = |error: OciDistributionError| OCI_PUSH_FAILED.because(root_cause(&error));
    fetcher.run(async { upload.await.map_err(failed) }).map_err(|error| error.about(&tagged))?;
    Ok(OciReference { reference: tagged.clone_with_digest(digest), is_exact: true, api: to.api.clone() })
}

fn client_config(to: &OciReference) -> ClientConfig {
    let config = ClientConfig { user_agent: ccl_client::USER_AGENT, ..Default::default() };
    if !to.is_loopback() {
        return config;
    }
    // oci-client leaves the system's proxy alone only when it is given another, which is never used.
    let (http_proxy, no_proxy) = (Some(to.api.to_string()), to.api.host_str().map(str::to_owned));
    ClientConfig { protocol: ClientProtocol::Http, http_proxy, no_proxy, ..config }
}

impl Artifact<'_> {
    fn parts(&self) -> Result<(ImageLayer, Config, OciImageManifest)> {
        let (imports, exports) = interfaces(self.module).map_err(|error| OCI_PUSH_FAILED.because(error))?;
        let config = json!({
            // Required by the layout, and fixed so that the same module gives the same config.
            "created": "1970-01-01T00:00:00Z",
            "author": self.manifest.id.publisher(),
            "architecture": "wasm",
            "os": "wasip2",
            "layerDigests": [format!("sha256:{}", sha256_hex(self.module))],
            "component": {"imports": imports, "exports": exports},
        });
        let config = Config::new(config.to_string(), CONFIG_TYPE.into(), None);
        let title = (ORG_OPENCONTAINERS_IMAGE_TITLE.into(), format!("{}.wasm", self.manifest.id.name()));
        let layer = ImageLayer::new(self.module.to_vec(), LAYER_TYPE.into(), Some(BTreeMap::from([title])));
        let annotations = BTreeMap::from([
            (ORG_OPENCONTAINERS_IMAGE_VERSION.into(), self.manifest.version.to_string()),
            (KEY_ANNOTATION.into(), self.signed.key.to_string()),
            (SIGNATURE_ANNOTATION.into(), self.signed.signature.clone()),
        ]);
        let mut manifest = OciImageManifest::build(std::slice::from_ref(&layer), &config, Some(annotations));
        manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());
        Ok((layer, config, manifest))
    }
}

/// The names that the outermost component imports and exports.
fn interfaces(component: &[u8]) -> wasmparser::Result<(Vec<&str>, Vec<&str>)> {
    let (mut imports, mut exports, mut depth) = (Vec::new(), Vec::new(), 0);
    for payload in Parser::new(0).parse_all(component) {
        match payload? {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(section) if depth == 1 => {
                section.into_iter().try_for_each(|import| import.map(|it| imports.push(it.name.name)))?;
            }
            Payload::ComponentExportSection(section) if depth == 1 => {
                section.into_iter().try_for_each(|export| export.map(|it| exports.push(it.name.name)))?;
            }
            _ => {}
        }
    }
    Ok((imports, exports))
}
