use ccl_test_support::eventually;
use serde_json::json;

use crate::{Table, await_turns, in_repository, records, text};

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
