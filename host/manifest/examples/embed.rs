//! Embeds a manifest in a component, without building the rest of ccl, which holds the starters.

use std::error::Error;
use std::{env, fs};

use ccl_manifest::{Manifest, embed};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [component, manifest, out] = &arguments[..] else {
        return Err("usage: embed COMPONENT.wasm ccl-module.toml OUT.wasm".into());
    };
    let manifest = Manifest::from_toml(&fs::read_to_string(manifest)?)?;
    Ok(fs::write(out, embed(&fs::read(component)?, &manifest)?)?)
}
