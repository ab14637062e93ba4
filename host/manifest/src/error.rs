use ccl_error::Code;

use crate::{Kind, MAX_FILE_BYTES, MAX_MANIFEST_BYTES, MAX_SECTIONS, SECTION_NAME};

/// Why a file is not a usable module.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is larger than the {} MiB that a module may be", MAX_FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("it has more than the {MAX_SECTIONS} sections that a module may have")]
    TooManySections,
    #[error("it is not WebAssembly")]
    NotWasm,
    #[error("it is a core WebAssembly module, not a component")]
    CoreModule,
    #[error("it is cut short or damaged")]
    Truncated,
    #[error("it has no `{SECTION_NAME}` section")]
    Missing,
    #[error("its manifest is larger than {} KiB", MAX_MANIFEST_BYTES >> 10)]
    ManifestTooLarge,
    #[error("its manifest is malformed: {0}")]
    Malformed(String),
    #[error("it needs {kind} API {api}, and this ccl has {}", kind.api())]
    TooNew { kind: Kind, api: u32 },
    #[error("it needs the WIT package {package:?}, which this ccl does not have")]
    UnknownPackage { kind: Kind, package: String },
    #[error("it changed after ccl read its manifest")]
    Changed,
}

ccl_error::into_error!(ManifestError);

impl ManifestError {
    pub fn code(&self) -> Code {
        match self {
            Self::Unreadable(_) => Code::ModuleUnreadable,
            Self::FileTooLarge | Self::TooManySections => Code::ModuleTooLarge,
            Self::NotWasm | Self::CoreModule => Code::NotAComponent,
            Self::Truncated => Code::ModuleTruncated,
            Self::Missing => Code::ManifestMissing,
            Self::ManifestTooLarge => Code::ManifestTooLarge,
            Self::Malformed(_) => Code::ManifestInvalid,
            Self::TooNew { .. } | Self::UnknownPackage { .. } => Code::ApiTooNew,
            Self::Changed => Code::ModuleChanged,
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => "Check the path, and that you may read the file.",
            Self::FileTooLarge => "Build it in release mode, with fewer dependencies or less data.",
            Self::CoreModule => {
                "Build it with `ccl module build DIR`. With another toolchain, make a component of it, as \
                 `wasm-tools component new` does, and give that to `ccl module pack`."
            }
            Self::Missing => {
                "Build it with `ccl module build DIR`, and use the file that it prints. With another \
                 toolchain, use `ccl module pack FILE --manifest ccl-module.toml`."
            }
            Self::NotWasm | Self::TooManySections => {
                "Build it with `ccl module build DIR`, and use the file that it prints."
            }
            Self::Truncated | Self::Changed => "Build, copy or install it again.",
            Self::ManifestTooLarge => "Shorten ccl-module.toml, and build again.",
            Self::Malformed(_) => "Correct ccl-module.toml, and build again.",
            Self::TooNew { .. } | Self::UnknownPackage { .. } => {
                "Update ccl, or use an older release of the module."
            }
        }
    }

    /// The module's kind, if the manifest could be read that far.
    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::TooNew { kind, .. } | Self::UnknownPackage { kind, .. } => Some(*kind),
            _ => None,
        }
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string().trim_end().to_owned())
    }
}
