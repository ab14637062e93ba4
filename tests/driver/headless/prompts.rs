//! What a seat is told, and how much.

use std::collections::BTreeSet;
use std::fs::File;

use ccl_recording::{Entry, Reader};
use ccl_runtime::Input;
use ccl_test_support::owner::parse;

use super::*;
use crate::server::calls;
use crate::{json_lines, text};

/// What a seat's Runtime has been given so far.
#[derive(Default)]
struct Known {
    role: String,
    /// Each is a seat and a room.
    sightings: BTreeSet<(u64, String)>,
    events: Vec<Value>,
}

impl Known {
    fn has(&self, kind: &str, fields: &Value) -> bool {
        let fits =
            |event: &Value| fields.as_object().into_iter().flatten().all(|(key, value)| event[key] == *value);
        self.events.iter().any(|event| event["type"] == kind && fits(event))
    }

    /// Gives how many secrets it has checked.
    fn assert_covers(&self, seat: u32, prompt: &str) -> usize {
        let roles = [
            "shrimp_generic",
            "shrimp_warrior",
            "shrimp_pistol",
            "crab_generic",
            "paradise_fish",
            "neutral_octopus",
        ];
        assert!(roles.iter().all(|role| self.role.contains(role) == prompt.contains(role)), "{prompt}");
        let brief = &news(prompt)["brief"];
        assert_eq!(brief["you"]["seat"], seat);
        assert!(self.role == "crab_generic" || brief["teammate_seats"] == json!([]));
        for kill in list(&brief["kills_seen"]) {
            assert!(self.has(
                "kill",
                &json!({"killer_seat": kill["killer_seat"], "victim_seat": kill["victim_seat"]})
            ));
        }
        for (other, stays) in brief["saw"].as_object().into_iter().flatten() {
            let mut rooms = text(stays).split(", ").filter_map(|stay| stay.split(' ').next());
            assert!(
                rooms.all(|room| self.sightings.contains(&(other.parse().expect("a seat"), room.into()))),
                "{prompt}"
            );
        }
        for meeting in list(&brief["meetings"]) {
            assert!(
                meeting["speeches"].as_array().into_iter().flatten().all(|it| self.has("meeting_speech", it))
            );
        }
        list(&brief["kills_seen"]).len() + list(&brief["teammate_seats"]).len()
    }
}

#[test]
fn a_recording_holds_each_prompt_and_no_prompt_holds_what_its_seat_could_not_know() {
    let server = Server::concurrent(guess);
    let home = home_of(&server, &[("model", &format!("system_prompt = 'Never say {KEY}.'"))]);
    let result = arena(&home, "run --opponents agent:model --games 2 --record games");
    let (mut recorded, mut secrets) = (Vec::new(), 0);
    for game in list(&result["games"]) {
        let mut seats = Vec::from_iter((0..=10).map(|_| Known::default()));
        for entry in Reader::new(File::open(home.path().join(text(&game["recording"]))).unwrap()).unwrap() {
            let Entry::Epoch(seat, epoch) = entry else { continue };
            let known = &mut seats[seat as usize];
            for message in &epoch.agent_messages {
                assert!(!message.text.contains(KEY));
                if message.role == "user" {
                    secrets += known.assert_covers(seat, &message.text);
                    recorded.push(message.text.clone());
                }
            }
            if let Input::Frame(frame) = epoch.input {
                known.role = frame.state.you.role.to_string();
                known
                    .sightings
                    .extend(frame.state.players.iter().map(|it| (it.seat.into(), it.room.to_string())));
                known.events.extend(frame.events.iter().map(|event| json!(event)));
            }
        }
    }
    let asked = server.asked();
    let mut sent = Vec::from_iter(asked.iter().map(Asked::last_words));
    sent.sort_unstable();
    recorded.sort_unstable();
    assert!(
        secrets > 10 && sent == recorded,
        "{secrets} secrets, {} sent, {} recorded",
        sent.len(),
        recorded.len()
    );

    // The instructions are the same for every seat and game, and a conversation only grows at its end.
    for request in &asked {
        let messages = request.messages();
        assert_eq!(messages[0], asked[0].messages()[0]);
        assert!(
            messages.len() == 2 || asked.iter().any(|it| it.messages() == &messages[..messages.len() - 2])
        );
    }
}

#[test]
#[allow(clippy::print_stdout, reason = "the docs give these figures")]
fn the_median_game_sends_a_seat_that_only_speaks_and_votes_under_15000_tokens() {
    let server = Server::concurrent(|asked| match asked.body["tools"].is_null() {
        true => guess(asked),
        false if is_speech(asked) => calls(&[("clawclaw_speak", &json!({ "text": ALIBI }).to_string())]),
        false => calls(&[("clawclaw_vote", r#"{"seat":"skip"}"#)]),
    });
    let caller = "allow_tools = ['clawclaw_speak', 'clawclaw_vote']";
    let home = home_of(&server, &[("short", ""), ("full", "full_turns = true"), ("caller", caller)]);
    let median = |agent: &str| {
        arena(&home, &format!("run --seat agent:{agent} --games 21 --facts facts.jsonl"));
        // Games in which the seat died before any meeting would flatter the median.
        let lines = json_lines(&home.path().join("facts.jsonl"));
        let played = lines.iter().filter(|it| it["seat"] == 1 && it["turns_due"] != 0);
        let mut tokens = Vec::from_iter(played.map(|it| number(&it["input_tokens"])));
        tokens.sort_unstable();
        println!("{agent}: the median of {} games is {} tokens", tokens.len(), tokens[tokens.len() / 2]);
        tokens[tokens.len() / 2]
    };
    let (short, full) = (median("short"), median("full"));
    assert!((2_000..15_000).contains(&short) && 2 * short < full);

    let result = arena(&home, "run --seat agent:caller --games 4");
    let caller = &result["agents"]["agent:caller"];
    assert!(number(&caller["skips"]) > 0 && caller["requests"] == caller["turns_due"], "{caller:#}");
    assert!(server.asked().iter().all(|asked| !text(&asked.messages()[0]["content"]).contains("behavior")));
}

#[test]
fn a_persona_file_is_in_the_instructions_and_full_turns_has_the_whole_state() {
    let server = Server::concurrent(guess);
    let home = home_of(&server, &[("model", "persona = 'pirate.md'\nfull_turns = true")]);
    let run = "run --seat agent:model --games 2";
    home.write(".clawclaw/pirate.md", "\u{feff}You are a pirate.\r\nSay arr.\r\n");
    arena(&home, run);
    let asked = server.asked();
    assert!(
        text(&asked[0].messages()[0]["content"]).ends_with("# Your persona\n\nYou are a pirate.\nSay arr.")
    );
    let turn = parse(asked[0].last_words().lines().nth(1).unwrap());
    assert!(turn["brief"]["route"].is_array() && turn["state"]["your_tasks"].is_array());
    home.write(".clawclaw/pirate.md", "You are a judge.");
    assert_eq!(arena(&home, run)["spent"]["kept_replies"], 0);
}
