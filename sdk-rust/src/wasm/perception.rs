use std::marker::PhantomData;

use self::bindings::clawclaw::perception::types as wit;
use super::{lower_sleep, with_module};
use crate::{Frame, Observation, Perception};

super::world!("clawclaw:perception/perception@2.0.0", "export_perception");

pub use bindings::export_perception as export;

pub struct Exported<P>(PhantomData<P>);

impl<P: Perception> bindings::Guest for Exported<P> {
    fn start(inputs: String) {
        super::start(&inputs, P::start);
    }

    fn observe(bytes: Vec<u8>) -> wit::Observation {
        let Observation { events, sleep } = with_module(|module: &mut P| module.observe(&Frame::new(bytes)));
        let events = events
            .into_iter()
            .map(|event| wit::VisualEvent { type_: event.kind.into(), payload: event.payload });
        wit::Observation { events: events.collect(), sleep: sleep.map(lower_sleep) }
    }
}
