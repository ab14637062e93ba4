//! `include_dir!` does not tell cargo what it read.

fn main() {
    let embedded = [
        "templates",
        "../../wit",
        "../../sdk-rust/src",
        "../../sdk-js-shim/src",
        "../../sdk-js-shim/build",
        "../../sdk-js-shim/templates",
    ];
    for folder in embedded {
        println!("cargo::rerun-if-changed={folder}");
    }
}
