//! Kept replies, the budget, and endpoints that fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use ccl_test_support::eventually;

use super::*;
use crate::server::{response, says};
use crate::{assert_no_key_under, text};

const RUN: &str = "run --seat agent:model --games 8";

fn refusal(status: &str, words: &str) -> String {
    response(status, "retry-after: 0\r\n", json!({"error": {"message": words}}))
}

/// Says something new each time, so that only a kept reply can repeat a game.
fn fickle() -> impl Fn(&Asked) -> String {
    let count = AtomicUsize::new(0);
    move |asked| match is_speech(asked) {
        true => {
            says(&format!("This is speech {}, and my key is {KEY}.", count.fetch_add(1, Ordering::SeqCst)))
        }
        false => says("skip"),
    }
}

#[test]
fn the_same_command_makes_no_request_until_the_agent_is_forgotten() {
    let server = Server::concurrent(fickle());
    let home = home_of(&server, &[("model", "")]);
    let (first, asked) = (arena(&home, RUN), server.asked().len());
    assert_eq!(
        first["spent"],
        json!({"requests": asked, "tokens": asked * 1000, "kept_replies": 0, "kept_tokens": 0})
    );
    home.json(&["data", "prune", "--keep", "0"]);
    let again = arena(&home, &format!("{RUN} --fresh --jobs 3 --budget-tokens 0"));
    assert_eq!((digests(&again), server.asked().len()), (digests(&first), asked));
    assert_eq!((&again["spent"]["kept_replies"], &again["agents"]), (&json!(asked), &first["agents"]));
    assert_no_key_under(&home.workspace().join("ccl"));

    assert_eq!(home.json(&["agent", "forget", "model"])["deleted_replies"], asked);
    assert_ne!(digests(&arena(&home, RUN)), digests(&first));
    assert_eq!(home.error(&["agent", "forget", "nobody"])["code"], "AGENT_NOT_FOUND");
}

#[test]
fn a_kill_loses_only_the_request_under_way() {
    let (count, script) = (AtomicUsize::new(0), fickle());
    let server = Server::concurrent(move |asked| {
        if count.fetch_add(1, Ordering::SeqCst) == 5 {
            thread::sleep(Duration::from_secs(600));
        }
        script(asked)
    });
    let home = home_of(&server, &[("model", "")]);
    let mut running = home.spawn(&words(&format!("{RUN} --jobs 1")));
    eventually("the sixth request", || (server.asked().len() == 6).then_some(()));
    running.kill();
    assert_eq!(arena(&home, &format!("{RUN} --jobs 1"))["spent"]["kept_replies"], 5);
    let asked = server.asked();
    assert_eq!(asked[6].body, asked[5].body);
}

#[test]
fn a_budget_stops_the_run_with_the_result_so_far_and_the_next_run_goes_on() {
    let server = Server::concurrent(guess);
    let home = home_of(&server, &[("model", "")]);
    let (status, part) = try_arena(&home, &format!("{RUN} --jobs 1 --budget-tokens 25000"));
    assert_eq!(
        (status, &part["stopped"]["code"], &part["interrupted"]),
        (Some(0), &json!("BUDGET_SPENT"), &json!(true))
    );
    assert!((18_000..=25_100).contains(&number(&part["spent"]["tokens"])), "{}", part["spent"]);
    assert!((1..8).contains(&digests(&part).len()));

    let (_, crowded) =
        try_arena(&home, "run --seat agent:model --seed 100 --games 32 --jobs 16 --budget-tokens 9000");
    assert!((4_000..=9_500).contains(&number(&crowded["spent"]["tokens"])), "{}", crowded["spent"]);

    let whole = arena(&home, RUN);
    assert!(digests(&whole).starts_with(&digests(&part)) && whole["stopped"].is_null());
    assert_eq!(whole["spent"]["kept_replies"], part["spent"]["requests"]);
}

