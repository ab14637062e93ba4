//! The three worlds, and the conversion of what they return.

use ccl_manifest::Kind;
use ccl_runtime::{BehaviorResult, Output, RawAction, RawEvent, Sleep};
use wasmtime::component::InstancePre;
use wasmtime::{Engine, Result, Store};

pub use self::shared::clawclaw::game;
use crate::guest::Guest;

mod shared {
    wasmtime::component::bindgen!({ path: "../../wit", world: "imports" });
}

macro_rules! world {
    ($name:ident, $world:literal) => {
        mod $name {
            wasmtime::component::bindgen!({
                path: "../../wit",
                world: $world,
                with: { "clawclaw:game": super::game },
            });
        }
    };
}

world!(behavior, "clawclaw:behavior/behavior@3.0.0");
world!(perception, "clawclaw:perception/perception@2.0.0");
world!(trigger, "clawclaw:trigger/trigger@4.0.0");

#[derive(Clone)]
pub(crate) enum World {
    Behavior(behavior::BehaviorPre<Guest>),
    Perception(perception::PerceptionPre<Guest>),
    Trigger(trigger::TriggerPre<Guest>),
}

pub(crate) enum Exports {
    Behavior(behavior::Behavior),
    Perception(perception::Perception),
    Trigger(trigger::Trigger),
}

impl World {
    pub fn new(kind: Kind, linked: InstancePre<Guest>) -> Result<Self> {
        Ok(match kind {
            Kind::Behavior => Self::Behavior(behavior::BehaviorPre::new(linked)?),
            Kind::Perception => Self::Perception(perception::PerceptionPre::new(linked)?),
            Kind::Trigger => Self::Trigger(trigger::TriggerPre::new(linked)?),
        })
    }

    pub fn engine(&self) -> &Engine {
        match self {
            Self::Behavior(world) => world.engine(),
            Self::Perception(world) => world.engine(),
            Self::Trigger(world) => world.engine(),
        }
    }

    pub fn start(&self, store: &mut Store<Guest>, inputs: &str, layer: &str) -> Result<Exports> {
        let exports = match self {
            Self::Behavior(world) => Exports::Behavior(world.instantiate(&mut *store)?),
            Self::Perception(world) => Exports::Perception(world.instantiate(&mut *store)?),
            Self::Trigger(world) => Exports::Trigger(world.instantiate(&mut *store)?),
        };
        match &exports {
            Exports::Behavior(module) => module.call_start(store, inputs, layer)?,
            Exports::Perception(module) => module.call_start(store, inputs)?,
            Exports::Trigger(module) => module.call_start(store, inputs)?,
        }
        Ok(exports)
    }
}

impl Exports {
    pub fn call(&self, store: &mut Store<Guest>, frame: &Vec<u8>, resumed: bool) -> Result<Output> {
        let (output, sleep) = match self {
            Self::Behavior(module) => {
                let decision = module.call_decide(store, frame, resumed)?;
                let actions = decision.actions.into_iter().map(|action| RawAction {
                    kind: action.kind,
                    seat: action.seat,
                    at: Some([action.x, action.y]).filter(|at| at.iter().all(|number| number.is_finite())),
                    text: action.text,
                    thinking: action.thinking,
                    options: action.options,
                });
                let outcome = decision.outcome.map(|it| BehaviorResult {
                    status: it.status,
                    reason: it.reason,
                    result: it.result,
                });
                (Output { actions: actions.collect(), outcome, ..Output::default() }, decision.sleep)
            }
            Self::Perception(module) => {
                let observation = module.call_observe(store, frame)?;
                let events =
                    observation.events.into_iter().map(|it| RawEvent { kind: it.type_, payload: it.payload });
                (Output { events: events.collect(), ..Output::default() }, observation.sleep)
            }
            Self::Trigger(module) => {
                let evaluation = module.call_evaluate(store, frame)?;
                (Output { fire: evaluation.fire, ..Output::default() }, evaluation.sleep)
            }
        };
        Ok(Output { sleep: sleep.map(|it| Sleep { until_ms: it.until_ms, events: it.events }), ..output })
    }
}
