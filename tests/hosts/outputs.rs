//! All of an Owner's outputs at once, the desktop's protocol, and OpenClaw's webhook.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use ccl_test_support::eventually;
use ccl_test_support::owner::parse;
use serde_json::json;

use crate::channel::{self, notified};
use crate::listeners::{App, Web};
use crate::peer::{CHANNEL, Peer};
use crate::*;

const TOKEN: &str = "t0ken-of-the-host";

fn with_app(home: &Home) -> Arc<App> {
    home.json(&["config", "set", "desktop.socket", "../app.sock"]);
    home.json(&["config", "set", "desktop.token", TOKEN]);
    App::listen(&home.path().join("app.sock"))
}

fn with_webhook(home: &Home, status: &'static str) -> Web {
    let gateway = Web::answering(status, TOKEN);
    home.json(&["config", "set", "openclaw.wake_url", &format!("{}/hooks/wake", gateway.url)]);
    home.json(&["config", "set", "openclaw.token", TOKEN]);
    gateway
}

#[test]
fn every_output_gets_all_in_order_and_quoted_whichever_other_stalls() {
    let home = channel::enabled(home!());
    let arena = home.serve(QUIET, &[]);
    let (home, friend) = (home.playing_at(&arena.url, "ada"), home!().playing_at(&arena.url, "bo"));
    let (app, gateway) = (with_app(&home), with_webhook(&home, "200 OK"));
    let (mut channel, mut mcp) =
        (Peer::server(&home, CHANNEL, &[]), Peer::server(&home, &home.ccl, &["mcp"]));
    // Both stand where they start, in earshot.
    home.json(&["behavior", "fallback", "none"]);
    friend.json(&["behavior", "fallback", "none"]);
    mcp.call("clawclaw_wait", json!({}));
    let mut owner = home.spawn(&["start", "room"]);
    let mut friends_owner = friend.spawn(&["join", "room", text(&home.stored("room_joined")["code"])]);
    friends_owner.hear("room_joined");
    home.json(&["game", "start-room"]);
    friends_owner.hear("game_started");

    let mut read = Vec::new();
    let mut say = |words: &str, owner: &Running| {
        friend.json(&["speak", words]);
        eventually("the Monitor, or what it hands over", || {
            let is_told =
                owner.told().iter().any(|(_, message)| message.contains(words.rsplit(' ').next().unwrap()));
            read.extend_from_slice(list(&home.json(&["events", "--wait", "0.2"])["events"]));
            (is_told || has_speech(&read, words)).then_some(())
        });
    };
    app.stall(true);
    for words in ["first", "second"] {
        say(words, &owner);
        channel.wait(words, |lines| has_speech(&notified(lines), words).then_some(()));
    }
    assert!(!has_speech(&app.events(), "second"));
    app.stall(false);
    channel.signal("STOP");
    let forgery = format!("{FORGERY} third");
    for words in [forgery.as_str(), "fourth"] {
        say(words, &owner);
        eventually(words, || has_speech(&app.events(), words).then_some(()));
    }
    channel.signal("CONT");
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));

    let all = home.all_events();
    assert_eq!(seqs(&channel::hear(&mut channel, "game_quit", 1)), seqs(&all));
    assert_eq!(seqs(&app.events()), seqs(&all));
    assert!(!read.is_empty() && seqs(&read).is_sorted_by(|a, b| a < b));
    let waited = mcp.ask("tools/call", json!({"name": "clawclaw_wait"}));
    let waited = text(&waited["result"]["content"][0]["text"]);
    assert!(
        has_speech(list(&parse(waited)["events"]), &forgery)
            && has_speech(&notified(&channel.lines()), &forgery)
    );
    for line in [owner.lines(), app.lines(), vec![waited.to_owned()]].concat() {
        assert!(!line.contains(['<', '>', '\u{2028}']) && parse(&line).is_object(), "{line}");
    }
    assert!(owner.told().iter().all(|(kind, _)| kind != "game_over"));
    let wakes = gateway.requests();
    assert!(wakes.len() > 1 && wakes.iter().all(|wake| wake.body == wakes[0].body), "{wakes:?}");
}

#[test]
fn a_monitor_that_nobody_reads_holds_up_neither_channel_nor_desktop() {
    let home = channel::enabled(quiet_home());
    let (app, mut channel) = (with_app(&home), Peer::server(&home, CHANNEL, &[]));
    let (mut full, _unread) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(&[b'\n'; 512]).is_ok() {}
    full.set_nonblocking(false).unwrap();
    let _owner = home.spawn_unread(&["start", "training", "dummy"], OwnedFd::from(full).into());
    channel::hear(&mut channel, "role_assigned", 1);
    home.json(&["speak", "hello"]);
    channel::hear(&mut channel, "wandering_speech", 1);
    eventually("the speech", || has_speech(&app.events(), "hello").then_some(()));
}

#[test]
fn the_desktop_is_greeted_and_gets_an_unanswered_batch_again_from_the_next_owner() {
    let home = quiet_home();
    let app = with_app(&home);
    let mut owner = home.spawn(&["start", "room"]);
    eventually("the room", || (count(&app.events(), "room_joined") == 1).then_some(()));
    app.stall(true);
    home.json(&["game", "start-room"]);
    eventually("a batch", || (app.lines().len() >= 3).then_some(()));
    let first_pid = owner.pid();
    owner.kill();
    app.stall(false);
    let _owner = home.spawn(&["join"]);
    eventually("the next Owner", || (count(&app.events(), "owner_rejoined") == 1).then_some(()));

    let lines = Vec::from_iter(app.lines().iter().map(|line| parse(line)));
    let [hello, first, unanswered, next_hello, again, ..] = &lines[..] else { panic!("{lines:?}") };
    let (schema, id) = ("ccl.desktop-events.v1", text(&hello["connection_id"]));
    assert_eq!(
        *hello,
        json!({"schema": schema, "type": "hello", "connection_id": id, "token": TOKEN, "pid": first_pid})
    );
    assert_eq!([&first["schema"], &first["type"], &first["connection_id"]], [schema, "mailbox_batch", id]);
    assert_eq!([&first["seq"], &unanswered["seq"], &again["seq"]], [1, 2, 1]);
    assert!(
        again["payload"]["schema"] == "clawclaw.channel-events.v1" && again["payload"]["state"].is_object()
    );
    assert!(next_hello["connection_id"] != id && again["delivery_id"] == unanswered["delivery_id"]);
    assert_eq!(seqs(list(&again["payload"]["events"])), seqs(list(&unanswered["payload"]["events"])));
}

#[test]
fn a_gateway_that_refuses_the_wake_costs_nothing_and_its_token_is_shown_nowhere() {
    let home = quiet_home();
    let gateway = with_webhook(&home, "401 Unauthorized");
    home.json(&["config", "set", "openclaw.agent_id", "player"]);
    let home = home.with("CLAWCLAW_LOG", "debug").with("CLAWCLAW_DESKTOP_TOKEN", TOKEN);
    let home = home.with("CLAWCLAW_DESKTOP_SOCKET", "no-app.sock");
    let mut owner = train(&home);
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));

    let wake = &gateway.requests()[0];
    assert!(
        wake.head.starts_with("post /hooks/wake ")
            && wake.head.contains(&format!("authorization: bearer {TOKEN}"))
    );
    assert!(text(&wake.body["text"]).contains("clawclaw_wait"));
    assert_eq!([&wake.body["mode"], &wake.body["agentId"]], ["now", "player"]);
    let told = owner_log(&home) + &owner.lines().concat();
    assert!(told.contains("401") && told.contains("desktop") && !told.contains(TOKEN), "{told}");
}
