use std::env;
use std::path::Path;

use crate::Home;

/// What cargo and npm need in order to find their settings, caches and registries.
const TOOL_VARIABLES: [&str; 11] = [
    "HOME",
    "USERPROFILE",
    "APPDATA",
    "TEMP",
    "CARGO_HOME",
    "CARGO_HTTP",
    "RUSTUP",
    "NPM_CONFIG",
    "NODE",
    "SSL",
    "PROXY",
];

impl Home {
    /// All Rust projects share one `CARGO_TARGET_DIR`, so the SDK's dependencies build once.
    pub fn with_toolchains(self, shared_folder: &str) -> Self {
        let guest = env::var_os("CCL_GUEST_TOOLCHAIN").map(|toolchain| Path::new(&toolchain).join("bin"));
        let usual = env::var_os("PATH").expect("there is a PATH");
        let path =
            env::join_paths(guest.into_iter().chain(env::split_paths(&usual))).expect("they were paths");
        let tools = env::vars()
            .filter(|(name, _)| TOOL_VARIABLES.iter().any(|part| name.to_uppercase().contains(part)));
        (tools.fold(self, |home, (name, value)| home.with(&name, &value)))
            .with("PATH", &path.to_string_lossy())
            .with("CARGO_TARGET_DIR", &format!("{shared_folder}/guests"))
    }
}
