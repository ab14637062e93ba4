//! `clawclaw:behavior@3.0.0`.

use ccl_runtime::{BehaviorResult, Output, RawAction};
use wasmtime::{Result, Store};

pub(super) use self::generated::BehaviorPre;
use self::generated::clawclaw::behavior::types;
use super::game_v1::to_sleep;
use super::{Handler, World};
use crate::state::InstanceState;

mod generated {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "clawclaw:behavior/behavior@3.0.0",
        with: { "clawclaw:game": crate::wit::game_v1::bindings },
    });
}

impl World for BehaviorPre<InstanceState> {
    fn instantiate(&self, store: &mut Store<InstanceState>) -> Result<Box<dyn Handler>> {
        Ok(Box::new(Self::instantiate(self, store)?))
    }
}

impl Handler for generated::Behavior {
    fn start(&self, store: &mut Store<InstanceState>, inputs: &str, layer: &str) -> Result<()> {
        self.call_start(store, inputs, layer)
    }

    fn call(&self, store: &mut Store<InstanceState>, frame: &Vec<u8>, resumed: bool) -> Result<Output> {
        let decision = self.call_decide(store, frame, resumed)?;
        Ok(Output {
            actions: decision.actions.into_iter().map(to_action).collect(),
            outcome: decision.outcome.map(to_outcome),
            sleep: decision.sleep.map(to_sleep),
            ..Output::default()
        })
    }
}

fn to_action(action: types::Action) -> RawAction {
    let is_finite = action.x.is_finite() && action.y.is_finite();
    RawAction {
        kind: action.kind,
        seat: action.seat,
        at: is_finite.then_some([action.x, action.y]),
        text: action.text,
        thinking: action.thinking,
        options: action.options,
    }
}

fn to_outcome(outcome: types::Outcome) -> BehaviorResult {
    BehaviorResult { status: outcome.status, reason: outcome.reason, result: outcome.result }
}
