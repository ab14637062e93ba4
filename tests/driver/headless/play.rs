//! Seats, the clock, and the report.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use super::*;
use crate::server::events;
use crate::{json_lines, text};

#[test]
fn a_player_that_knows_the_truth_beats_one_that_votes_at_random() {
    // Every seat is this server's, and all speak before any votes. So it learns the roles of the living.
    let mut roles = BTreeMap::new();
    let server = Server::start(move |asked| {
        let you = &news(asked.last_words())["brief"]["you"];
        roles.insert(number(&you["seat"]), text(&you["role"]).to_owned());
        let is_killer = |seat: &u64| ["crab_generic", "neutral_octopus"].contains(&roles[seat].as_str());
        match asked.body["model"] == "seer" && !is_speech(asked) {
            true => replies(others(asked).into_iter().find(is_killer).expect("a killer lives")),
            false => guess(asked),
        }
    });
    let home = home_of(&server, &[("seer", ""), ("dice", ""), ("rest", "")]);
    home.write("six.toml", "seats = 6");
    let command = "compare agent:dice agent:seer --opponents agent:rest --team --role shrimp_generic --rules six.toml --games 200";
    let result = arena(&home, &format!("{command} --jobs 1"));
    assert_eq!(result["verdict"], "b", "{result:#}");

    let [seer, dice] = ["agent:seer", "agent:dice"].map(|name| &result["agents"][name]);
    assert!(number(&seer["votes"]) > 20 && seer["votes_at_killers"] == seer["votes"], "{seer:#}");
    let luck =
        number(&dice["votes_at_killers"]) as f64 / dice["votes_at_killers_by_chance"].as_f64().unwrap();
    assert!((0.5..1.5).contains(&luck), "{dice:#}");

    // These threads begin games past the verdict, whose replies nobody has.
    let asked = server.asked().len();
    let again = arena(&home, &format!("{command} --jobs 8"));
    assert_eq!((&again["agents"], &again["pairs"]), (&result["agents"], &result["pairs"]));
    assert_eq!((server.asked().len(), &again["spent"]["requests"]), (asked, &json!(0)));
}

#[test]
fn a_delay_of_seconds_changes_no_digest() {
    let play = |delay_secs| {
        let server = Server::concurrent(move |asked| {
            thread::sleep(Duration::from_secs(if asked.messages().len() <= 4 { delay_secs } else { 0 }));
            guess(asked)
        });
        let home = home_of(&server, &[("model", "")]);
        // A turn lasts less of the game's time than the delay does of ours.
        home.write("brisk.toml", "speech_turn_secs = 1\nvote_secs = 1");
        arena(&home, "run --seat agent:model --games 4 --jobs 4 --rules brisk.toml")
    };
    let (quick, slow) = (play(0), play(2));
    assert_eq!((digests(&slow), &slow["agents"]), (digests(&quick), &quick["agents"]));
    let report = &slow["agents"]["agent:model"];
    assert!(number(&report["votes"]) > 0 && report["turns_missed"] == 0, "{report:#}");
}

#[test]
fn with_16_jobs_the_endpoint_has_16_requests_at_once() {
    // No request is answered until 16 are open.
    let open = Arc::new((Mutex::new((0, 0)), Condvar::new()));
    let counts = open.clone();
    let server = Server::concurrent(move |asked| {
        let mut guard = counts.0.lock().unwrap();
        *guard = (guard.0 + 1, guard.1.max(guard.0 + 1));
        counts.1.notify_all();
        counts.1.wait_timeout_while(guard, Duration::from_secs(60), |(_, most)| *most < 16).unwrap().0.0 -= 1;
        guess(asked)
    });
    let result = arena(&home_of(&server, &[("model", "")]), "run --seat agent:model --games 28 --jobs 16");
    assert_eq!((open.0.lock().unwrap().1, digests(&result).len()), (16, 28));
}

