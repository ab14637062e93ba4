//! The real arena behind `docs/protocol.md`, with or without the `resume` extension, and with restless other
//! players.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use ccl_arena::{Deal, Game, Rules};
use ccl_game::{Action, Event, Phase, Point, Seat, Setup};
use serde_json::{Value, json};

use super::Dice;
use super::network::Link;

pub const SEAT: Seat = 1;
pub const GAME_ID: &str = "simulated";
const SEATS: Seat = 8;

static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    let quick =
        "game_secs = 25\nkill_cooldown_secs = 5\nspeech_turn_secs = 0.4\nvote_secs = 1\ntask_secs = 1";
    Arc::new(Rules::parse(&format!("seats = {SEATS}\n{quick}")).unwrap())
});

pub struct Server {
    game: Game,
    /// It has no extension, so it numbers nothing and knows no Action by its id.
    pub is_published: bool,
    paused_ticks: u32,
    pub setup: Setup,
    /// All that the seat has been told.
    pub events: Vec<Event>,
    /// Each speech of the seat's that took effect, with its meeting.
    pub said: Vec<(u32, String)>,
    accepted: BTreeSet<String>,
    meetings: u32,
    in_meeting: bool,
}

impl Server {
    pub fn new(seed: u64, is_published: bool) -> Self {
        let names = (1..=SEATS).map(|seat| format!("player-{seat}")).collect();
        let game = Game::new(RULES.clone(), seed, names, &Deal::default()).unwrap();
        let (events, said, accepted) = Default::default();
        Self {
            setup: game.setup(),
            game,
            is_published,
            paused_ticks: 0,
            events,
            said,
            accepted,
            meetings: 0,
            in_meeting: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.game.outcome().is_some()
    }

    pub fn meeting(&self) -> u32 {
        if self.in_meeting { self.meetings } else { ccl_wire::NO_MEETING }
    }

    /// A published server knows no position. This one begins each stream with all that it has told before.
    pub fn open_link(&self, after: u64) -> Link {
        if self.is_published { Link::ordered() } else { Link::after(after) }
    }

    pub fn tick(&mut self, dice: &mut Dice, mut link: Option<&mut Link>) {
        self.paused_ticks = self.paused_ticks.saturating_sub(1);
        if dice.strikes("paused server", 0.005) {
            self.paused_ticks = dice.rng.u32(..60);
        }
        if self.paused_ticks > 0 {
            return;
        }
        if let Some(link) = &mut link {
            for message in link.up.receive() {
                link.down.send(&self.act(&message).to_string(), dice);
            }
        }
        let seat = dice.rng.u32(SEAT + 1..=SEATS);
        let whim = self.whim(seat, dice);
        // Most whims are against the rules.
        self.game.act(seat, &whim.into()).ok();
        self.collect();
        self.game.advance();
        self.collect();
        if let Some(link) = link {
            let mut view = json!(ccl_wire::State::new(&self.game.view(SEAT), &self.setup));
            view["new_events"] = json!(self.events[link.sent as usize..]);
            let after = std::mem::replace(&mut link.sent, self.events.len() as u64);
            if self.is_published {
                return link.down.send(&json!({"type": "state", "data": view}).to_string(), dice);
            }
            let message = json!({
                "type": "state", "data": view, "after": after, "last_seq": link.sent, "more": false,
                "catch_up": !std::mem::replace(&mut link.has_opened, true), "meeting_id": self.meeting(),
            });
            link.down.send(&message.to_string(), dice);
        }
    }

    fn whim(&self, seat: Seat, dice: &mut Dice) -> Action {
        let (here, rng) = (self.game.view(seat).you.at, &mut dice.rng);
        match rng.usize(..8) {
            0 => Action::move_to(Point::new(here.x + rng.f64() * 200.0 - 100.0, here.y)),
            1 => Action::speech(format!("w{}w", self.game.tick())),
            2 => Action::Report,
            3 => Action::Vote { seat: None },
            _ => Action::Kill { seat: rng.u32(1..=SEATS) },
        }
    }

    fn act(&mut self, message: &str) -> Value {
        let action: ccl_wire::Action =
            ccl_wire::from_value(ccl_wire::parse(message).unwrap()["data"].take()).unwrap();
        let Some(id) = action.action_id.clone() else {
            return json!({"type": "action_result", "error": self.apply(action).err(), "data": {}});
        };
        let refusal = if self.accepted.contains(&id) { None } else { self.apply(action).err() };
        self.accepted.extend(refusal.is_none().then(|| id.clone()));
        json!({"type": "action_result", "action_id": id, "error": refusal, "data": {}})
    }

    fn apply(&mut self, action: ccl_wire::Action) -> Result<(), &'static str> {
        if action.meeting_id.is_some_and(|meeting| meeting != self.meeting()) {
            return Err(ccl_wire::WRONG_MEETING);
        }
        let request = action.into_request(&self.setup)?;
        let meeting = self.meeting();
        self.game.act(SEAT, &request).map_err(|refusal| refusal.id())?;
        self.collect();
        if let Action::Speech { text, .. } = request.action {
            self.said.push((meeting, text));
        }
        Ok(())
    }

    fn collect(&mut self) {
        self.events.extend(self.game.take_events(SEAT));
        let was_in_meeting = std::mem::replace(&mut self.in_meeting, self.game.phase() == Phase::Meeting);
        self.meetings += u32::from(self.in_meeting && !was_in_meeting);
    }
}
