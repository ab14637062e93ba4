use std::marker::PhantomData;

use self::bindings::clawclaw::behavior::types as wit;
use super::{lower_sleep, with_module};
use crate::underway::Underway;
use crate::{Action, Behavior, Frame, Layer, Status};

super::world!("clawclaw:behavior/behavior@3.0.0", "export_behavior");

pub use bindings::export_behavior as export;

pub struct Exported<B>(PhantomData<B>);

impl<B: Behavior> bindings::Guest for Exported<B> {
    fn start(inputs: String, layer: String) {
        super::start(&inputs, |inputs| (B::start(inputs), Layer::from_id(&layer), Underway::default()));
    }

    fn decide(bytes: Vec<u8>, resumed: bool) -> wit::Decision {
        let decision = with_module(|(behavior, layer, underway): &mut (B, Layer, Underway)| {
            let mut frame = Frame::new(bytes);
            (frame.layer, frame.resumed) = (Some(*layer), resumed);
            underway.around(frame, |frame| behavior.decide(frame))
        });
        let status = match decision.status {
            Status::Running => None,
            Status::Completed => Some("completed"),
            Status::Failed => Some("failed"),
        };
        wit::Decision {
            actions: decision.actions.into_iter().map(lower_action).collect(),
            outcome: status.map(|status| wit::Outcome {
                status: status.into(),
                reason: decision.reason,
                result: decision.result,
            }),
            sleep: decision.sleep.map(lower_sleep),
        }
    }
}

fn lower_action(action: Action) -> wit::Action {
    let goal = action.goal.unwrap_or_default();
    wit::Action {
        kind: action.kind.into(),
        seat: action.seat.unwrap_or(0),
        x: goal.x,
        y: goal.y,
        text: action.text,
        thinking: action.thinking,
        options: action.stop_on_player.then(|| r#"{"stop_on_player":true}"#.into()),
    }
}