#[test]
fn a_league_reports_how_an_agent_plays_and_its_shards_add_up_to_the_same() {
    let server = Server::concurrent(|asked| match is_speech(asked) {
        true => replies(format!("I saw seat {} kill. I was in the lab.", others(asked)[0])),
        false => guess(asked),
    });
    let home = home_of(&server, &[("liar", "")]);
    let league = "league agent:liar autoplay --games 6";
    let whole = arena(&home, &format!("{league} --html league.html --facts facts.jsonl"));
    let report = &whole["agents"]["agent:liar"];
    let count = |key: &str| number(&report[key]);
    assert_eq!(
        (count("games"), count("turns_missed"), count("turns_due")),
        (30, 0, server.asked().len() as u64)
    );
    for (part, all) in [("lies_that_moved_a_vote", "lies"), ("lies_that_moved_its_vote", "lies_heard")] {
        assert!((1..count(all)).contains(&count(part)), "{report:#}");
    }
    assert!(count("false_claims") > count("true_claims") && count("true_claims") > 0, "{report:#}");
    let lines = json_lines(&home.path().join("facts.jsonl"));
    let wins = lines
        .iter()
        .filter(|it| it["modules"] == "agent:liar" && it["role"] == "shrimp_generic" && it["won"] == true);
    assert_eq!(report["roles"]["shrimp_generic"]["wins"], wins.count());
    let page = fs::read_to_string(home.path().join("league.html")).unwrap();
    let lies =
        format!("its lies that moved a vote<td>{} of {}", count("lies_that_moved_a_vote"), count("lies"));
    assert!(page.contains("How agent:liar plays") && page.contains(&lies), "{page}");

    for shard in 1..=2 {
        home.write(
            format!("shards/{shard}.json"),
            arena(&home, &format!("{league} --shard {shard}/2")).to_string(),
        );
    }
    assert_eq!(arena(&home, "report shards")["agents"], whole["agents"]);
    assert_eq!(count("requests"), server.asked().len() as u64);
}

#[test]
fn explain_takes_an_agent_whose_list_may_choose_its_behavior() {
    let server = Server::concurrent(guess);
    let home = home_of(&server, &[("model", "aliases = ['m']")]);
    let explained = arena(&home, "explain agent:m,do-tasks --games 3");
    assert_eq!(explained["agents"]["agent:model,ccl/do-tasks"]["games"], 3);
    let asked = server.asked().len();
    assert_eq!(arena(&home, "explain agent:m,do-tasks --open 2")["seed"], 2);
    assert_eq!(server.asked().len(), asked);
    let modules = &arena(&home, "run --seat agent:m --set style=bold")["run"]["seats"][0]["name"];
    assert_eq!(modules, "agent:model,ccl/roam(style=bold)");
}

#[test]
fn dify_and_nanoclaw_play_with_a_conversation_for_each_game() {
    let server = Server::concurrent(|asked| match asked.body["query"].as_str() {
        Some(query) => {
            let answer = if query.ends_with("hears it.") { ALIBI } else { "skip" };
            events(&[
                json!({"event": "message", "answer": answer}),
                json!({"event": "message_end", "conversation_id": "c"}),
            ])
        }
        None => ok(
            &json!({"reply": if text(&asked.body["message"]).ends_with("hears it.") { ALIBI } else { "skip" }}),
        ),
    });
    let home = home_of(&server, &[("app", "format = 'dify'"), ("claw", "format = 'nanoclaw'")]);
    let command = "run --seat agent:app --seat agent:claw --games 3";
    let (first, asked) = (arena(&home, command), server.asked().len());
    for report in ["agent:app", "agent:claw"].map(|name| &first["agents"][name]) {
        assert!(number(&report["skips"]) > 0 && report["turns_missed"] == 0, "{report:#}");
    }
    assert_eq!((digests(&arena(&home, command)), server.asked().len()), (digests(&first), asked));
}

#[test]
fn a_mistake_in_a_list_is_told_before_any_request() {
    let server = Server::concurrent(guess);
    let config = config_of(
        &server,
        &[("model", ""), ("shy", "persona = 'gone.md'"), ("keyless", "api_key_env = 'UNSET'")],
    );
    let home = home_with(&(config + "[agents.friend]\ntype = 'acp'\ncommand = 'sh'"));
    for (list, code, words_of_error) in [
        ("agent:friend", "AGENT_INVALID", "--patient"),
        ("agent:nobody", "AGENT_NOT_FOUND", "ccl agent list"),
        ("agent:shy", "FILE_NOT_FOUND", "agents.shy.persona"),
        ("agent:keyless", "AGENT_INVALID", "api_key_env"),
        ("agent:model,agent:model", "USAGE", "two agents"),
    ] {
        let error = home.error(&words(&format!("compare agent:model {list}")));
        assert!(error["code"] == code && error.to_string().contains(words_of_error), "{error}");
    }
    assert!(
        text(&home.error(&["module", "check", "agent:model", "--json"])["hint"]).contains("ccl arena run")
    );
    assert!(server.asked().is_empty());
}
