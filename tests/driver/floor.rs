//! Who speaks and votes when both the agent and a Behavior could.

use ccl_test_support::eventually;

use crate::server::{Server, says};
use crate::{SPEECH, Table};

fn table() -> (Table, Server) {
    let server =
        Server::start(|asked| says(if asked.last_words().ends_with("hears it.") { SPEECH } else { "2" }));
    (Table::new(&format!("[agents.bot]\nendpoint = '{}'\ntools = false", server.url)), server)
}

#[test]
fn the_agent_has_the_floor_over_a_fallback_that_may_speak() {
    let (table, _server) = table();
    table.home.json(&["behavior", "fallback", "set", "autoplay"]);
    let mut owner = table.start("bot");
    let started = table.home.stored("behavior_started");
    assert!(started["layer"] == "fallback" && started["behavior"] == "ccl/autoplay", "{started}");
    // The fallback may have reported the body already, and the vote may have ended the game.
    table.home.run(&["behavior", "start", "report-body", "--layer", "short"]);
    owner.hear("meeting_ended");
    table.assert_spoke_and_voted();
}

#[test]
fn a_behavior_in_the_meeting_layer_has_the_floor_and_the_agent_is_not_asked() {
    let (table, server) = table();
    let _owner = table.start("bot");
    table.home.json(&["behavior", "start", "autoplay", "--layer", "meeting"]);
    table.call_meeting();
    eventually("its vote", || {
        table.home.all_events().into_iter().find(|it| it["type"] == "vote_cast" && it["voter_seat"] == 1)
    });
    assert!(server.asked().is_empty());
}
