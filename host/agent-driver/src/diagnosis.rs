//! Telling from an agent's failure what the user must put right. Agents and their servers share no error
//! codes, so this goes by their words.

use ccl_error::{Code, Error};

/// These come first, because a proxy may redirect to its own login.
const NOT_REACHED: [&str; 2] = ["its server cannot be reached", "its server answered 3"];
const LOGIN: [&str; 10] = [
    "answered 401",
    "answered 403",
    "log in",
    "login",
    "logged in",
    "api key",
    "api_key",
    "authenticat",
    "unauthorized",
    "credential",
];
const TOOLS: [&str; 6] =
    ["support tool", "tool use", "tool choice", "tool_choice", "function call", "--jinja"];
/// These count only beside the word "model".
const MODEL: [&str; 9] = [
    "not found",
    "not_found",
    "not exist",
    "invalid",
    "unknown",
    "refused",
    "support",
    "available",
    "access",
];
const ADDRESS: [&str; 4] = ["answered 404", "answered 405", "check `endpoint`", "not whole json"];

/// Phrases that mean that the conversation is too long.
const OVERFLOW: [&str; 4] = ["context length", "context size", "context window", "prompt is too long"];

pub(crate) fn is_overflow(cause: &str) -> bool {
    OVERFLOW.iter().any(|words| cause.to_lowercase().contains(words))
}

pub(crate) fn code_of(cause: &str) -> Code {
    let cause = cause.to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| cause.contains(phrase));
    if has(&NOT_REACHED) {
        Code::AgentAddress
    } else if has(&LOGIN) {
        Code::AgentLogin
    } else if has(&TOOLS) {
        Code::AgentTools
    } else if cause.contains("model") && has(&MODEL) && !cause.contains("answered 503") {
        Code::AgentModel
    } else if has(&ADDRESS) {
        Code::AgentAddress
    } else {
        Code::AgentFailed
    }
}

pub(crate) fn error(code: Code, agent: &str, cause: &str) -> Error {
    let hint = match code {
        Code::AgentLogin => "Log in with the agent's own command, or correct its `api_key`.",
        Code::AgentTools => {
            "Let it use the game's tools, or set its `tools` to false: its replies are then its speech and vote."
        }
        Code::AgentModel => "Set its `model` to one that it offers, or remove that setting.",
        Code::AgentAddress => "Start its server, or correct its `endpoint` and `format`.",
        _ => "Put right what the message names, and check the agent again.",
    };
    Error::new(code, format!("the agent {agent:?}: {cause}"), hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_put_down_to_the_setting_that_causes_it() {
        for (cause, code) in [
            ("it failed: Not logged in · Please run /login", Code::AgentLogin),
            ("its server answered 400 Bad Request: API key not valid.", Code::AgentLogin),
            ("its server answered 400 Bad Request: model gemma does not support tools", Code::AgentTools),
            ("its server answered 404 Not Found: The model `x` does not exist", Code::AgentModel),
            ("its server answered 404 Not Found: ", Code::AgentAddress),
            ("its server answered 302 Found: see /login", Code::AgentAddress),
            ("its server cannot be reached: Connection refused", Code::AgentAddress),
            ("its server answered 503 Service Unavailable: The model is overloaded", Code::AgentFailed),
            ("it took over 120 s", Code::AgentFailed),
        ] {
            assert_eq!(code_of(cause), code, "{cause}");
        }
    }
}
