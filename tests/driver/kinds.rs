//! Each other kind of agent speaks and votes, through a stand-in that follows its format.

use serde_json::{Value, json};

use crate::server::{Asked, Server, ok, response, says};
use crate::{KEY, SPEECH, Table, await_turns, in_repository, json_lines, news, text};

fn answer(question: &Value) -> String {
    if text(question).contains("It is your turn to speak.") {
        SPEECH.into()
    } else {
        "I vote for seat 2.".into()
    }
}

fn play_over_http(settings: &str, script: impl FnMut(&Asked) -> String + Send + 'static) -> [Asked; 2] {
    let server = Server::start(script);
    let table =
        Table::new(&format!("[agents.bot]\nendpoint = '{}'\napi_key = '{KEY}'\n{settings}", server.url));
    let owner = table.start("bot");
    table.call_meeting();
    table.play_out(owner);
    table.assert_spoke_and_voted();
    assert!(server.asked().iter().all(|asked| asked.headers["authorization"] == format!("Bearer {KEY}")));
    server.asked().try_into().expect("one request for the speech, and one for the vote")
}

/// Gives what the stand-in wrote down in each turn.
fn play_as_process(name: &str, kind: &str, dialect: &str) -> Vec<Value> {
    let table = Table::new(&format!(
        "[agents.{name}]\ntype = '{kind}'\ncommand = '{}'\nmodel = 'tiny'\naliases = ['pal']\ncwd = 'den'\n\
         env = {{ DIALECT = '{dialect}', SOME_KEY = '{KEY}' }}",
        in_repository("tests/driver/stand-in.mjs"),
    ));
    table.home.write(".clawclaw/den/speech.txt", SPEECH);
    let owner = table.start("pal");
    assert_eq!(await_turns(&table.home, name, 1)[0]["outcome"], "completed");
    table.call_meeting();
    table.play_out(owner);
    table.assert_spoke_and_voted();
    let turns = json_lines(&table.home.workspace().join("den/turns.jsonl"));
    assert!(text(&turns[0]["prompt"]).contains("# Playing ClawClaw"));
    assert!(
        turns.iter().all(|turn| turn["model"] == "tiny" && news(text(&turn["prompt"]))["events"].is_array())
    );
    assert!(
        turns[0]["resumed"] == false && turns[1..].iter().all(|turn| turn["resumed"] == true),
        "{turns:?}"
    );
    turns
}

#[test]
fn claude_as_a_command_speaks_and_votes() {
    play_as_process("claude", "cli", "c");
}

#[test]
fn codex_as_a_command_speaks_and_votes() {
    let turns = play_as_process("codex", "cli", "x");
    assert!(!text(&turns[1]["prompt"]).contains("# Playing ClawClaw"));
}

#[test]
fn an_acp_agent_speaks_and_votes_and_may_do_nothing_else() {
    let turns = play_as_process("friend", "acp", "a");
    assert!(turns.iter().all(|turn| turn["shell"] == "no"), "{turns:?}");
}

#[test]
fn a_dify_apps_answer_is_the_speech_or_the_vote() {
    let [speech, vote] = play_over_http("format = 'dify'\nsender = 'ada'", |asked| {
        ok(&json!({"answer": answer(&asked.body["query"]), "conversation_id": "talk-1"}))
    });
    let mut body = speech.body;
    assert!(text(&body["query"].take()).contains("# Playing ClawClaw"));
    assert_eq!(
        body,
        json!({"inputs": {}, "response_mode": "blocking", "user": "ada", "query": null, "conversation_id": ""})
    );
    assert_eq!(vote.body["conversation_id"], "talk-1");
    assert_eq!(news(text(&vote.body["query"]))["brief"]["meetings"][0]["speeches"][0]["text"], SPEECH);
}

#[test]
fn a_nanoclaw_reply_is_the_speech_or_the_vote() {
    let settings = "format = 'nanoclaw'\ngroup_jid = 'g@1'\nsystem_prompt = 'Be bold.'";
    let [speech, vote] = play_over_http(settings, |asked| match answer(&asked.body["message"]) {
        speech if speech == SPEECH => ok(&json!({ "reply": speech })),
        vote => response("200 OK", "", vote),
    });
    let fields = Vec::from_iter(speech.body.as_object().unwrap().keys());
    assert_eq!(fields, ["group_jid", "conversation_id", "message", "system_prompt"]);
    assert!(text(&speech.body["system_prompt"]).ends_with("Be bold."));
    assert_eq!(text(&speech.body["conversation_id"]), vote.body["conversation_id"]);
}

#[test]
fn a_model_without_tools_speaks_and_votes_by_its_reply() {
    let [speech, vote] = play_over_http("tools = false", |asked| {
        says(&format!("<think>I am the crab, in seat 1.</think>{}", answer(&asked.last_words().into())))
    });
    assert!(speech.body["tools"].is_null());
    assert_eq!(
        Vec::from_iter(vote.messages().iter().map(|it| &it["role"])),
        ["system", "user", "assistant", "user"]
    );
}
