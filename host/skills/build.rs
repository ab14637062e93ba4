//! `include_dir!` does not tell cargo when a file joins or leaves a folder.

fn main() {
    println!("cargo::rerun-if-changed=../../skill");
    println!("cargo::rerun-if-changed=../../skill-author");
}