#[test]
fn a_game_in_which_the_endpoint_fails_is_no_loss_and_is_played_again() {
    let count = AtomicUsize::new(0);
    let server = Server::concurrent(move |asked| match count.fetch_add(1, Ordering::SeqCst) {
        1..=4 => refusal("503 Service Unavailable", &format!("overloaded, for {KEY}")),
        _ => guess(asked),
    });
    let home = home_of(&server, &[("model", "")]);
    let (status, first) = try_arena(&home, &format!("{RUN} --jobs 1"));
    let [failed] = list(&first["failed_games"]) else { panic!("{first:#}") };
    assert!(text(&failed["error"]["message"]).ends_with("overloaded, for [hidden]"), "{failed}");
    assert!(list(&first["games"]).iter().all(|game| game["seed"] != failed["seed"]));
    let report = &first["agents"]["agent:model"];
    assert_eq!((status, &report["games"], &report["turns_missed"]), (Some(1), &json!(7), &json!(0)));
    home.write("shard.json", first.to_string());
    assert!(text(&home.error(&words("report shard.json"))["message"]).contains("failed in 1 of its games"));

    let second = arena(&home, RUN);
    assert_eq!((digests(&second).len(), &second["failed_games"]), (8, &json!([])));
    assert_eq!(number(&second["spent"]["kept_replies"]), number(&report["requests"]) + 1);
}

#[test]
fn an_endpoint_that_is_down_stops_the_run_early_with_the_cause() {
    let is_down = Arc::new(AtomicBool::new(true));
    let fails = is_down.clone();
    let server = Server::concurrent(move |asked| match fails.load(Ordering::SeqCst) {
        true => refusal("401 Unauthorized", "Incorrect API key"),
        false => guess(asked),
    });
    let home = home_of(&server, &[("model", "")]);
    let long = "run --seat agent:model --games 5000 --jobs 1";
    let error = home.error(&words(long));
    assert!(
        error["code"] == "AGENT_LOGIN" && text(&error["message"]).contains("Incorrect API key"),
        "{error}"
    );
    assert_eq!(server.asked().len(), 3);
    // In some of these the seat dies before its first turn, and those alone would make a record of losses.
    let crowded = home.error(&words("run --seat agent:model --seed 900 --games 30 --jobs 16"));
    assert_eq!(crowded["code"], "AGENT_LOGIN");

    is_down.store(false, Ordering::SeqCst);
    let kept = arena(&home, RUN);
    is_down.store(true, Ordering::SeqCst);
    let (status, part) = try_arena(&home, long);
    assert_eq!(
        (status, &part["stopped"]["code"], list(&part["failed_games"]).len()),
        (Some(1), &json!("AGENT_LOGIN"), 3)
    );
    assert!(digests(&part).starts_with(&digests(&kept)));
    assert!(text(&part["warnings"][0]).contains("--budget-tokens"));
}

#[test]
fn a_useless_reply_is_the_models_own_missed_turn() {
    let server = Server::concurrent(|asked| replies(if is_speech(asked) { ALIBI } else { "Hard to say." }));
    let result = arena(&home_of(&server, &[("model", "")]), RUN);
    let report = &result["agents"]["agent:model"];
    assert!(number(&report["turns_due"]) > 0 && report["games"] == 8);
    assert_eq!(2 * number(&report["turns_missed"]), number(&report["turns_due"]));
    assert!(text(&result["warnings"][0]).contains("votes for neither"), "{}", result["warnings"]);
}

#[test]
fn a_conversation_that_overflows_begins_again_whole_and_is_not_sent_twice() {
    let server = Server::concurrent(|asked| match asked.messages().len() {
        2 => guess(asked),
        _ => refusal("400 Bad Request", "the request exceeds the available context size"),
    });
    let home = home_of(&server, &[("model", "")]);
    let (first, asked) = (arena(&home, RUN), server.asked());
    let ballot = asked.iter().find(|it| it.messages().len() == 2 && !is_speech(it)).unwrap();
    assert!(news(ballot.last_words())["brief"]["went"].is_string());
    assert_eq!((digests(&arena(&home, RUN)), server.asked().len()), (digests(&first), asked.len()));
}
