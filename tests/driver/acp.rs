use ccl_test_support::eventually;
use serde_json::json;

use crate::{SPEECH, Table, await_turns, in_repository, json_lines, records, text};

#[test]
fn the_sdks_example_agent_takes_turns_is_refused_its_edit_and_is_cancelled_by_a_deadline() {
    let example = in_repository("node_modules/@agentclientprotocol/sdk/dist/examples/agent.js");
    let table =
        Table::new(&format!("[agents.example]\ntype = 'acp'\ncommand = 'node'\nargs = ['{example}']"));
    let (home, mut owner) = (&table.home, table.start("example"));
    assert_eq!(await_turns(home, "example", 1)[0]["outcome"], "completed");
    assert!(text(&records(home, "example", "message")[1]["text"]).contains("skip the configuration update"));
    assert_eq!(
        records(home, "example", "permission")[0],
        json!({"record": "permission", "tool": "Modifying critical configuration file", "allowed": false})
    );

    // Its turn for the speech takes five seconds, and the vote opens before that.
    table.call_meeting();
    owner.hear("speech_your_turn");
    home.json(&["speak", "Quickly now."]);
    let was_asked_to_vote = || {
        records(home, "example", "message").iter().any(|it| text(&it["text"]).ends_with("clawclaw_vote now."))
    };
    eventually("the turn for the vote", || was_asked_to_vote().then_some(()));
    home.json(&["vote", "2"]);
    table.play_out(owner);
    assert!(records(home, "example", "stop").iter().any(|stop| stop["reason"] == "cancelled"));
    assert!(records(home, "example", "turn").iter().any(|turn| turn["outcome"] == "interrupted"));
}

/// Plays a meeting with the stand-in, in the folder that ccl makes for it.
fn play_as(dialect: &str) -> Table {
    let table = Table::new(&format!(
        "[agents.pal]\ntype = 'acp'\ncommand = '{}'\nmodel = 'tiny'\nenv.DIALECT = '{dialect}'",
        in_repository("tests/driver/stand-in.mjs"),
    ));
    table.home.write(".clawclaw/ccl/agents/pal/speech.txt", SPEECH);
    let owner = table.start("pal");
    await_turns(&table.home, "pal", 1);
    table.call_meeting();
    table.play_out(owner);
    table.assert_spoke_and_voted();
    table
}

fn notice_codes(table: &Table) -> Vec<String> {
    let notices = table.home.all_events().into_iter().filter(|event| event["type"] == "notice");
    notices.map(|notice| text(&notice["code"]).to_owned()).collect()
}

#[test]
fn gemini_trusts_the_folder_that_ccl_made_and_takes_its_model() {
    let table = play_as("gemini");
    assert_eq!(notice_codes(&table), [""; 0]);
    assert_eq!(json_lines(&table.home.workspace().join("ccl/agents/pal/turns.jsonl"))[0]["model"], "tiny");
}

#[test]
fn an_agent_that_ignores_the_tools_is_asked_for_its_words_alone_and_the_user_is_told() {
    assert_eq!(notice_codes(&play_as("pi")), ["AGENT_MODEL", "AGENT_TOOLS"]);
}
