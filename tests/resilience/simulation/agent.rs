//! An agent that steers Behaviors and speaks, and tries a speech again until it knows its fate.

use ccl_client::Order;
use ccl_error::Error;
use ccl_game::Action;
use ccl_owner::stepwise::{EngineRequest, Message};
use ccl_runtime::{Command, Layer, Start};
use fastrand::Rng;
use serde_json::Value;
use tokio::sync::oneshot::error::TryRecvError;
use tokio::sync::oneshot::{self, Receiver};

use super::ledger::Ledger;
use super::modules::BEHAVIORS;

type Answer = Receiver<Result<Value, Error>>;

#[derive(Default)]
pub struct Agent {
    commands: Vec<Answer>,
    speeches: u32,
    /// With no answer awaited, it is to be tried again.
    speech: Option<(Order, Option<Answer>)>,
}

impl Agent {
    pub fn ask(&mut self, meeting: u32, rng: &mut Rng) -> Option<Message> {
        let (reply, answer) = oneshot::channel();
        let layer = [Layer::Short, Layer::Long][rng.usize(..2)];
        let command = match rng.usize(..60) {
            0 => Command::Cancel { layer: rng.bool().then_some(layer) },
            1..6 => {
                let start = Start::new(rng.choice(BEHAVIORS)?.parse().unwrap(), layer, Default::default());
                Command::Start(Start { timeout_ms: Some(rng.u32(200..3000)), ..start })
            }
            6..12 => {
                self.speeches += 1;
                let (id, request) =
                    (format!("agent-{}", self.speeches), Action::speech(format!("s{}s", self.speeches)));
                let order = Order { id, request: request.into(), meeting: Some(meeting) };
                let (order, awaited) = self.speech.get_or_insert((order, None));
                *awaited = Some(answer);
                return Some(Message::Ask(EngineRequest::Act(order.clone()), reply));
            }
            _ => return None,
        };
        self.commands.push(answer);
        Some(Message::Ask(EngineRequest::Command { command, wait: false }, reply))
    }

    /// Writes down what it has been promised.
    pub fn collect(&mut self, ledger: &mut Ledger) {
        self.commands.retain_mut(|answer| {
            let heard = answer.try_recv();
            let is_awaited = matches!(heard, Err(TryRecvError::Empty));
            ledger.answered.extend(heard.ok().and_then(Result::ok));
            is_awaited
        });
        let Some((order, Some(answer))) = &mut self.speech else { return };
        match (answer.try_recv(), &order.request.action) {
            (Ok(Ok(_)), Action::Speech { text, .. }) => ledger.accepted_speeches.push(text.clone()),
            (Ok(Err(failure)), _) if failure.code != ccl_error::Code::ActionUnknown => {}
            _ => return,
        }
        self.speech = None;
    }
}
