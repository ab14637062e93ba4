//! `clawclaw:perception@2.0.0`.

use ccl_runtime::{Output, RawEvent};
use wasmtime::{Result, Store};

pub(super) use self::generated::PerceptionPre;
use self::generated::clawclaw::perception::types;
use super::game_v1::to_sleep;
use super::{Handler, World};
use crate::state::InstanceState;

mod generated {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "clawclaw:perception/perception@2.0.0",
        with: { "clawclaw:game": crate::wit::game_v1::bindings },
    });
}

impl World for PerceptionPre<InstanceState> {
    fn instantiate(&self, store: &mut Store<InstanceState>) -> Result<Box<dyn Handler>> {
        Ok(Box::new(Self::instantiate(self, store)?))
    }
}

impl Handler for generated::Perception {
    fn start(&self, store: &mut Store<InstanceState>, inputs: &str, _: &str) -> Result<()> {
        self.call_start(store, inputs)
    }

    fn call(&self, store: &mut Store<InstanceState>, frame: &Vec<u8>, _: bool) -> Result<Output> {
        let observation = self.call_observe(store, frame)?;
        Ok(Output {
            events: observation.events.into_iter().map(to_event).collect(),
            sleep: observation.sleep.map(to_sleep),
            ..Output::default()
        })
    }
}

fn to_event(event: types::VisualEvent) -> RawEvent {
    RawEvent { kind: event.type_, payload: event.payload }
}
