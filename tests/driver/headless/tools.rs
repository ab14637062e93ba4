//! A model with tools, under the policy and the hooks of live play.

use ccl_test_support::owner::parse;

use super::*;
use crate::server::{calls, says};
use crate::{SPEECH, json_lines, text};

#[test]
fn a_model_uses_every_tool_under_its_policy_and_hooks_and_the_game_runs_again_from_its_recording() {
    let server = Server::concurrent(|asked| match asked.last_words() {
        _ if asked.messages().len() == 2 && asked.last_words().contains("role_assigned") => calls(&[
            ("clawclaw_brief", "{}"),
            ("clawclaw_peek", "{}"),
            ("clawclaw_map", "{}"),
            ("clawclaw_behavior_list", "{}"),
            ("clawclaw_behavior_info", r#"{"id":"goto"}"#),
            ("clawclaw_behavior_cancel", r#"{"layer":"long"}"#),
            (
                "clawclaw_behavior_start",
                r#"{"id":"goto","layer":"short","input":{"room":"lab"},"wait":true}"#,
            ),
            ("clawclaw_behavior_status", "{}"),
            ("clawclaw_speak", r#"{"text":"Hello."}"#),
            ("clawclaw_vote", r#"{"seat":2}"#),
            ("clawclaw_speak", r#"{"text":"My secret"}"#),
            ("clawclaw_aside", r#"{"text":"psst"}"#),
        ]),
        words if words.ends_with("clawclaw_speak now.") => {
            calls(&[("clawclaw_speak", &json!({ "text": SPEECH }).to_string())])
        }
        words if words.ends_with("clawclaw_vote now.") => calls(&[("clawclaw_vote", r#"{"seat":"skip"}"#)]),
        _ => says("Done."),
    });
    let settings = "deny_tools = ['clawclaw_aside']\ncwd = '~'\nbefore_tool = ['sh', '-c', '! grep -q secret']\n\
        after_tool = ['sh', '-c', 'cat >> calls.jsonl']";
    let home = home_of(&server, &[("model", settings)]);
    let run = "run --seat agent:model --role crab_generic --record games";
    let (result, asked) = (arena(&home, run), server.asked());

    let results = Vec::from_iter(asked[1].messages()[3..].iter().map(|it| parse(text(&it["content"]))));
    let [brief, peek, map, listed, info, cancelled, started, status, spoke, refusals @ ..] = &results[..]
    else {
        panic!("{results:?}")
    };
    assert_eq!([&brief["you"]["role"], &peek["you"]["role"]], ["crab_generic"; 2]);
    assert_eq!(list(&map["rooms"]).len(), 11);
    assert!(list(&listed["behaviors"]).iter().any(|it| it["id"] == "ccl/hunt"));
    assert_eq!(
        [&info["id"], &cancelled["behavior"], &started["behavior"]],
        ["ccl/goto", "ccl/roam", "ccl/goto"]
    );
    assert!(text(&started["warnings"][0]).contains("clock stands still"));
    assert_eq!([&status["layers"][0]["behavior"], &spoke["status"]], ["ccl/goto", "accepted"]);
    let codes = Vec::from_iter(refusals.iter().map(|it| &it["error"]["code"]));
    assert_eq!(codes, ["WRONG_PHASE", "TOOL_FORBIDDEN", "TOOL_FORBIDDEN"]);
    assert_eq!(json_lines(&home.path().join("calls.jsonl"))[9]["is_error"], true);

    let turns =
        Vec::from_iter(asked.iter().map(Asked::last_words).filter(|it| it.starts_with("News")).map(news));
    let has_arrived = |event: &Value| event["behavior"] == "ccl/goto" && event["status"] == "completed";
    let arrival = turns.iter().find(|turn| list(&turn["events"]).iter().any(has_arrived));
    assert_eq!(arrival.expect("it is told how the short ended")["state"]["you"]["room"], "lab");
    let report = &result["agents"]["agent:model"];
    assert!(number(&report["skips"]) > 0 && report["turns_missed"] == 0, "{report:#}");

    assert_eq!((digests(&arena(&home, run)), server.asked().len()), (digests(&result), asked.len()));
    home.json(&["replay", "games/seed-1.cclrec", "--verify", "--json"]);
}
