//! `clawclaw:game@1.0.0`: the shared types, and the functions that every kind of module imports.

mod notes;
mod read;

use ccl_runtime::Sleep;
use wasmtime::Result;
use wasmtime::component::Linker;

pub use self::generated::clawclaw::game as bindings;
use crate::state::InstanceState;

mod generated {
    wasmtime::component::bindgen!({ path: "../../wit", world: "imports" });
}

pub(super) fn link(linker: &mut Linker<InstanceState>) -> Result<()> {
    read::link(linker)?;
    notes::link(linker)
}

pub(super) fn to_sleep(sleep: bindings::types::Sleep) -> Sleep {
    Sleep { until_ms: sleep.until_ms, events: sleep.events }
}
