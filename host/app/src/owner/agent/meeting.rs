//! The arena for `agent check`. Its game begins with a meeting, which waits for the player in seat 1.

use std::sync::Arc;

use ccl_arena::{Deal, Rules};
use ccl_error::Result;
use ccl_game::{Action, Event, Request, Role, Seat, Setup, State};
use ccl_server::{Bot, BotKind, Bots, Options, Server};

use crate::account::lobby;
use crate::workspace::accounts::Account;

/// The agent's own `timeout` ends a turn long before these do.
const RULES: &str = "speech_turn_secs = 20000\nvote_secs = 20000\ngame_secs = 80000";
const REPORTER: Seat = 2;
const VICTIM: Seat = 3;

/// A bot that says one line and skips the vote.
#[derive(Default)]
struct Bystander {
    has_voted: bool,
}

pub(super) async fn start_arena(account: &Account) -> Result<Server> {
    let rules = Rules::parse(RULES).expect("the rules are valid");
    let start_room =
        rules.map().room(&rules.settings().start_room).expect("valid rules have their start room");
    let deal = Deal {
        roles: [(1, Role::ShrimpGeneric)].into(),
        bodies: [(VICTIM, start_room.centre)].into(),
        ..Deal::default()
    };
    let embedded = Options::embedded(lobby::embedded_database(account.folder()));
    let options = Options { rules: Arc::new(rules), deal: Some(deal), ..embedded };
    Ok(Server::start(options, Arc::new(Bystander::default())).await?)
}

impl Bots for Bystander {
    fn seat(&self, _: BotKind, _: &Setup, _: Seat, _: u64) -> Box<dyn Bot> {
        Box::new(Self::default())
    }
}

impl Bot for Bystander {
    fn play(
        &mut self,
        state: State,
        _: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    ) {
        let is_reporter = state.you.seat == REPORTER;
        let action = if state.is_your_turn() {
            let found = format!("I found seat {VICTIM} dead. Where was everyone?");
            Action::speech(if is_reporter { found } else { "I was doing my tasks, and saw nothing.".into() })
        } else if state.is_voting() && !self.has_voted {
            Action::Vote { seat: None }
        } else if is_reporter && !state.bodies.is_empty() {
            Action::Report
        } else {
            return;
        };
        // A refused Action is tried again in the next tick.
        let is_accepted = act(&action.into()).is_ok();
        self.has_voted |= is_accepted && state.is_voting();
    }
}
