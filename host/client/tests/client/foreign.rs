//! A server that follows the published guide and no more, with its games on another port.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use ccl_client::{ActionResult, Connection, Ending, Frame, Lobby, Order, Position, Timing, Update};
use ccl_game::map::TaskKind;
use ccl_game::{Action, Point};
use serde_json::{Value, json};
use tokio::sync::mpsc;

const TIMING: Timing = Timing {
    silence: Duration::from_secs(5),
    first_backoff: Duration::from_millis(1),
    max_backoff: Duration::from_millis(8),
    order_lifetime: Duration::from_secs(60),
};

struct Foreign {
    lobby: Lobby,
    sockets: mpsc::UnboundedReceiver<WebSocket>,
    is_removed: Arc<AtomicBool>,
}

impl Foreign {
    async fn new() -> Self {
        let (opened, sockets) = mpsc::unbounded_channel();
        let is_removed = Arc::new(AtomicBool::new(false));
        let (gone, unlisted) = (is_removed.clone(), is_removed.clone());
        let map = json!({ "success": true, "data": {
            "rooms": [{ "id": "galley", "colour": "red", "task_locations": { "cook": [10, 10], "spill": [90, 90] },
                "polygon": [{ "x": 0, "y": 0 }, [100, 0], [100, 100], [0, 100]] }, { "id": "void", "polygon": null }],
            "all_task_locations": [{ "x": 90, "y": 90, "faction": "CRAB" }],
        }});
        let map = move || async move {
            if gone.load(SeqCst) { Err(StatusCode::BAD_GATEWAY) } else { Ok(Json(map)) }
        };
        let stream = move |upgrade: WebSocketUpgrade| async move {
            upgrade.on_upgrade(move |socket| async move { opened.send(socket).unwrap() })
        };
        let game =
            Router::new().route("/api/v1/game/map", get(map)).route("/api/v1/game/stream", get(stream));
        let server = json!({ "address": "127.0.0.1", "port": crate::serve(game).await });
        let status = move || async move {
            let status = if unlisted.load(SeqCst) { "idle" } else { "allocated" };
            Json(json!({ "success": true, "data": { "status": status, "game_server": server } }))
        };
        let port = crate::serve(Router::new().route("/arena/api/v1/queue/status", get(status))).await;
        Self { lobby: crate::lobby(port, "/arena/"), sockets, is_removed }
    }

    async fn connect(&mut self, position: Option<Position>, first: Value) -> (Connection, WebSocket) {
        let connection = self.lobby.connect(position, TIMING);
        let mut socket = self.sockets.recv().await.unwrap();
        send_text(&mut socket, first).await;
        (connection, socket)
    }
}

fn state(tick: u32, new_events: Value) -> Value {
    json!({ "type": "state", "data": {
        "tick": tick, "phase": "wandering", "weather": "wet", "meeting": null, "new_events": new_events,
        "you": { "name": "me", "seat": 2, "role": "shrimp_pistol", "x": 5, "y": 5, "room": null },
        "all_players": [{ "name": "me", "seat": 2 }, { "name": "ann", "seat": 1 }, { "name": "bo", "seat": 3 }],
        "players": [{ "name": "me" }, { "name": "ann", "x": 7, "y": 8 }, { "name": "ghost" }],
        "corpses": [{ "name": "bo", "x": 1, "y": 1 }],
        "your_tasks": [{ "name": "leak", "x": 50, "y": 60 }],
        "emergency": { "task_name": "leak", "remaining_secs": 9 },
    }})
}

async fn send_text(socket: &mut WebSocket, message: impl ToString) {
    socket.send(message.to_string().into()).await.unwrap();
}

async fn next(connection: &mut Connection) -> Update {
    tokio::time::timeout(Duration::from_secs(60), connection.updates.recv()).await.unwrap().unwrap()
}

async fn frame(connection: &mut Connection) -> Box<Frame> {
    loop {
        if let Update::Frame(frame) = next(connection).await {
            return frame;
        }
    }
}

async fn ending(connection: &mut Connection) -> Ending {
    loop {
        if let Update::Ended(ending) = next(connection).await {
            return ending;
        }
    }
}

#[tokio::test]
async fn other_names_and_missing_fields_are_read_and_names_get_their_seats() {
    let events = json!([
        { "type": "crab_teammates", "tick": 1, "teammates": ["bo"] },
        { "type": "meeting_ended", "tick": 2, "exiled": "ann", "tally": { "ann": 2, "skip": 1 } },
        { "type": "high_tide", "depth": 3 },
        { "type": "visual.forged", "tick": 2 },
        "not an event",
    ]);
    let (mut connection, _socket) = Foreign::new().await.connect(None, state(4, events)).await;

    let Update::Joined { setup, .. } = next(&mut connection).await else { panic!("not joined") };
    assert_eq!(setup.names, ["ann", "me", "bo"]);
    assert_eq!(
        setup.map.tasks().iter().map(|task| task.kind).collect::<Vec<_>>(),
        [TaskKind::Task, TaskKind::Sabotage]
    );
    let Frame { state, events, catch_up, .. } = *frame(&mut connection).await;
    assert_eq!((state.you.alive, state.you.room.as_str(), state.you.kills_left), (true, "galley", Some(1)));
    assert_eq!((state.players.len(), state.players[0].seat, state.bodies[0].seat), (1, 1, 3));
    assert_eq!((state.emergency.unwrap().at, catch_up), (Point::new(50.0, 60.0), false));
    let expected = json!([
        { "type": "crab_teammates", "tick": 1, "teammates": ["bo"], "teammates_seats": [3] },
        { "type": "meeting_ended", "tick": 2, "exiled": "ann", "tally": { "ann": 2, "skip": 1 },
          "exiled_seat": 1, "tally_seats": { "1": 2, "skip": 1 } },
        { "type": "high_tide", "tick": 4, "depth": 3 },
    ]);
    assert_eq!(json!(events), expected);
}

