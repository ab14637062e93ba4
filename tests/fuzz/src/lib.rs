//! Fuzz targets for all that ccl parses itself, and for the sandbox. Each takes its input as far as
//! real input goes, and panics if ccl does or if a rule is broken.

#![expect(clippy::unwrap_used, reason = "a panic is a finding")]

mod files;
mod generated;
mod live;
mod mutation;
mod rig;
mod speech;

pub use mutation::mutate;
pub use rig::Rig;

pub struct Target {
    pub name: &'static str,
    /// True if the input was taken, and false if it was refused.
    pub run: fn(&Rig, &[u8]) -> bool,
    /// Inputs that are taken.
    pub samples: fn(&Rig) -> Vec<Vec<u8>>,
}

pub static TARGETS: [Target; 8] = [
    Target { name: "manifest", run: files::manifest, samples: files::manifests },
    Target { name: "index", run: files::index, samples: files::indexes },
    Target { name: "bundle", run: files::bundle, samples: files::bundles },
    Target { name: "recording", run: files::recording, samples: files::recordings },
    Target { name: "wire", run: live::wire, samples: live::streams },
    Target { name: "socket", run: live::socket, samples: live::requests },
    Target { name: "module", run: generated::module, samples: generated::recipes },
    Target { name: "speech", run: speech::speech, samples: speech::speeches },
];
