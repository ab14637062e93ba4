use std::env;
use std::path::PathBuf;

use ccl_hub::{Login, OciReference, Publisher};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup;

#[derive(clap::Args)]
pub struct Publish {
    /// The built module
    #[arg(value_name = "FILE.wasm")]
    file: PathBuf,
    /// The index's folder, which is made if it is new
    #[arg(long, value_name = "DIR")]
    index: PathBuf,
    /// Keep the module in this OCI repository, as CLAWCLAW_OCI_USERNAME with CLAWCLAW_OCI_PASSWORD
    #[arg(long, value_name = "REF")]
    oci: Option<OciReference>,
    /// A minisign secret key with no password [default: the publisher's, in the workspace]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl Publish {
    pub fn run(self, context: &Context) -> Result<Value> {
        let file = lineup::open(&self.file)?;
        let id = &file.manifest.id;
        let usual_key =
            || context.workspace.root().join(format!("user-data/ccl/keys/publisher-{}.key", id.publisher()));
        // A mistyped path must not become a new key.
        if let Some(key) = &self.key {
            key.metadata().map_err(|error| CliError::io(key, &error))?;
        }
        let key_file = self.key.unwrap_or_else(usual_key);
        let login = env::var("CLAWCLAW_OCI_USERNAME").ok().zip(env::var("CLAWCLAW_OCI_PASSWORD").ok());
        let login = login.map(|(username, password)| Login { username, password });
        let publisher = Publisher {
            key_file: &key_file,
            index_folder: &self.index,
            registry: self.oci.map(|reference| (reference, login)),
            fetcher: super::fetcher(context)?,
            check: &super::link_check(context),
        };
        let published = publisher.publish(&file)?;
        let mut shown = json!({
            "id": id,
            "version": file.manifest.version,
            "changed": published.is_release_new,
            "sha256": published.sha256,
            "index": self.index.to_string_lossy(),
            "location": published.location,
            "publisher_key": published.key,
            "key_file": key_file.to_string_lossy(),
            "key_created": published.is_key_new,
        });
        if published.is_key_new {
            shown["what_to_do_next"] =
                "Back up `key_file` and keep it secret: players take updates from no other key.".into();
        }
        Ok(shown)
    }
}
