//! The WIT packages that a module may import beside its world. A manifest names them in `requires`, so
//! that a ccl which lacks one can say so without compiling the module.

use std::collections::BTreeSet;

use wasmparser::{Parser, Payload};

/// Those that this ccl has. The sandbox links each.
pub const OPTIONAL_PACKAGES: [&str; 2] = ["clawclaw:javascript@1.0.0", "clawclaw:speech@1.0.0"];

/// The optional packages that a component imports. Damage is left for the compiler to report.
pub(crate) fn imported_by(component: &[u8]) -> BTreeSet<String> {
    let mut packages = BTreeSet::new();
    // An inner component's imports are met by the outer one, and not by ccl.
    let mut depth = 0;
    for payload in Parser::new(0).parse_all(component).map_while(Result::ok) {
        match payload {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(imports) if depth == 1 => {
                let imports = imports.into_iter().map_while(Result::ok);
                packages.extend(imports.filter_map(|import| package_of(import.name.name)));
            }
            _ => {}
        }
    }
    packages.retain(|package| OPTIONAL_PACKAGES.contains(&package.as_str()));
    packages
}

/// The interface `a:b/c@1.0.0` is in the package `a:b@1.0.0`.
fn package_of(interface: &str) -> Option<String> {
    let (package, rest) = interface.split_once('/')?;
    let (_, version) = rest.split_once('@')?;
    Some(format!("{package}@{version}"))
}
