//! The bots of a live arena: starter modules, in the same Runtime and sandbox as a player's.

use ccl_error::Result;
use ccl_game::{Event, Request, Seat, Setup, State};
use ccl_lab::{Player, SeatModules};
use ccl_runtime::{Options, Policy};
use ccl_server::{Bot, BotKind, Bots};

use super::Inputs;
use super::lineup::{AUTOPLAY, Lineup, runtime_options};
use crate::workspace::Context;

pub struct StarterBots {
    player: SeatModules,
    easy: SeatModules,
    dummy: SeatModules,
    options: Options,
}

struct SeatedBot(Player);

impl StarterBots {
    pub fn load(context: &Context) -> Result<Self> {
        let lineup = Lineup::of_starters(context);
        let easy = Inputs { pairs: vec!["level=easy".into()], ..Inputs::default() };
        Ok(Self {
            player: lineup.seat_of([AUTOPLAY])?,
            easy: lineup.seat_with_inputs(AUTOPLAY, &easy, "--set")?,
            dummy: lineup.seat_of([Policy::DEFAULT_FALLBACK])?,
            options: runtime_options(context.sandbox()?.limits(), 0),
        })
    }
}

impl Bots for StarterBots {
    fn seat(&self, kind: BotKind, setup: &Setup, _: Seat, seed: u64) -> Box<dyn Bot> {
        let modules = match kind {
            BotKind::Player => &self.player,
            BotKind::Easy => &self.easy,
            BotKind::Dummy => &self.dummy,
        };
        Box::new(SeatedBot(Player::new(modules, setup.clone(), Options { seed, ..self.options })))
    }
}

impl Bot for SeatedBot {
    fn play(
        &mut self,
        state: State,
        events: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    ) {
        for input in self.0.inputs(state, events) {
            self.0.play(input, &mut *act);
        }
    }
}
