//! Lists the examples' sources for the binary to carry, and tells cargo what is embedded.

use std::path::Path;
use std::{env, fs, io};

/// `include_dir!` does not tell cargo what it read.
const EMBEDDED_FOLDERS: [&str; 6] = [
    "templates",
    "../../wit",
    "../../sdk-rust/src",
    "../../sdk-js-shim/src",
    "../../sdk-js-shim/build",
    "../../sdk-js-shim/templates",
];
/// An example's folder may hold what a build left there too, so `include_dir!` cannot take all of it.
const EXAMPLE_PARTS: [&str; 3] = ["Cargo.toml", "ccl-module.toml", "src"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for folder in EMBEDDED_FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
    }
    // This file changes when a starter is added.
    println!("cargo::rerun-if-changed=../../examples-modules/Cargo.toml");
    println!("cargo::rerun-if-changed=../../examples-modules/typescript");

    let examples = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../examples-modules");
    let mut rows = Vec::new();
    for example in fs::read_dir(&examples)?.chain(fs::read_dir(examples.join("typescript"))?) {
        let example = example?;
        if !example.path().join("src").exists() {
            continue;
        }
        for part in EXAMPLE_PARTS.into_iter().filter(|part| example.path().join(part).exists()) {
            println!("cargo::rerun-if-changed={}", example.path().join(part).display());
            list(&example.file_name().to_string_lossy(), &example.path(), part, &mut rows)?;
        }
    }
    rows.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), format!("&[{}]", rows.concat()))?)
}

/// Adds a row for the file at `path` in `folder`, or for each file below it.
fn list(example: &str, folder: &Path, path: &str, rows: &mut Vec<String>) -> io::Result<()> {
    let whole_path = folder.join(path);
    if whole_path.is_file() {
        rows.push(format!("({example:?}, {path:?}, include_str!({whole_path:?})),\n"));
        return Ok(());
    }
    for entry in fs::read_dir(whole_path)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            list(example, folder, &format!("{path}/{name}"), rows)?;
        }
    }
    Ok(())
}
