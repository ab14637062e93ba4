//! Fuel is the same on every machine, so a slower JavaScript SDK shows here without a timer.

use std::fs;

use crate::support::{author, new_project};

/// Any edit of the SDK moves things in the engine's tables, and so changes the fuel a little.
const MAX_DRIFT: f64 = 0.03;

/// Each way of handling a frame, with its fuel for a call, on average.
const PINNED: [(&str, u64); 5] =
    [("nothing", 22_900), ("state", 51_100), ("events", 29_900), ("awaits", 139_800), ("moves", 69_900)];

const SOURCE: &str = "import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';
const ways = {
  nothing: () => ({}),
  state: ({ state }) => void (state.you, state.visible_players, state.your_tasks) ?? {},
  events: (input) => void (input.events, input.eventsOfType('kill')) ?? {},
  moves: () => ({ actions: [{ type: 'move', x: 300, y: 300 }] }),
};
export default class extends ClawclawBehavior {
  decide = ways[this.inputs.way];
  async run(bot) { for (;;) await bot.nextFrame(); }
}";

const MANIFEST: &str = "id = 'local/reader'\nversion = '1.0.0'\nkind = 'behavior'\napi = 3
description = 'Reads frames.'\nactions = ['move']\n[inputs]\nproperties.way.type = 'string'";

/// Everyone stands in the mess hall, so the frames do not depend on how the bots play.
const SCENARIO: &str = "secs = 30\nseats.1.role = 'shrimp_generic'\nnever = [{ event = 'kill' }]";

#[test]
fn a_javascript_call_takes_the_fuel_that_it_did() {
    let home = author();
    fs::write(new_project(&home, "reader", "behavior", "js"), SOURCE).unwrap();
    fs::remove_dir_all(home.path().join("reader/scenarios")).unwrap();
    home.write("reader/ccl-module.toml", MANIFEST);
    home.write("reader/scenarios/still.toml", SCENARIO);
    let mut drifted = Vec::new();
    for (way, pinned) in PINNED {
        let input = format!("way={way}");
        let tested = home.json(&["module", "test", "reader", "--games", "0", "--set", &input, "--json"]);
        let fuel = tested["fuel"].as_u64().unwrap() / tested["calls"].as_u64().unwrap();
        if (fuel as f64 / pinned as f64 - 1.0).abs() > MAX_DRIFT {
            drifted.push((way, fuel));
        }
    }
    assert!(drifted.is_empty(), "if this is meant, pin them anew: {drifted:?}");
}