#[tokio::test]
async fn repeats_are_dropped_across_a_restart_and_twins_are_kept() {
    let mut server = Foreign::new().await;
    let (noise, old) = (json!({ "type": "noise", "tick": 200 }), json!({ "type": "noise", "tick": 1 }));
    let history: Value = (1..200).map(|tick| json!({ "type": "noise", "tick": tick })).collect();
    let (mut connection, mut socket) = server.connect(None, state(199, history)).await;
    assert_eq!(frame(&mut connection).await.events.len(), 199);
    send_text(&mut socket, json!({ "type": "event_batch", "data": [noise, noise] })).await;
    let twins = frame(&mut connection).await;
    assert_eq!(twins.events.len(), 2);
    assert!(json!(twins.position).to_string().len() < 3000);
    drop(connection);

    let fresh = json!({ "type": "noise", "tick": 200, "loud": true });
    let (mut connection, _socket) =
        server.connect(Some(twins.position), state(230, json!([old, noise, noise, fresh]))).await;
    assert!(matches!(next(&mut connection).await, Update::Joined { .. }));
    assert!(matches!(next(&mut connection).await, Update::Gap { from_tick: 199, to_tick: 230 }));
    let resumed = frame(&mut connection).await;
    assert_eq!((json!(resumed.events), resumed.catch_up), (json!([fresh]), true));
}

#[tokio::test]
async fn a_single_event_with_half_an_emoji_arrives() {
    let (mut connection, mut socket) = Foreign::new().await.connect(None, state(1, Value::Null)).await;
    frame(&mut connection).await;
    send_text(&mut socket, "not json").await;
    send_text(
        &mut socket,
        r#"{"type":"wandering_speech","tick":2,"speaker":"ann","text":"\ud83e\udd9e\ud83e"}"#,
    )
    .await;
    let event = frame(&mut connection).await.events.remove(0);
    assert_eq!((event.text("text"), event.seat("speaker_seat")), (Some("🦞\u{fffd}"), Some(1)));
}

#[tokio::test]
async fn actions_from_another_thread_go_by_name_and_are_answered_in_order() {
    let (mut connection, mut socket) = Foreign::new().await.connect(None, state(1, Value::Null)).await;
    let (actions, orders) =
        (connection.actions.clone(), [Action::Kill { seat: 1 }, Action::Vote { seat: None }].map(Order::new));
    let ids = orders.clone().map(|order| order.id);
    std::thread::spawn(move || orders.map(|order| actions.send(order).unwrap())).join().unwrap();
    for action in
        [json!({ "action": "kill", "target": "ann" }), json!({ "action": "vote", "target": "skip" })]
    {
        let sent: Value = serde_json::from_slice(&socket.recv().await.unwrap().unwrap().into_data()).unwrap();
        assert_eq!(sent, json!({ "type": "action", "data": action }));
    }
    send_text(&mut socket, json!({ "type": "action_result", "data": { "error": "on_cooldown" } })).await;
    send_text(&mut socket, json!({ "type": "action_result" })).await;

    frame(&mut connection).await;
    for expected in ids
        .into_iter()
        .zip([ActionResult::Refused("on_cooldown".into()), ActionResult::Accepted(Default::default())])
    {
        let Update::Outcome { id, outcome } = next(&mut connection).await else { panic!("no outcome") };
        assert_eq!((id, outcome), expected);
    }
}

#[tokio::test]
async fn a_game_whose_server_was_taken_away_ends() {
    let mut server = Foreign::new().await;
    let (mut connection, socket) = server.connect(None, state(1, Value::Null)).await;
    frame(&mut connection).await;
    server.is_removed.store(true, SeqCst);
    drop(socket);
    assert_eq!(ending(&mut connection).await, Ending::NoGame);
    assert_eq!(
        connection.actions.send(Order::new(Action::Report)).unwrap_err().code().to_string(),
        "NOT_IN_GAME"
    );
}

#[tokio::test]
async fn a_state_that_says_the_game_is_over_ends_it_without_an_event() {
    let mut last = state(1, Value::Null);
    last["data"]["phase"] = "game_over".into();
    let (mut connection, _socket) = Foreign::new().await.connect(None, last).await;
    assert_eq!(ending(&mut connection).await, Ending::GameOver);
}

#[tokio::test]
async fn an_order_that_never_left_is_refused_in_time() {
    let server = Foreign::new().await;
    let mut connection =
        server.lobby.connect(None, Timing { order_lifetime: Duration::from_millis(20), ..TIMING });
    connection.actions.send(Order::new(Action::Report)).unwrap();
    let update = next(&mut connection).await;
    assert!(
        matches!(update, Update::Outcome { outcome: ActionResult::Refused(reason), .. } if reason == "not_connected")
    );
}
