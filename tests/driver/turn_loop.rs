use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ccl_test_support::eventually;
use ccl_test_support::owner::parse;
use serde_json::{Value, json};

use crate::server::{Asked, Server, call_deltas, calls, ok, response, says, stream};
use crate::{KEY, SPEECH, Table, await_turns, json_lines, news, nudge, records, text};

const NOTES: &str = "I am the crab, and seat 2 is nosy.";

fn table(server: &Server, settings: &str) -> Table {
    Table::new(&format!(
        "[agents.model]\nendpoint = '{}'\napi_key = '{KEY}'\npause_secs = 0\n{settings}",
        server.url
    ))
}

/// The results of the calls that a request's last reply made.
fn results(asked: &Asked) -> Vec<Value> {
    let results = asked.messages().rsplit(|message| message["role"] != "tool").next().unwrap_or_default();
    results.iter().map(|message| parse(text(&message["content"]))).collect()
}

fn is_compaction(asked: &Asked) -> bool {
    asked.body["tools"].is_null()
}

/// As a real server demands: each call is answered at once, its arguments parse, and no role repeats.
fn assert_well_formed(asked: &Asked) {
    let (mut open, mut last_role) = (VecDeque::new(), "");
    for message in asked.messages() {
        let role = text(&message["role"]);
        assert_eq!(open.pop_front(), message.get("tool_call_id"), "{asked:#?}");
        assert!(role == "tool" || role != last_role, "{asked:#?}");
        for call in message["tool_calls"].as_array().into_iter().flatten() {
            assert!(parse(text(&call["function"]["arguments"])).is_object());
            open.push_back(&call["id"]);
        }
        last_role = role;
    }
    assert!(open.is_empty());
}

