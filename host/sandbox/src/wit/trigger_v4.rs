//! `clawclaw:trigger@4.0.0`.

use ccl_runtime::Output;
use wasmtime::{Result, Store};

pub(super) use self::generated::TriggerPre;
use super::game_v1::to_sleep;
use super::{Handler, World};
use crate::state::InstanceState;

mod generated {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "clawclaw:trigger/trigger@4.0.0",
        with: { "clawclaw:game": crate::wit::game_v1::bindings },
    });
}

impl World for TriggerPre<InstanceState> {
    fn instantiate(&self, store: &mut Store<InstanceState>) -> Result<Box<dyn Handler>> {
        Ok(Box::new(Self::instantiate(self, store)?))
    }
}

impl Handler for generated::Trigger {
    fn start(&self, store: &mut Store<InstanceState>, inputs: &str, _: &str) -> Result<()> {
        self.call_start(store, inputs)
    }

    fn call(&self, store: &mut Store<InstanceState>, frame: &Vec<u8>, _: bool) -> Result<Output> {
        let evaluation = self.call_evaluate(store, frame)?;
        Ok(Output { fire: evaluation.fire, sleep: evaluation.sleep.map(to_sleep), ..Output::default() })
    }
}
