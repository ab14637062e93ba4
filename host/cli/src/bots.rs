//! The bots of a live arena: starter modules, in the same Runtime and sandbox as a player's.

use ccl_game::{Event, Request, Seat, Setup, State};
use ccl_lab::{Kit, Player};
use ccl_runtime::{Options, Policy};
use ccl_server::{Bot, BotKind, Bots};

use crate::context::Context;
use crate::error::Result;
use crate::lineup::{AUTOPLAY, Lineup, runtime_options};

pub struct StarterBots(Option<Kits>);

struct Kits {
    player: Kit,
    dummy: Kit,
    options: Options,
}

struct Seated(Option<Player>);

impl StarterBots {
    pub fn load(context: &Context) -> Result<Self> {
        let lineup = Lineup::of_starters(context);
        let (player, dummy) = (lineup.kit_of([AUTOPLAY])?, lineup.kit_of([Policy::DEFAULT_FALLBACK])?);
        Ok(Self(Some(Kits { player, dummy, options: runtime_options(context.sandbox()?.limits(), 0) })))
    }

    /// For a paused arena, where no bot is ever asked to play, so none need be compiled.
    pub fn unused() -> Self {
        Self(None)
    }
}

impl Bots for StarterBots {
    fn seat(&self, kind: BotKind, setup: &Setup, _: Seat, seed: u64) -> Box<dyn Bot> {
        Box::new(Seated(self.0.as_ref().map(|kits| {
            let kit = if kind == BotKind::Dummy { &kits.dummy } else { &kits.player };
            Player::new(kit, setup.clone(), Options { seed, ..kits.options })
        })))
    }
}

impl Bot for Seated {
    fn play(
        &mut self,
        state: State,
        events: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> std::result::Result<(), &'static str>,
    ) {
        if let Some(player) = &mut self.0 {
            player.inputs(state, events).for_each(|input| drop(player.play(input, &mut *act)));
        }
    }
}
