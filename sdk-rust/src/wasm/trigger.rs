use std::marker::PhantomData;

use self::bindings::clawclaw::trigger::types as wit;
use super::{lower_sleep, with_module};
use crate::{Evaluation, Frame, Trigger};

super::world!("clawclaw:trigger/trigger@4.0.0", "export_trigger");

pub use bindings::export_trigger as export;

pub struct Exported<T>(PhantomData<T>);

impl<T: Trigger> bindings::Guest for Exported<T> {
    fn start(inputs: String) {
        super::start(&inputs, T::start);
    }

    fn evaluate(bytes: Vec<u8>) -> wit::Evaluation {
        let Evaluation { inputs, sleep } = with_module(|module: &mut T| module.evaluate(&Frame::new(bytes)));
        wit::Evaluation { fire: inputs, sleep: sleep.map(lower_sleep) }
    }
}
