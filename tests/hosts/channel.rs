//! `clawclaw-channel`.

use ccl_test_support::eventually;
use ccl_test_support::owner::parse;
use serde_json::{Value, json};

use crate::peer::{CHANNEL, Client, Host, Peer};
use crate::*;

pub fn enabled(home: Home) -> Home {
    home.with("CLAWCLAW_ENABLE_CLAUDE_CHANNELS", "1")
}

/// Checks each notification's form.
pub fn notified(lines: &[Value]) -> Vec<Value> {
    let notifications = lines.iter().filter(|line| line["method"] == "notifications/claude/channel");
    let events_of = |line: &Value| {
        let (raw, meta) = (text(&line["params"]["content"]), &line["params"]["meta"]);
        assert!(!raw.contains(['<', '>', '\n', '\u{2028}']), "{raw}");
        let (schema, events) = ("clawclaw.channel-events.v2", list(&parse(raw)["events"]).to_vec());
        assert_eq!(parse(raw), json!({"schema": schema, "events": events}));
        let (count, pid) = (events.len().to_string(), text(&meta["owner_pid"]));
        assert_eq!(
            *meta,
            json!({"kind": "game_events", "schema": schema, "event_count": count, "owner_pid": pid})
        );
        events
    };
    notifications.flat_map(events_of).collect()
}

pub fn hear(channel: &mut Peer, kind: &str, times: usize) -> Vec<Value> {
    channel.wait(kind, |lines| Some(notified(lines)).filter(|events| count(events, kind) >= times))
}

fn status(channel: &mut Peer) -> Value {
    channel.call("channel_status", json!({}))
}

fn serve_two_games(client: Client) {
    let home = enabled(quiet_home());
    let mut host = Host::mcp(&home, client, &[CHANNEL]);
    assert_eq!(host.greeting["capabilities"], json!({"experimental": {"claude/channel": {}}, "tools": {}}));
    assert!((1..2000).contains(&text(&host.greeting["instructions"]).len()));
    let is_connected =
        |host: &mut Host| host.call("channel_status", json!({}))["ipc"]["owner_connected"] == true;
    for game in 1..=2 {
        eventually("no Owner", || (!is_connected(&mut host)).then_some(()));
        let mut owner = train(&home);
        hear(&mut host.peer, "game_started", game);
        assert!(is_connected(&mut host));
        let last = host.peer.lines().into_iter().rfind(|line| line["params"].is_object()).unwrap();
        assert_eq!(last["params"]["meta"]["owner_pid"], owner.pid().to_string());
        home.json(&["game", "quit"]);
        assert_eq!(owner.exit(), Some(0));
    }
    assert_eq!(seqs(&hear(&mut host.peer, "game_quit", 2)), seqs(&home.all_events()));
    host.peer.close();
}

#[test]
fn the_node_client_hears_two_games_in_a_row() {
    serve_two_games(Client::Node);
}

#[test]
fn the_python_client_hears_two_games_in_a_row() {
    serve_two_games(Client::Python);
}

#[test]
fn a_batch_whose_receipt_was_lost_is_not_notified_again() {
    let home = enabled(quiet_home());
    let (mut channel, mut owner) = (Peer::server(&home, CHANNEL, &[]), train(&home));
    hear(&mut channel, "game_started", 1);

    // The Owner sends a batch to a stopped Channel, and is dead before the receipt. A kill that came
    // before the sending shows nothing, and is tried again.
    for round in 1.. {
        assert!(round <= 5, "no batch was ever sent twice");
        let words = format!("round {round}");
        channel.signal("STOP");
        home.json(&["speak", &words]);
        std::thread::sleep(std::time::Duration::from_secs(round));
        owner.kill();
        channel.signal("CONT");
        owner = home.spawn(&["join"]);
        hear(&mut channel, "owner_rejoined", round as usize);
        if status(&mut channel)["duplicates"] != 0 {
            break;
        }
    }
    home.json(&["game", "quit"]);
    assert_eq!(seqs(&hear(&mut channel, "game_quit", 1)), seqs(&home.all_events()));
}

#[test]
fn an_owner_outlives_its_channel_and_the_next_sessions_takes_over() {
    // Too long a path for a socket beside the lock.
    let home = home!();
    let workspace = home.path().join("long-".repeat(24)).display().to_string();
    let home = enabled(home).with("CLAWCLAW_WORKSPACE_DIR", &workspace);
    home.spawn(&["start", "room"]).hear("room_joined");
    let (mut first, _owner) = (Peer::server(&home, CHANNEL, &[]), home.spawn(&["join"]));
    hear(&mut first, "room_joined", 2);
    let mut second = Peer::server(&home, CHANNEL, &[]);
    eventually("a refusal", || {
        (status(&mut second)["ipc"]["error"]["code"] == "CHANNEL_IN_USE").then_some(())
    });

    first.close();
    eventually("the Owner", || (status(&mut second)["ipc"]["owner_connected"] == true).then_some(()));
    home.json(&["game", "quit"]);
    assert_eq!(count(&hear(&mut second, "game_quit", 1), "room_joined"), 0);
}

#[test]
fn without_the_variable_an_owner_tells_the_channel_nothing() {
    let home = quiet_home();
    let (mut channel, _owner) = (Peer::server(&home, CHANNEL, &[]), train(&home));
    home.json(&["game", "quit"]);
    let status = status(&mut channel);
    assert_eq!((&status["ipc"]["listening"], &status["notifications"]), (&json!(true), &json!(0)));
}
