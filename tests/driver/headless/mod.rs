//! Agents at headless tables, behind scripted endpoints.

mod bill;
mod play;
mod prompts;
mod tools;

use std::hash::{DefaultHasher, Hash, Hasher};

use ccl_test_support::Home;
use serde_json::{Value, json};

use crate::server::{Asked, Server, ok};
use crate::{KEY, home_with, news};

/// It is true in some games and false in others.
const ALIBI: &str =
    "I was in the lab, and then in the medbay. I saw nobody near the body, and I have no suspect yet.";

/// Each agent is at the server, has no tools unless its settings say so, and has its own name for a model.
fn home_of(server: &Server, agents: &[(&str, &str)]) -> Home {
    home_with(&config_of(server, agents))
}

fn config_of(server: &Server, agents: &[(&str, &str)]) -> String {
    let table = |(name, settings): &(&str, &str)| {
        let tools = if settings.contains("tools") { "" } else { "tools = false" };
        format!(
            "[agents.{name}]\nendpoint = '{}'\napi_key = '{KEY}'\nmodel = '{name}'\n{tools}\n{settings}\n",
            server.url
        )
    };
    agents.iter().map(table).collect()
}

/// `command` is what follows `ccl arena`.
fn words(command: &str) -> Vec<&str> {
    ["arena"].into_iter().chain(command.split(' ')).chain(["--json"]).collect()
}

#[track_caller]
fn arena(home: &Home, command: &str) -> Value {
    home.json(&words(command))
}

/// The exit status and the JSON.
fn try_arena(home: &Home, command: &str) -> (Option<i32>, Value) {
    let ran = home.run(&words(command));
    (ran.status, ran.json())
}

fn digests(result: &Value) -> Vec<&Value> {
    list(&result["games"]).iter().map(|game| &game["digest"]).collect()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

#[track_caller]
fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("not a count: {value}"))
}

/// With no `usage`, so that ccl estimates the tokens.
fn replies(words: impl ToString) -> String {
    ok(&json!({"choices": [{"message": {"content": words.to_string()}, "finish_reason": "stop"}]}))
}

fn is_speech(asked: &Asked) -> bool {
    asked.last_words().contains("It is your turn to speak.")
}

/// The living seats but the asked one.
fn others(asked: &Asked) -> Vec<u64> {
    let state = &news(asked.last_words())["state"];
    let seats = list(&state["meeting"]["alive_players"]).iter().map(|player| number(&player["seat"]));
    seats.filter(|seat| state["you"]["seat"] != *seat).collect()
}

/// Votes at random, and always the same way for the same prompt.
fn guess(asked: &Asked) -> String {
    if is_speech(asked) {
        return replies(ALIBI);
    }
    let (mut hasher, others) = (DefaultHasher::new(), others(asked));
    asked.last_words().hash(&mut hasher);
    replies(others[hasher.finish() as usize % others.len()])
}
