use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::embedded::{SDK_FOLDER, refresh_sdk};
use crate::tool::{command, query, require_version};
use crate::{Console, ProjectError, Toolchain};

const TARGET: &str = "wasm32-unknown-unknown";
/// The SDK's `rust-version`.
const MIN_VERSION: (u64, u64) = (1, 95);
const INSTALL_HINT: &str =
    "Install Rust from https://rustup.rs, then run `rustup target add wasm32-unknown-unknown`.";
const ADD_TARGET_HINT: &str = "Run `rustup target add wasm32-unknown-unknown`. Without rustup, install that \
                          target's standard library in the way that you installed Rust.";

pub(crate) fn check(folder: &Path) -> Result<String, ProjectError> {
    let version = query(command("cargo", &["--version"], folder), INSTALL_HINT)?;
    let version = require_version("cargo", &version, MIN_VERSION, "Run `rustup update`.")?;
    let library =
        query(command("rustc", &["--print", "target-libdir", "--target", TARGET], folder), INSTALL_HINT)?;
    if !Path::new(&library).is_dir() {
        let cause = format!("{version} is here, but its {TARGET} target is not installed");
        return Err(ProjectError::Toolchain { cause, fix: ADD_TARGET_HINT });
    }
    Ok(format!("{version}, with {TARGET}"))
}

pub(crate) fn compile(folder: &Path, console: &mut Console) -> Result<Vec<u8>, ProjectError> {
    check(folder)?;
    let cargo_toml = folder.join("Cargo.toml");
    // Some projects, such as the starters, get the SDK from elsewhere.
    if fs::read_to_string(&cargo_toml).map_err(ProjectError::at(&cargo_toml))?.contains(SDK_FOLDER) {
        refresh_sdk(folder, Toolchain::Rust)?;
    }
    let mut cargo = command("cargo", &["build", "--lib", "--release", "--target", TARGET], folder);
    // Only cargo knows where its configuration and environment put the output.
    cargo.arg("--message-format=json-render-diagnostics").args((!console.is_live()).then_some("--quiet"));
    // This linker comes with Rust, and makes a component.
    cargo.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER", "wasm-component-ld");
    let messages = console.run(&mut cargo, ProjectError::Build)?;
    let artifact = messages.lines().rev().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
        files.find(|file| file.ends_with(".wasm")).map(str::to_owned)
    });
    let artifact = artifact.ok_or(ProjectError::NoArtifact)?;
    fs::read(&artifact).map_err(ProjectError::at(artifact.as_ref()))
}
