//! The public library against a real arena.

#[path = "../examples/bot.rs"]
#[allow(dead_code, reason = "its `main` is the example's own")]
mod bot;

use std::sync::Arc;

use ccl::{Action, GameClient, Outcome, Training, Update};
use ccl_arena::{Deal, Rules};
use ccl_game::{Event, Request, Role, Seat, Setup, State};
use ccl_server::{Bot, BotKind, Bots, Options, Server};

/// Stands still, and uses up its turns and votes.
struct Bystander;

impl Bots for Bystander {
    fn seat(&self, _: BotKind, _: &Setup, _: Seat, _: u64) -> Box<dyn Bot> {
        Box::new(Self)
    }
}

impl Bot for Bystander {
    fn play(
        &mut self,
        state: State,
        _: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    ) {
        let pass =
            if state.is_voting() { ccl_game::Action::Vote { seat: None } } else { ccl_game::Action::Skip };
        act(&pass.into()).ok();
    }
}

#[tokio::test]
async fn the_example_bot_reports_speaks_votes_and_wins_by_its_tasks() {
    let folder = tempfile::tempdir().unwrap();
    // A meeting that the bot did not speak and vote in would outlast the game, and end it in a draw.
    let rules =
        Rules::parse("task_goal = 2\ngame_secs = 600\nspeech_turn_secs = 900\nvote_secs = 900").unwrap();
    let body = rules.map().room(&rules.settings().start_room).unwrap().centre;
    let deal =
        Deal { roles: [(1, Role::ShrimpGeneric)].into(), bodies: [(2, body)].into(), ..Deal::default() };
    let embedded = Options::embedded(folder.path().join("arena.db"));
    let options =
        Options { speed: 50.0, rules: Arc::new(rules), deal: Some(deal), seed: Some(1), ..embedded };
    let server = Server::start(options, Arc::new(Bystander)).await.unwrap();

    let client = GameClient::register(&server.url(), "Pinchy", None).await.unwrap();
    let settlement = bot::play(&client).await.unwrap();

    assert_eq!((settlement.you_won, settlement.winning_faction.as_str()), (true, "lobster"));
    assert_eq!((settlement.beans_change, settlement.elo_change), (50, 10));
}

#[tokio::test]
async fn a_trainee_learns_its_locked_role_hears_of_a_refusal_and_quits() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        Server::start(Options::embedded(folder.path().join("arena.db")), Arc::new(Bystander)).await.unwrap();
    let key = GameClient::register(&server.url(), "Pinchy", None).await.unwrap().api_key().to_owned();
    let client = GameClient::new(&server.url(), &key).unwrap();
    assert!(!format!("{client:?}").contains(&key));
    assert_eq!(client.play().await.unwrap_err().code(), "NOT_IN_GAME");

    client.create_room(Some(Training::Dummy)).await.unwrap();
    client.lock_role(Some("crab_generic")).await.unwrap();
    client.start_round().await.unwrap();
    let mut game = client.play().await.unwrap();
    let Some(Update::Frame { state, events, .. }) = game.next().await.unwrap() else { panic!("no frame") };
    assert_eq!((state.you.role.as_str(), game.name(state.you.seat)), ("crab_generic", Some("Pinchy")));
    assert_eq!(game.map().room_at(state.you.at), Some(state.you.room.as_str()));
    assert_eq!(events[1].seats("teammates_seats").len(), 1);

    let sent = game.send(Action::trigger_alarm()).unwrap();
    let mut outcomes = Vec::new();
    while let Some(update) = game.next().await.unwrap() {
        if let Update::Outcome { id, outcome, .. } = update {
            outcomes.push((id, outcome));
            client.quit().await.unwrap();
        }
    }
    assert_eq!(outcomes, [(sent, Outcome::Refused("no_sabotage_completed".into()))]);
    assert_eq!(client.play().await.unwrap_err().code(), "NOT_IN_GAME");
}
