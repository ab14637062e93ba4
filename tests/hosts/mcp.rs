//! `ccl mcp`.

use ccl_test_support::eventually;
use serde_json::json;

use crate::peer::{CHANNEL, Client, Host, Peer, tool_names};
use crate::*;

fn server(home: &Home) -> Peer {
    Peer::server(home, &home.ccl, &["mcp"])
}

fn has_owner(home: &Home) -> bool {
    home.json(&["load"])["participation"]["owner_running"] == true
}

fn play_a_match(client: Client) {
    let (home, _arena) = lone_crab();
    let mut host = Host::mcp(&home, client, &[env!("CARGO_BIN_EXE_ccl"), "mcp"]);
    assert!((1..2000).contains(&text(&host.greeting["instructions"]).len()));
    host.call("clawclaw_start_match", json!({"llm_model": "some-model"}));
    let mut events = Vec::new();
    loop {
        let read = host.call("clawclaw_wait", json!({}));
        assert!(!read.to_string().contains("\"owner_error\":{"), "{read}");
        for event in list(&read["events"]) {
            match text(&event["type"]) {
                "role_assigned" => {
                    assert_eq!(event["role"], "crab_generic");
                    let hunt = json!({"id": "hunt", "layer": "long", "input": {"max_witnesses": 9}});
                    host.call("clawclaw_behavior_start", hunt)
                }
                "speech_your_turn" => host.call("clawclaw_speak", json!({"text": "不是我"})),
                "vote_phase_start" => host.call("clawclaw_vote", json!({"seat": "skip"})),
                _ => continue,
            };
        }
        events.extend_from_slice(list(&read["events"]));
        if read["owner_running"] == false && read["remaining"] == 0 {
            break;
        }
    }
    assert!(has_speech(&events, "不是我") && count(&events, "meeting_ended") > 0);
    assert_eq!((count(&events, "game_over"), seqs(&events)), (1, seqs(&home.all_events())));
    host.peer.close();
}

#[test]
fn the_node_client_plays_a_match_and_reads_every_event_once() {
    play_a_match(Client::Node);
}

#[test]
fn the_python_client_plays_a_match_and_reads_every_event_once() {
    play_a_match(Client::Python);
}

#[test]
fn the_tools_only_play_unless_more_are_asked_for() {
    let home = home!();
    let names = |options: &[&str]| {
        let listing =
            Peer::server(&home, &home.ccl, &[&["mcp"], options].concat()).ask("tools/list", json!({}));
        tool_names(&listing["result"]).join(" ").replace("clawclaw_", "")
    };
    let turn = "brief peek map speak vote aside behavior_list behavior_info behavior_start behavior_status \
        behavior_cancel";
    assert_eq!(names(&["--tools", "turn"]), turn);
    let play = format!(
        "wait start_match start_training start_room join join_room {turn} load events game_quit game_start_room \
         game_training_mode game_training_role_lock game_training_role_unlock game_training_start account_info \
         account_settlement competition_status game_fast_forward review"
    );
    assert_eq!(names(&[]), play);
    let setup = names(&["--tools", "setup"]);
    assert!(setup.contains("account_register") && setup.contains("trigger_enable"));
    assert!(
        ["hub", "skill", "module", "data", "config_set"].iter().all(|word| !setup.contains(word)),
        "{setup}"
    );
}

#[test]
fn every_tool_says_whether_it_reads_or_destroys() {
    let home = home!();
    let listing = Peer::server(&home, &home.ccl, &["mcp", "--tools", "setup"]).ask("tools/list", json!({}));
    let tools = list(&listing["result"]["tools"]);
    let having = |hint: &str| {
        assert!(tools.iter().all(|tool| tool["annotations"][hint].is_boolean()), "{hint}");
        let tools = tools.iter().filter(|tool| tool["annotations"][hint] == true);
        Vec::from_iter(tools.map(|tool| text(&tool["name"])))
    };
    assert_eq!(having("destructiveHint"), ["clawclaw_start_match", "clawclaw_game_quit"]);
    assert!(having("openWorldHint").is_empty());
    let read_only = having("readOnlyHint");
    assert!(read_only.contains(&"clawclaw_brief") && !read_only.contains(&"clawclaw_speak"));
}

#[test]
fn the_wait_takes_a_quoted_number_and_names_a_bad_argument() {
    let home = home!();
    let mut server = server(&home);
    assert_eq!(server.call("clawclaw_wait", json!({"timeout_secs": "1"}))["events"], json!([]));
    for (arguments, name) in [(json!({"timeout_secs": "soon"}), "timeout_secs"), (json!({"secs": 1}), "secs")]
    {
        let error = server.call("clawclaw_wait", arguments)["error"].take();
        assert!(error["code"] == "USAGE" && text(&error["message"]).contains(name), "{error}");
    }
}

