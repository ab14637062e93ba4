//! Live play, as an agent does it: the Owner's lines and short commands, over real sockets.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod accounts;
mod earlier_games;
mod failures;
mod kills;
mod layers;
mod network;
mod next;
mod ownership;
mod playing;
#[cfg(unix)]
mod proxies;
mod readers;
mod reference;
mod relay;
mod review;
mod settings;
mod storage;

use ccl_test_support::owner::Running;
use ccl_test_support::{Home, home};
use serde_json::Value;

/// Nobody kills and the tasks never run out, so a game lasts until the test ends it.
const ENDLESS: &str = "seats = 6\nkill_cooldown_secs = 80000\ntask_goal = 100000\ngame_secs = 80000\n\
    emergency_secs = 80000\n";

/// A home whose Owner is in an endless training game.
fn in_training(home: Home, speed: u32) -> (Home, Running) {
    let home = home.with_arena(speed, ENDLESS);
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    (home, owner)
}

fn training() -> (Home, Running) {
    in_training(home!(), 5)
}

fn of_type<'events>(events: &'events [Value], kind: &str) -> Vec<&'events Value> {
    events.iter().filter(|event| event["type"] == kind).collect()
}

/// The Behavior in each layer, from the top down.
fn layers(home: &Home) -> Vec<String> {
    let status = home.json(&["behavior", "status"]);
    let layers = status["layers"].as_array().unwrap().iter();
    layers
        .map(|job| format!("{} {}", job["layer"].as_str().unwrap(), job["behavior"].as_str().unwrap()))
        .collect()
}
