use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use ccl_test_support::{Home, home};
use serde_json::{Value, json};

use crate::{KEY, text};

/// Its PATH holds these programs and no others.
fn home_having(programs: &[&str]) -> Home {
    let home = home!();
    for program in programs {
        let file = home.write(format!("bin/{program}"), "#!/bin/sh\n: > ran\n");
        fs::set_permissions(file, Permissions::from_mode(0o755)).expect("the file is ours");
    }
    let path = home.path().join("bin").display().to_string();
    home.with("PATH", &path)
}

fn columns(listing: &Value, names: &[&str]) -> Value {
    let agents = listing["agents"].as_array().expect("a list of agents").iter();
    agents.map(|agent| Value::from_iter(names.iter().map(|name| agent[name].clone()))).collect()
}

#[test]
fn detection_prefers_acp_and_runs_nothing() {
    let home = home_having(&["claude", "claude-agent-acp", "codex", "gemini", "npx", "node"]);
    home.write("bin/kimi", "not executable");
    assert_eq!(
        columns(&home.json(&["agent", "detect"]), &["name", "type", "args"]),
        json!([["claude", "acp", []], ["codex", "cli", []], ["gemini", "acp", ["--acp"]]])
    );
    home.json(&["config", "set", "agents.claude.type", "cli"]);
    assert!(text(&home.json(&["agent", "list"])["agents"][0]["command"]).ends_with("bin/claude"));
    assert!(!home.path().join("ran").exists());
}

#[test]
fn a_program_named_agent_is_cursor_only_in_cursors_folder() {
    let home = home_having(&["agent", "cursor-agent/versions/1/run"]);
    assert_eq!(home.json(&["agent", "detect"])["agents"], json!([]));
    let link = home.path().join("bin/agent");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("cursor-agent/versions/1/run", link).unwrap();
    assert_eq!(columns(&home.json(&["agent", "detect"]), &["name", "args"]), json!([["cursor", ["acp"]]]));
}

#[test]
fn ringclaws_file_is_a_source_and_aliases_that_collide_give_a_warning() {
    let home = home_having(&["gemini"]);
    let ringclaw = json!({"default_agent": "d", "ringcentral": {"jwt": KEY}, "agents": {
        "mine": {"type": "acp", "command": "other"},
        "dify": {"type": "http", "format": "dify", "endpoint": format!("http://127.0.0.1:9/v1?key={KEY}"),
            "api_key": KEY, "aliases": ["d", "m", "gemini"], "headers": null, "timeout": 0, "novelty": 1},
    }});
    home.write(".ringclaw/config.json", format!("\u{feff}{ringclaw:#}").replace('\n', "\r\n"));
    home.write(
        ".clawclaw/config.toml",
        "agents_from = '~/.ringclaw/config.json'\n[agents.mine]\ntype = 'cli'\ncommand = 'x'\naliases = ['m']",
    );
    let listing = home.json(&["agent", "list"]);
    assert_eq!(
        columns(&listing, &["name", "type", "origin", "default", "server"]),
        json!([
            ["mine", "cli", "config", false, null],
            ["dify", "http", "ringclaw", true, "http://127.0.0.1:9"],
            ["gemini", "acp", "detected", false, null],
        ])
    );
    assert_eq!(
        listing["warnings"],
        json!([
            r#"the alias "m" of "dify" is taken: it means "mine""#,
            r#"the alias "gemini" of "dify" is taken: it means "gemini""#,
        ])
    );
    home.write(".ringclaw/config.json", json!({"agents": {"a": {"headers": KEY}}}).to_string());
    let error = home.error(&["agent", "list"]);
    assert!(error["code"] == "CONFIG_INVALID" && !error.to_string().contains(KEY), "{error}");
}

#[test]
fn no_setting_shows_a_key() {
    let home = home_having(&[]);
    let mut shown = String::new();
    for (key, value) in [
        ("api_key", KEY.to_owned()),
        ("headers.X-Auth", KEY.into()),
        ("env", format!("{{ TOKEN = '{KEY}' }}")),
        ("args", format!("['--token', '{KEY}']")),
        ("endpoint", format!("http://127.0.0.1:9/?key={KEY}")),
        ("env.DEBUG", "1".into()),
    ] {
        shown += &home.json(&["config", "set", &format!("agents.a.{key}"), &value]).to_string();
    }
    for key in ["headers", "args", "api-key"] {
        shown += &home.error(&["config", "set", &format!("agents.a.{key}"), KEY]).to_string();
    }
    let settings = home.json(&["config", "show"]);
    assert_eq!(settings["settings"]["agents.a.api_key"]["value"], "[hidden]");
    shown += &format!("{settings}{}", home.json(&["agent", "list"]));
    assert!(!shown.contains(KEY), "{shown}");
}

#[test]
fn a_wrong_agent_is_refused_before_a_match_is_paid_for() {
    let home = home_having(&["tool"]);
    let web = "endpoint = 'http://127.0.0.1:9/'";
    for (settings, code, words) in [
        ("", "AGENT_INVALID", "`type`"),
        ("type = 'acp'", "AGENT_INVALID", "`command`"),
        ("type = 'acp'\ncommand = 'absent'", "AGENT_INVALID", "not installed"),
        ("type = 'cli'\ncommand = 'tool'\ncwd = 'nowhere'", "AGENT_INVALID", "nowhere"),
        ("type = 'cli'\ncommand = 'tool'\nbefore_tool = ['tool']", "AGENT_INVALID", "hooks"),
        ("type = 'cli'\ncommand = 'tool'\nbudget_tokens = 5", "AGENT_INVALID", "budget_tokens"),
        ("endpoint = 'localhost:8080'", "AGENT_INVALID", "http://"),
        (&format!("{web}\ndeny_tools = ['speak']"), "AGENT_INVALID", "clawclaw_speak"),
        (&format!("{web}\napi_key_env = 'UNSET'"), "AGENT_INVALID", "api_key_env"),
        (&format!("{web}\napi_key = \"a\\nb\""), "AGENT_INVALID", "HTTP forbids"),
        (&format!("{web}\nextra_body.messages = []"), "AGENT_INVALID", "messages"),
        ("type = 'cli'\ncommand = 'tool'\nextra_body.seed = 1", "AGENT_INVALID", "extra_body"),
        ("modle = 'x'", "CONFIG_INVALID", "modle"),
    ] {
        home.write(".clawclaw/config.toml", format!("[agents.a]\n{settings}"));
        let error = home.error(&["start", "match", "--agent", "a"]);
        assert!(error["code"] == code && text(&error["message"]).contains(words), "{settings}: {error}");
    }
    home.write(".clawclaw/config.toml", "");
    assert_eq!(home.error(&["start", "match", "--agent", "default"])["code"], "AGENT_NOT_FOUND");
    assert_eq!(home.json(&["account", "info"])["beans"], 1000);
}