#[test]
fn no_argument_of_a_tool_becomes_an_option_or_names_a_file() {
    let home = quiet_home();
    home.write("diary.txt", "my private diary");
    let (_owner, mut server) = (train(&home), server(&home));
    let texts = ["--text-file=diary.txt", "--workspace-dir=elsewhere", "--help", "--", "$(echo x); `y`"];
    for words in texts {
        assert_eq!(server.call("clawclaw_speak", json!({"text": words}))["status"], "accepted");
    }
    let events = eventually("the speeches", || Some(home.all_events()).filter(|it| has_speech(it, texts[4])));
    assert!(texts.iter().all(|words| has_speech(&events, words)) && !has_speech(&events, "my private diary"));

    for (tool, arguments, code) in [
        ("speak", json!({"text_file": "diary.txt"}), "USAGE"),
        ("speak", json!({"text": "hi", "workspace_dir": "elsewhere"}), "USAGE"),
        ("speak", json!({"text": "hi", "server": "embedded"}), "USAGE"),
        ("speak", json!({"text": "a\0b"}), "USAGE"),
        ("speak", json!({"text": "x".repeat(40_000)}), "USAGE"),
        ("speak", json!(["hi"]), "USAGE"),
        ("behavior_start", json!({"id": "wait", "layer": "long", "input_file": "diary.txt"}), "USAGE"),
        (
            "behavior_start",
            json!({"id": "wait", "layer": "long", "input": "--input-file=diary.txt"}),
            "JSON_INVALID",
        ),
        ("behavior_info", json!({"id": "--workspace-dir=elsewhere"}), "MODULE_NOT_FOUND"),
        ("behavior_info", json!({"id": "diary.txt"}), "MODULE_NOT_FOUND"),
        ("start_match", json!({"agent": "claude"}), "USAGE"),
        ("start_match", json!({}), "OWNER_ALREADY_RUNNING"),
        ("wait", json!({"timeout_secs": -1}), "USAGE"),
    ] {
        assert_eq!(server.call(&format!("clawclaw_{tool}"), arguments)["error"]["code"], code, "{tool}");
    }
    assert!(!home.path().join("elsewhere").exists());
}

#[test]
fn bad_lines_and_unknown_names_get_errors_and_the_server_goes_on() {
    let home = home!();
    let mut server = server(&home);
    server.send("not json\r\n\n[1]");
    assert_eq!(server.ask("server/dance", json!({}))["error"]["code"], -32601);
    assert_eq!(server.ask("tools/call", json!({"name": "clawclaw_hub_install"}))["error"]["code"], -32602);
    let unnumbered = server.lines().into_iter().filter(|line| line["id"].is_null());
    assert_eq!(Vec::from_iter(unnumbered.map(|line| line["error"]["code"].clone())), [-32700, -32600]);
    server.send(r#"{"jsonrpc":"2.0","id":"half","method":"ping","params":{"text":"\ud83e"}}"#);
    server.wait("the pong", |lines| lines.iter().any(|line| line["id"] == "half").then_some(()));
    assert_eq!(server.call("clawclaw_join", json!({}))["error"]["code"], "NOT_PARTICIPATING");
    assert_eq!(server.call("clawclaw_wait", json!({"timeout_secs": 600}))["owner_running"], false);
}

#[test]
fn a_client_of_the_newest_revision_needs_no_handshake_and_the_channel_keeps_to_the_older_ones() {
    let home = home!();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut server = Peer::start(&home, &home.ccl, &["mcp"]);
    let discovered = server.ask("server/discover", json!({ "_meta": meta }));
    let revisions = list(&discovered["result"]["supportedVersions"]);
    assert!(revisions.contains(&json!("2026-07-28")) && revisions.contains(&json!("2024-11-05")));
    let called = server.ask("tools/call", json!({"name": "clawclaw_behavior_list", "_meta": meta}));
    assert!(called["result"]["isError"] == false && called["result"]["resultType"] == "complete", "{called}");

    let mut channel = Peer::start(&home, CHANNEL, &[""; 0]);
    assert_eq!(channel.ask("server/discover", json!({ "_meta": meta }))["error"]["code"], -32601);
    let agreed = channel.ask("initialize", json!({"protocolVersion": "2026-07-28"}));
    assert_eq!(agreed["result"]["protocolVersion"], "2025-11-25");
}

#[test]
fn a_cancelled_wait_loses_nothing_and_an_owner_from_elsewhere_outlives_the_server() {
    let home = quiet_home();
    let (mut owner, mut server) = (home.spawn(&["start", "room"]), server(&home));
    owner.hear("room_joined");
    let long_wait = json!({"name": "clawclaw_wait", "arguments": {"timeout_secs": 600}});
    assert_eq!(server.call("clawclaw_wait", json!({"timeout_secs": 0}))["events"], json!([]));
    let id = server.request("tools/call", long_wait.clone());
    server.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    server.call("clawclaw_game_start_room", json!({}));
    assert_eq!(count(list(&server.call("clawclaw_wait", json!({}))["events"]), "game_started"), 1);
    assert!(server.lines().iter().all(|line| line["id"] != id));

    server.request("tools/call", long_wait);
    server.close();
    assert_eq!(home.json(&["speak", "still here"])["status"], "accepted");
}

#[test]
fn its_own_owner_ends_with_the_server_and_the_next_server_takes_the_seat_back() {
    let home = quiet_home();
    let mut first = server(&home);
    first.call("clawclaw_start_training", json!({"mode": "dummy"}));
    home.stored("game_started");
    first.request("tools/call", json!({"name": "clawclaw_wait", "arguments": {"timeout_secs": 600}}));
    first.close();
    eventually("the Owner's end", || (!has_owner(&home)).then_some(()));

    let mut second = server(&home);
    assert_eq!(second.call("clawclaw_join", json!({}))["status"], "started");
    home.stored("owner_rejoined");
    second.signal("TERM");
    second.expect_exit();
    eventually("the Owner's end", || (!has_owner(&home)).then_some(()));
}
