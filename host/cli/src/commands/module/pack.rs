use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::authoring::pack::{Pack, pack};
use ccl_error::Result;

use super::build::{self, InstallArgs};
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A WebAssembly component that has the world of the manifest's kind
    #[arg(value_name = "COMPONENT")]
    component: PathBuf,
    /// Its manifest, written as a project's ccl-module.toml is
    #[arg(long, value_name = "FILE")]
    manifest: PathBuf,
    /// Where to write the module [default: NAME.module.wasm, beside the manifest]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    install: InstallArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let Self { component, manifest, out, install } = self;
        let request = Pack { component, manifest_file: manifest, out, install: install.choice() };
        Ok(build::print("Packed", pack(context, request)?))
    }
}
