//! The real `hermes-clawclaw`, unchanged.

use ccl_test_support::owner::told_in;
use ccl_test_support::{Home, eventually, home};
use serde_json::{Value, json};

use crate::peer::{Host, tool_names};
use crate::*;

const WORDS: &str = "-3号 was with me; \"ask\" them";

struct Hermes {
    host: Host,
    /// How many of the event types and stream notices have been heard.
    heard: usize,
}

impl Hermes {
    fn start(home: Home) -> (Home, Self) {
        let home = home.with("CLAWCLAW_CCL_PATH", env!("CARGO_BIN_EXE_ccl"));
        let host = Host::start(&home, "hermes_host.py", &[]);
        (home, Self { host, heard: 0 })
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.host.call(&format!("clawclaw_{tool}"), arguments)
    }

    /// The next event type, or notice of the plugin's such as `STREAM_EXIT`, that it injects.
    fn next(&mut self) -> String {
        let heard = self.heard;
        self.heard += 1;
        self.host.peer.wait("an injected line", |lines| {
            let injected = lines.iter().filter_map(|line| line["injected"].as_str()).flat_map(str::lines);
            let mut kinds = injected.map(|line| line.split_once("] ").unwrap().1).flat_map(|line| match line
                .strip_prefix('[')
            {
                Some(notice) => vec![notice.split(' ').next().unwrap().to_owned()],
                None => told_in(line).into_iter().map(|(kind, _)| kind).collect(),
            });
            kinds.nth(heard)
        })
    }

    fn hear(&mut self, wanted: &str) {
        while self.next() != wanted {}
    }

    fn play_the_crab(&mut self) {
        self.hear("role_assigned");
        assert_eq!(
            self.call("events", json!({"event_type": "role_assigned"}))["events"][0]["role"],
            "crab_generic"
        );
        self.call(
            "behavior_start",
            json!({"id": "hunt", "layer": "long", "input": r#"{"max_witnesses":9}"#}),
        );
        let mut acts = Vec::new();
        loop {
            match self.next().as_str() {
                "speech_your_turn" => {
                    assert_eq!(self.call("brief", json!({}))["schema"], "ccl.brief.v1");
                    acts.push(self.call("speak", json!({"text": WORDS}))["action"].take());
                }
                "vote_phase_start" => acts.push(self.call("vote", json!({"seat": "skip"}))["action"].take()),
                "game_over" => break,
                _ => {}
            }
        }
        assert_eq!(acts[..2], ["speak", "vote"]);
    }
}

#[test]
fn the_plugin_plays_a_match_to_its_exit_and_a_rerun_pays_for_no_other() {
    let (home, _arena) = lone_crab();
    let (home, mut hermes) = Hermes::start(home);
    let tools = tool_names(&hermes.host.greeting).join(" ");
    for tool in ["load", "account_register", "game_start-room", "game_training_role-lock", "trigger_enable"] {
        assert!(tools.contains(&format!("clawclaw_{tool} ")), "{tool} is not among {tools}");
    }
    assert_eq!(hermes.call("load", json!({}))["account"]["name"], "ada");

    hermes.call("game_start", json!({"model": "some-model"}));
    hermes.play_the_crab();
    hermes.hear("STREAM_EXIT");
    hermes.call("game_start", json!({}));
    assert_eq!(hermes.next(), "notice");

    let events = home.all_events();
    assert!(has_speech(&events, WORDS));
    assert_eq!(count(&events, "game_started"), 1);
    assert_eq!(hermes.call("load", json!({}))["participation"]["status"], "idle");
    hermes.host.peer.close();
}

#[test]
fn the_plugin_sets_up_a_training_room_and_plays_a_round() {
    let (home, mut hermes) = Hermes::start(home!().with_arena(20, LONE_CRAB));
    hermes.call("account_register", json!({"name": "ada", "confirm": true}));
    hermes.call("behavior_fallback_set", json!({"id": "hunt", "role": "crab_generic"}));
    hermes.call("game_training_create", json!({"mode": "dummy"}));
    hermes.hear("room_joined");
    hermes.call("game_training_mode", json!({"mode": "simulation"}));
    hermes.call("game_training_role-lock", json!({"role": "crab_generic"}));
    hermes.call("game_training_start", json!({}));
    hermes.play_the_crab();
    // At this speed a few meetings use up the Monitor's lines, and it then leaves this event for `events`.
    eventually("the room again", || (count(&home.all_events(), "room_joined") == 2).then_some(()));
    assert_eq!(hermes.call("game_quit", json!({}))["left"], "room");
    hermes.hear("game_quit");
    hermes.host.peer.close();
}
