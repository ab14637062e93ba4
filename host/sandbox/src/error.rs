use ccl_error::Code;
use ccl_manifest::{Kind, ManifestError};

/// Why a module cannot be made ready to run.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error("it is not a component that ccl can run: {0}")]
    Invalid(String),
    #[error("compiling it took more than {0} s")]
    CompileTime(u32),
    #[error("compiling it took more than {0} MiB of memory")]
    CompileMemory(u32),
    #[error("the compiler did not run to its end: {0}")]
    Compiler(String),
    #[error("it imports something that ccl does not offer: {0}")]
    UnknownImport(String),
    #[error("its manifest says that it is a {kind}, but it does not export that world: {cause}")]
    WrongWorld { kind: Kind, cause: String },
    #[error("the WebAssembly engine cannot start: {0}")]
    Engine(String),
}

ccl_error::into_error!(LoadError);

impl LoadError {
    pub fn code(&self) -> Code {
        match self {
            Self::Manifest(error) => error.code(),
            Self::Invalid(_) => Code::ComponentInvalid,
            Self::CompileTime(_) | Self::CompileMemory(_) => Code::CompileLimit,
            Self::Compiler(_) => Code::CompilerFailed,
            Self::UnknownImport(_) => Code::UnknownImport,
            Self::WrongWorld { .. } => Code::WrongWorld,
            Self::Engine(_) => Code::EngineFailed,
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Manifest(error) => error.hint(),
            Self::Invalid(_) => "Build it again with `ccl module build DIR`.",
            Self::CompileTime(_) | Self::CompileMemory(_) => {
                "Make the module smaller. If you trust it, raise `limits.compile_secs` or `limits.compile_mib`."
            }
            Self::Compiler(_) | Self::Engine(_) => "Check that memory is free, and run the command again.",
            Self::UnknownImport(_) => {
                "A module may import only `clawclaw:game`, `clawclaw:speech`, `clawclaw:javascript` and WASI 0.2, without HTTP."
            }
            Self::WrongWorld { .. } => "Make `kind` in ccl-module.toml match the code, and build again.",
        }
    }
}
