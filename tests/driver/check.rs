//! `ccl agent check`.

use std::fs;
use std::net::TcpListener;

use ccl_test_support::Home;
use serde_json::json;

use crate::server::{Asked, Server, calls, response, says};
use crate::{KEY, SPEECH, home_with, in_repository, text};

fn home_calling(url: &str, settings: &str) -> Home {
    home_with(&format!("[agents.a]\nendpoint = '{url}'\napi_key = '{KEY}'\n{settings}"))
}

fn home_running(kind: &str, dialect: &str, settings: &str) -> Home {
    let command = in_repository("tests/driver/stand-in.mjs");
    let home = home_with(&format!(
        "[agents.a]\ntype = '{kind}'\ncommand = '{command}'\nenv.DIALECT = '{dialect}'\n{settings}"
    ));
    home.write(".clawclaw/ccl/agents/a/speech.txt", SPEECH);
    home
}

fn plays(asked: &Asked) -> String {
    match asked.last_words() {
        words if words.ends_with("Call clawclaw_speak now.") => {
            calls(&[("clawclaw_speak", &json!({ "text": SPEECH }).to_string())])
        }
        words if words.ends_with("Call clawclaw_vote now.") => calls(&[("clawclaw_vote", r#"{"seat":2}"#)]),
        _ => says("Done."),
    }
}

fn refusal(status: &str, words: &str) -> String {
    response(status, "", json!({"error": {"message": words}}))
}

#[track_caller]
fn assert_fault(home: &Home, code: &str, words: &str) {
    let error = home.error(&["agent", "check", "a"]);
    assert!(error["code"] == code && text(&error["message"]).contains(words), "{code}: {error}");
    assert!(!error.to_string().contains(KEY));
}

#[test]
fn a_working_model_passes_and_leaves_no_account_or_file() {
    let server = Server::start(plays);
    let home = home_calling(&server.url, "");
    let temporary = home.write("tmp/kept", "").with_file_name("");
    let home = home.with("TMPDIR", &temporary.display().to_string());
    let report = home.json(&["agent", "check", "a"]);
    assert_eq!([&report["status"], &report["agent"], &report["speech"]], ["ok", "a", SPEECH]);
    assert!(report["tools"] == true && report["vote_secs"].is_number(), "{report}");
    assert_eq!(server.asked().len(), 4);
    assert!(!home.workspace().join("ccl/accounts").exists());
    let left = fs::read_dir(temporary).unwrap().flatten().map(|entry| entry.file_name());
    assert_eq!(left.filter(|name| name.to_string_lossy().starts_with("ccl-check")).count(), 0);
}

#[test]
fn agents_that_are_processes_pass_with_tools_or_without() {
    for (kind, dialect, tools) in [("cli", "c", true), ("acp", "gemini", true), ("acp", "pi", false)] {
        let report = home_running(kind, dialect, &format!("tools = {tools}")).json(&["agent", "check", "a"]);
        assert!(report["speech"] == SPEECH && report["tools"] == tools, "{dialect}: {report}");
    }
}

#[test]
fn a_servers_refusal_is_put_down_to_the_login_the_model_the_tools_or_the_address() {
    for (answer, code, words) in [
        (refusal("401 Unauthorized", &format!("Incorrect key: {KEY}")), "AGENT_LOGIN", "key: [hidden]"),
        (refusal("404 Not Found", "The model `x` does not exist"), "AGENT_MODEL", "does not exist"),
        (refusal("400 Bad Request", "gemma does not support tools"), "AGENT_TOOLS", "gemma"),
        (says("I would rather chat."), "AGENT_TOOLS", "rather chat"),
        (response("404 Not Found", "", ""), "AGENT_ADDRESS", "404"),
    ] {
        let server = Server::start(move |_| answer.clone());
        assert_fault(&home_calling(&server.url, ""), code, words);
    }
}

#[test]
fn a_server_that_hangs_up_is_a_wrong_address() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let home = home_calling(&format!("http://{}/v1", listener.local_addr().unwrap()), "");
    std::thread::spawn(move || listener.incoming().for_each(drop));
    assert_fault(&home, "AGENT_ADDRESS", "cannot be reached");
}

#[test]
fn a_failure_after_the_speech_is_found_too() {
    let mut is_first = true;
    let server = Server::start(move |asked| match std::mem::take(&mut is_first) {
        true => plays(asked),
        false => refusal("400 Bad Request", "A signature is missing."),
    });
    assert_fault(&home_calling(&server.url, ""), "AGENT_FAILED", "signature");
}

#[test]
fn an_acp_agent_that_ignores_the_tools_or_the_model_or_wants_a_login_is_told_apart() {
    assert_fault(&home_running("acp", "pi", ""), "AGENT_TOOLS", "clawclaw_speak");
    assert_fault(&home_running("acp", "pi", "model = 'big'"), "AGENT_MODEL", "no choice");
    assert_fault(&home_running("acp", "logged-out", ""), "AGENT_LOGIN", "log in");
    assert_eq!(home_with("").error(&["agent", "check", "nobody"])["code"], "AGENT_NOT_FOUND");
}
