//! The JavaScript engine, which ccl carries so that it is compiled once and not for each module.
//!
//! It is only code, and gets no trust: a module instantiates it over its own memory, under its own limits.

use wasmtime::component::Linker;
use wasmtime::{Module, Result};

use crate::state::InstanceState;

pub(crate) const INTERFACE: &str = "clawclaw:javascript/engine@1.0.0";

/// A module's file holds a snapshot of this code's memory, so not one byte of it may change after its release.
pub(crate) static CODE: &[u8] = include_bytes!("../../../sdk-js-shim/build/engine-1.wasm");

pub(crate) fn link(linker: &mut Linker<InstanceState>, code: &Module) -> Result<()> {
    linker.instance(INTERFACE)?.module("code", code)
}
