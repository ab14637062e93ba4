use std::sync::{Arc, Mutex};

use ccl_game::{Action, Event, Request, Seat, Setup, State};
use ccl_server::{Bot, BotKind, Bots};

/// The seat whose bot counts aloud, so that a lost or repeated event shows.
pub const COUNTING_SEAT: Seat = 3;
pub const COUNT_INTERVAL_TICKS: u32 = 2;

/// Bots that stand still. They pass their turns, and one says the tick aloud.
#[derive(Default)]
pub struct IdleBots {
    /// The types of the events in each first call to the counting bot.
    pub first_calls: Arc<Mutex<Vec<Vec<String>>>>,
}

struct IdleBot {
    kind: BotKind,
    first_calls: Option<Arc<Mutex<Vec<Vec<String>>>>>,
}

impl Bots for IdleBots {
    fn seat(&self, kind: BotKind, _: &Setup, seat: Seat, _: u64) -> Box<dyn Bot> {
        Box::new(IdleBot { kind, first_calls: (seat == COUNTING_SEAT).then(|| self.first_calls.clone()) })
    }
}

impl Bot for IdleBot {
    fn play(
        &mut self,
        state: State,
        events: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    ) {
        assert!(tokio::runtime::Handle::try_current().is_err());
        if let Some(calls) = self.first_calls.take() {
            calls.lock().unwrap().push(events.iter().map(|event| event.kind.to_string()).collect());
        }
        let action = match &state.meeting {
            _ if self.kind == BotKind::Dummy => return,
            Some(_) if state.is_voting() => Action::Vote { seat: None },
            Some(_) if state.is_your_turn() => Action::Skip,
            None if state.you.seat == COUNTING_SEAT && state.tick.is_multiple_of(COUNT_INTERVAL_TICKS) => {
                Action::speech(state.tick.to_string())
            }
            _ => return,
        };
        act(&action.into()).ok();
    }
}