#[test]
fn a_model_plays_a_whole_game_through_every_kind_of_trouble() {
    let mut opening = VecDeque::from([
        response("429 Too Many Requests", "retry-after: 2\r\n", "slow down"),
        stream(call_deltas(&[("clawclaw_speak", r#"{"text":"never said"}"#)]), None),
        stream(call_deltas(&[("clawclaw_speak", r#"{"text":"never fini"#)]), Some("length")),
        calls(&[("clawclaw_speak", "{text: oops}"), ("clawclaw_speak", r#"{"words":"oops"}"#)]),
        calls(&[
            ("clawclaw_game_quit", "{}"),
            ("clawclaw_aside", r#"{"text":"psst"}"#),
            ("clawclaw_map", ""),
        ]),
        calls(&[("clawclaw_speak", &json!({ "text": format!("my key is {KEY}") }).to_string())]),
    ]);
    let wants_meeting = Arc::new(AtomicBool::new(false));
    let is_wanted = wants_meeting.clone();
    let server = Server::start(move |asked| match asked.last_words() {
        _ if !opening.is_empty() => opening.pop_front().unwrap(),
        _ if is_compaction(asked) => says(NOTES),
        words if words.starts_with("Nobody heard") => {
            calls(&[("clawclaw_speak", &json!({ "text": SPEECH }).to_string())])
        }
        words if words.ends_with("Call clawclaw_vote now.") => calls(&[("clawclaw_vote", r#"{"seat":2}"#)]),
        _ if is_wanted.swap(false, Ordering::SeqCst) => {
            calls(&[("clawclaw_behavior_start", r#"{"id":"report-body","layer":"short"}"#)])
        }
        _ => says("Nothing to do."),
    });
    let table =
        table(&server, "max_history = 2\ndeny_tools = ['clawclaw_aside']\nheaders.x-team = 'lobsters'");
    let home = &table.home;
    home.json(&["persona", "use", "joker"]);
    home.write(text(&home.json(&["memory", "path"])["path"]), "Seat 9 always lies.");

    let mut owner = table.start("model");
    assert_eq!(await_turns(home, "model", 1)[0]["outcome"], "completed");
    let asked = server.asked();
    assert!(asked[1].at - asked[0].at >= Duration::from_secs(2));
    assert_eq!([&asked[1].body, &asked[2].body], [&asked[0].body; 2]);
    let codes =
        |at: usize| Value::from_iter(results(&asked[at]).iter().map(|it| it["error"]["code"].clone()));
    assert_eq!(codes(3), json!(["REPLY_CUT_SHORT"]));
    assert_eq!(codes(4), json!(["MALFORMED_ARGUMENTS", "USAGE"]));
    assert_eq!(codes(5), json!(["TOOL_FORBIDDEN", "TOOL_FORBIDDEN", null]));
    assert_eq!(home.stored("wandering_speech")["text"], "my key is [hidden]");
    assert_eq!(asked[0].headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(asked[0].headers["x-team"], "lobsters");
    let (instructions, tools) =
        (text(&asked[0].messages()[0]["content"]), asked[0].body["tools"].to_string());
    assert!(
        ["## Roles", "You tease and pun", "Seat 9 always lies."].iter().all(|it| instructions.contains(it))
    );
    assert!(!instructions.contains("ccl start match"));
    assert!(tools.contains("clawclaw_vote") && !tools.contains("clawclaw_aside"));
    assert_eq!(news(asked[0].last_words())["brief"]["you"]["role"], "crab_generic");

    eventually("a compaction", || {
        nudge(home);
        records(home, "model", "compaction").pop()
    });
    owner.kill();
    let before = server.asked().len();
    let mut owner = home.spawn(&["join", "--agent", "model"]);
    owner.hear("owner_rejoined");
    nudge(home);
    let resumed =
        eventually("a turn", || server.asked().into_iter().skip(before).find(|it| !is_compaction(it)));
    let resumed = resumed.body["messages"].to_string();
    assert!(resumed.contains(NOTES) && !resumed.contains("TOOL_FORBIDDEN"), "{resumed}");

    wants_meeting.store(true, Ordering::SeqCst);
    home.run(&["behavior", "start", "wait", "--layer", "short", "--set", "secs=1"]);
    table.play_out(owner);
    table.assert_spoke_and_voted();
    let asked = server.asked();
    asked.iter().for_each(assert_well_formed);
    let ballot = asked.iter().find(|it| it.last_words().ends_with("Call clawclaw_vote now.")).unwrap();
    assert_eq!(news(ballot.last_words())["brief"]["meetings"][0]["speeches"][0]["text"], SPEECH);
    assert_eq!(
        home.all_events()
            .iter()
            .filter(|it| it["type"] == "wandering_speech" && it["speaker_seat"] == 1)
            .count(),
        1
    );

    let told = records(home, "model", "message").into_iter().map(|it| text(&it["text"]).to_owned());
    let told: Vec<_> = told.filter(|text| text.starts_with("News")).map(|text| news(&text)).collect();
    let told: Vec<_> = told.iter().flat_map(|news| news["events"].as_array().unwrap()).collect();
    let events = home.all_events();
    let until_the_end = events
        .iter()
        .skip_while(|it| it["type"] != "game_started")
        .take_while(|it| it["type"] != "game_settled");
    for event in until_the_end {
        assert!(told.iter().any(|it| it["seq"] == event["seq"]), "never told of {event}");
    }
    home.json(&["data", "prune", "--keep", "0"]);
    assert!(records(home, "model", "message").is_empty());
}

#[test]
fn hooks_can_refuse_a_call_and_add_to_its_result() {
    let mut opening =
        Some(calls(&[("clawclaw_speak", r#"{"text":"I am the crab"}"#), ("clawclaw_peek", "{}")]));
    let server = Server::start(move |_| opening.take().unwrap_or_else(|| says("Done.")));
    let table = table(
        &server,
        "cwd = '~'\nbefore_tool = ['sh', '-c', 'if grep -q crab; then echo Keep your role secret.; exit 1; fi']\n\
         after_tool = ['sh', '-c', 'cat >> calls.jsonl; echo Logged.']",
    );
    let _owner = table.start("model");
    await_turns(&table.home, "model", 1);
    let results = results(&server.asked()[1]);
    assert!(text(&results[0]["error"]["message"]).ends_with("Keep your role secret."), "{results:?}");
    assert_eq!((&results[1]["note"], &results[1]["result"]["you"]["seat"]), (&json!("Logged."), &json!(1)));
    let logged = json_lines(&table.home.path().join("calls.jsonl"));
    assert_eq!(Vec::from_iter(logged.iter().map(|call| &call["tool"])), ["clawclaw_peek"]);
}

#[test]
fn a_budget_holds_across_a_restart() {
    let server = Server::start(|_| calls(&[("clawclaw_peek", "{}")]));
    let table = table(&server, "budget_tokens = 2500");
    for command in [&["start", "match"][..], &["join"]] {
        let mut owner = table.home.spawn(&[command, &["--agent", "model"]].concat());
        eventually("a seat", || (table.home.run(&["behavior", "status"]).status == Some(0)).then_some(()));
        nudge(&table.home);
        assert!(owner.hear("notice").contains("budget of 2500 tokens"));
        owner.kill();
    }
    assert_eq!(server.asked().len(), 3);
}

#[test]
fn a_refused_key_is_told_without_the_key_and_an_overflow_drops_the_earlier_turns() {
    let refusal = |status, words: String| response(status, "", json!({"error": {"message": words}}));
    let mut script = VecDeque::from([
        refusal("401 Unauthorized", format!("Incorrect API key provided: {KEY}")),
        refusal("400 Bad Request", "This model's maximum context length is 8192 tokens.".into()),
    ]);
    let unstreamed = ok(&json!({"choices": [{"message": {"content": "Fine."}, "finish_reason": "stop"}]}));
    let server = Server::start(move |_| script.pop_front().unwrap_or_else(|| unstreamed.clone()));
    let table = table(&server, "");
    let mut owner = table.start("model");
    assert!(owner.hear("notice").contains("401 Unauthorized: Incorrect API key provided: [hidden]"));
    nudge(&table.home);
    let turns = await_turns(&table.home, "model", 2);
    assert_eq!([&turns[0]["outcome"], &turns[1]["outcome"]], ["failed", "completed"]);
    let turns_in = |asked: &Asked| asked.last_words().matches("ccl.turn.v1").count();
    assert_eq!(Vec::from_iter(server.asked()[..3].iter().map(turns_in)), [1, 2, 1]);
    assert_eq!(records(&table.home, "model", "usage")[0]["estimated"], true);
    crate::assert_no_key_under(&table.home.workspace().join("ccl"));
}

#[test]
fn a_models_reasoning_and_signatures_go_back_to_it_even_after_a_restart() {
    let signature = json!({"google": {"thought_signature": "c2lnbmVk"}});
    let call = |id: &str, name: &str, extra: &Value| {
        let function = json!({"name": name, "arguments": "{}"});
        json!({"tool_calls": [{"index": 0, "id": id, "function": function, "extra_content": extra}]})
    };
    let mut opening = Some(vec![
        json!({"reasoning_content": "Let me "}),
        json!({"reasoning_content": "look."}),
        call("one", "clawclaw_peek", &signature),
        call("two", "clawclaw_map", &Value::Null),
    ]);
    let server =
        Server::start(move |_| opening.take().map_or_else(|| says("Done."), |it| stream(it, Some("stop"))));
    let table = table(&server, "extra_body.thinking.type = 'enabled'");
    let home = &table.home;
    home.json(&["config", "set", "agents.model.extra_body.temperature", "0.5"]);
    let mut owner = table.start("model");
    await_turns(home, "model", 1);
    owner.kill();
    let before = server.asked().len();
    let mut owner = home.spawn(&["join", "--agent", "model"]);
    owner.hear("owner_rejoined");
    nudge(home);
    eventually("a turn", || server.asked().into_iter().nth(before));

    for asked in &server.asked()[1..] {
        assert_well_formed(asked);
        let reply = &asked.messages()[2];
        assert_eq!(reply["reasoning_content"], "Let me look.");
        assert_eq!(reply["tool_calls"][0]["extra_content"], signature);
        assert_eq!(reply["tool_calls"][1]["function"]["name"], "clawclaw_map");
        assert_eq!(reply["tool_calls"][1].get("extra_content"), None);
        assert_eq!(
            [&asked.body["thinking"], &asked.body["temperature"]],
            [&json!({"type": "enabled"}), &json!(0.5)]
        );
        assert_eq!(asked.path, "/v1/chat/completions");
    }
}
