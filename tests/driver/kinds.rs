//! Each other kind of agent speaks and votes, through a stand-in that follows its format.

use serde_json::{Value, json};

use crate::server::{Asked, Server, events, ok, response, says};
use crate::{KEY, SPEECH, Table, await_turns, in_repository, json_lines, news, text};

fn answer(question: &Value) -> String {
    if text(question).contains("It is your turn to speak.") {
        SPEECH.into()
    } else {
        "I vote for seat 2.".into()
    }
}

fn play_over_http<const REQUESTS: usize>(
    settings: &str,
    script: impl FnMut(&Asked) -> String + Send + 'static,
) -> [Asked; REQUESTS] {
    let server = Server::start(script);
    let table =
        Table::new(&format!("[agents.bot]\nendpoint = '{}'\napi_key = '{KEY}'\n{settings}", server.url));
    let owner = table.start("bot");
    table.call_meeting();
    table.play_out(owner);
    table.assert_spoke_and_voted();
    assert!(server.asked().iter().all(|asked| asked.headers["authorization"] == format!("Bearer {KEY}")));
    server.asked().try_into().expect("as many requests as the test expects")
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
    assert!(turns[0]["trusts_folder"].is_null(), "the folder is the user's, and ccl may not vouch for it");
}

#[test]
fn copilot_gets_the_tools_on_its_command_line() {
    play_as_process("copilot", "acp", "copilot");
}

#[test]
fn a_dify_apps_answer_is_the_speech_or_the_vote() {
    let [speech, vote] = play_over_http("format = 'dify'\nsender = 'ada'", |asked| {
        if asked.body["response_mode"] != "streaming" {
            let message = "Agent Chat App does not support blocking mode";
            return response("400 Bad Request", "", json!({"code": "invalid_param", "message": message}));
        }
        let mut chunks = vec![
            json!({"event": "agent_message", "answer": "I am the crab, so I vote for 3."}),
            json!({"event": "agent_thought", "tool": "current_time"}),
        ];
        let answer = answer(&asked.body["query"]);
        chunks.extend(answer.chars().map(|piece| json!({"event": "agent_message", "answer": piece})));
        chunks.push(json!({"event": "agent_thought", "tool": "", "thought": answer}));
        chunks.push(json!({"event": "message_end", "conversation_id": "talk-1"}));
        events(&chunks)
    });
    assert_eq!(speech.path, "/v1/chat-messages");
    let mut body = speech.body;
    assert!(text(&body["query"].take()).contains("# Playing ClawClaw"));
    assert_eq!(
        body,
        json!({"inputs": {}, "response_mode": "streaming", "user": "ada", "query": null, "conversation_id": ""})
    );
    assert_eq!(vote.body["conversation_id"], "talk-1");
    assert_eq!(news(text(&vote.body["query"]))["brief"]["meetings"][0]["speeches"][0]["text"], SPEECH);
}

#[test]
fn a_dify_chat_app_may_stream_or_answer_whole_and_takes_inputs() {
    let [speech, _] =
        play_over_http("format = 'dify'\nextra_body.inputs.mood = 'calm'", |asked| {
            match answer(&asked.body["query"]) {
                speech if speech == SPEECH => {
                    events(&[json!({"event": "message", "answer": speech}), json!({"event": "message_end"})])
                }
                vote => ok(&json!({ "answer": vote })),
            }
        });
    assert_eq!(speech.body["inputs"], json!({"mood": "calm"}));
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

#[test]
fn a_vote_that_is_in_doubt_is_asked_for_again() {
    let mut replies = [SPEECH, "3号和5号的尸体在一起", "我投二号，他和5号的尸体在一起"].into_iter();
    let [_, _, again] = play_over_http("tools = false", move |_| says(replies.next().unwrap()));
    assert!(again.last_words().starts_with("That was not counted"));
}
