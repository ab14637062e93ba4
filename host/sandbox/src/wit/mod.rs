//! One thin adapter for each released WIT package. Only the adapters name a WIT type.
//!
//! A released package never changes. A new package, or a new version of one, gets an adapter beside
//! the others, and a line in [`link_imports`] or [`world_of`].

mod behavior_v3;
mod game_v1;
mod perception_v2;
mod speech_v1;
mod trigger_v4;

use std::sync::Arc;

use ccl_manifest::Kind;
use ccl_runtime::Output;
use wasmtime::component::{InstancePre, Linker};
use wasmtime::{Result, Store};

use crate::state::InstanceState;

/// A linked module that is known to export one version of one world.
pub(crate) trait World: Send + Sync {
    fn instantiate(&self, store: &mut Store<InstanceState>) -> Result<Box<dyn Handler>>;
}

/// The exports of an instance.
pub(crate) trait Handler: Send {
    /// Only a Behavior is told its layer.
    fn start(&self, store: &mut Store<InstanceState>, inputs: &str, layer: &str) -> Result<()>;

    #[expect(clippy::ptr_arg, reason = "the generated bindings take a `Vec`")]
    fn call(&self, store: &mut Store<InstanceState>, frame: &Vec<u8>, resumed: bool) -> Result<Output>;
}

/// Defines every `clawclaw:` function that a module may import.
pub(crate) fn link_imports(linker: &mut Linker<InstanceState>) -> Result<()> {
    game_v1::link(linker)?;
    speech_v1::link(linker)
}

/// Fails if the module does not export the world of its kind.
pub(crate) fn world_of(kind: Kind, linked: InstancePre<InstanceState>) -> Result<Arc<dyn World>> {
    Ok(match kind {
        Kind::Behavior => Arc::new(behavior_v3::BehaviorPre::new(linked)?),
        Kind::Perception => Arc::new(perception_v2::PerceptionPre::new(linked)?),
        Kind::Trigger => Arc::new(trigger_v4::TriggerPre::new(linked)?),
    })
}
