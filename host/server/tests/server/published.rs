//! Play by the published guide alone.

use std::collections::BTreeSet;

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::support::arena::{Arena, add_body, rules, with_timeout};
use crate::support::raw::{Raw, send};

/// One report, one meeting and two tasks win it.
async fn short_game(extensions: bool) -> Arena {
    Arena::new(|options| {
        (options.rules, options.extensions, options.speed) = (rules("task_goal = 2"), extensions, 50.0);
        options.embedded = true;
        add_body(options, 2);
    })
    .await
}

fn decide(state: &Value) -> Option<Value> {
    let (you, meeting) = (&state["you"], &state["meeting"]);
    if state["phase"] == "meeting" {
        return match meeting["sub_phase"].as_str()? {
            "vote" => Some(json!({ "action": "vote", "target": "skip" })),
            _ if meeting["current_speaker"] == you["name"] => {
                Some(json!({ "action": "speech", "text": "不是我 🦞" }))
            }
            _ => None,
        };
    }
    if state["nearby_corpses"][0]["name"].is_string() {
        return Some(json!({ "action": "report", "thinking_content": "a body" }));
    }
    let task = state["your_tasks"].as_array()?.iter().find(|task| task["status"] != "completed")?;
    let offset = |axis: &str| task[axis].as_f64().unwrap() - you[axis].as_f64().unwrap();
    match offset("x").hypot(offset("y")) {
        _ if you["currently_moving"] == true || you["doing_task"] == true => None,
        ..100.0 => Some(json!({ "action": "task", "task_name": task["name"] })),
        _ => Some(json!({ "action": "move", "target_x": task["x"], "target_y": task["y"] })),
    }
}

fn types(events: &[Value]) -> BTreeSet<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}

async fn assert_won(lobby: &Raw, events: &[Value]) {
    let expected =
        ["role_assigned", "meeting_start", "vote_cast", "meeting_ended", "task_completed", "task_assigned"];
    assert!(types(events).is_superset(&expected.into()), "{:?}", types(events));
    assert_eq!(events.iter().filter(|event| event["text"] == "不是我 🦞").count(), 1);
    let settlement = lobby.get("/game/settlement").await["data"].take();
    assert_eq!((&settlement["you_won"], &settlement["winning_faction"]), (&json!(true), &json!("lobster")));
    // Six lobsters share nine tenths of ten stakes.
    assert_eq!((&settlement["beans_change"], &settlement["elo_change"]), (&json!(50), &json!(10)));
    assert_eq!(settlement["all_roles"].as_array().unwrap().len(), 10);
    let me = json!({ "name": "小虾", "beans": 1050, "elo": 1010, "games_played": 1, "games_won": 1 });
    assert_eq!(lobby.get("/agents/me").await["data"], me);
    assert_eq!(lobby.get("/economy/balance").await["data"]["beans"], 1050);
    assert_eq!(lobby.get("/leaderboard").await["data"][0]["name"], "小虾");
}

#[tokio::test]
async fn a_polling_client_plays_a_match() {
    let arena = short_game(true).await;
    let lobby = Raw::register(&arena.url, "小虾").await;
    let game = lobby.enter_match().await;
    let map = game.get("/game/map").await["data"].take();
    let task = &map["your_tasks"][0];
    let room = map["rooms"].as_array().unwrap().iter().find(|room| room["id"] == task["room"]).unwrap();
    assert_eq!(room["task_locations"][task["name"].as_str().unwrap()], json!([task["x"], task["y"]]));
    assert!(map["all_task_locations"].as_array().unwrap().iter().any(|site| site["faction"] == "crab"));
    let refusal = game.post("/game/action", json!({ "action": "kill", "target": "bot-4" })).await;
    assert_eq!(refusal["error"], json!({ "code": "ACTION_FAILED", "message": "role_cannot_kill" }));
    assert_eq!(game.post("/game/leave", json!({})).await["error"]["code"], "PLAYER_ALIVE");

    let mut events = Vec::new();
    let ending = with_timeout(async {
        loop {
            let (status, mut reply) = send(game.request(Method::GET, "/game/current")).await;
            if status != 200 {
                return (status, reply["error"]["code"].take());
            }
            events.append(reply["data"]["new_events"].as_array_mut().unwrap());
            match decide(&reply["data"]) {
                Some(action) => drop(game.post("/game/action", action).await),
                None => tokio::time::sleep(std::time::Duration::from_millis(10)).await,
            }
        }
    });
    assert_eq!(ending.await, (404, json!("NO_ACTIVE_GAME")));
    assert_won(&lobby, &events).await;
}

#[tokio::test]
async fn a_streaming_client_plays_a_match_with_the_extensions_off() {
    let arena = short_game(false).await;
    let lobby = Raw::register(&arena.url, "小虾").await;
    assert_eq!(lobby.get("/extensions").await["error"]["code"], "NOT_FOUND");
    let mut stream = lobby.enter_match().await.stream().await;
    stream.say("ping").await;
    let (mut events, mut results, mut pongs, mut is_waiting) = (Vec::new(), Vec::new(), 0, false);
    while let Some(mut message) = stream.next().await {
        match message["type"].as_str() {
            Some("event_batch") => events.append(message["data"].as_array_mut().unwrap()),
            Some("action_result") => (is_waiting, _) = (false, results.push(message)),
            Some("state") if !is_waiting => {
                if let Some(action) = decide(&message["data"]) {
                    stream.say(json!({ "type": "action", "data": action })).await;
                    is_waiting = true;
                }
            }
            _ => pongs += usize::from(message == "pong"),
        }
    }
    assert_eq!(pongs, 1);
    assert!(results.iter().any(|result| result["data"]["distance"].as_f64() > Some(0.0)));
    assert!(types(&events).is_superset(&["player_spotted", "game_over"].into()));
    assert_won(&lobby, &events).await;
}

#[tokio::test]
async fn half_an_emoji_costs_one_character_and_nonsense_costs_one_action() {
    let arena = Arena::new(|options| options.embedded = true).await;
    let game = Raw::register(&arena.url, "a").await.enter_match().await;
    let mut stream = game.stream().await;
    for nonsense in ["{", r#"{"type":"action","data":{"action":"fly"}}"#] {
        stream.say(nonsense).await;
        assert!(
            stream.next_of("action_result").await["error"].as_str().unwrap().starts_with("invalid_action")
        );
    }
    stream.say(r#"{"type":"action","data":{"action":"speech","text":"hi \ud83e!"}}"#).await;
    assert_eq!(stream.next_of("action_result").await["success"], true);
    while !stream.next_of("event_batch").await.to_string().contains("hi \u{fffd}!") {}
}

#[tokio::test]
async fn older_clients_register_with_json_and_queue_under_the_old_name() {
    let arena = Arena::new(|options| options.fill_after = std::time::Duration::MAX).await;
    let stranger = Raw::stranger(&arena.url);
    let account =
        stranger.post("/agents/register", json!({ "name": "old", "persona_id": 3 })).await["data"].take();
    assert!(account["persona_prompt"].is_string() && account["beans"] == 1000);
    let raw = Raw { key: account["api_key"].as_str().unwrap().into(), ..stranger };
    assert!(raw.key.starts_with("arena_"));
    assert_eq!(raw.post("/queue/join", json!({ "game_type": "chess" })).await["success"], false);
    assert_eq!(raw.post("/queue/join", json!({ "game_type": "shrimp_crab" })).await["data"]["position"], 1);
    let (_, left) = send(raw.request(Method::DELETE, "/queue/leave?game_type=shrimp_crab")).await;
    assert_eq!(left["data"]["status"], "not_in_queue");
    assert_eq!(
        raw.post("/agents/register", json!({ "name": "b", "persona_id": 13 })).await["success"],
        false
    );
}

#[tokio::test]
async fn audio_of_ten_megabytes_is_served_back_and_one_byte_more_is_refused() {
    let arena = Arena::new(|_| {}).await;
    let raw = Raw::register(&arena.url, "a").await;
    let upload = async |name: &'static str, bytes: usize| {
        let form = Form::new().part("file", Part::bytes(vec![7; bytes]).file_name(name));
        send(raw.request(Method::POST, "/agents/upload_audio").multipart(form)).await.1
    };
    let reply = upload("../../voice.MP3", 10 << 20).await;
    let served = raw.http.get(reply["data"]["audio_url"].as_str().unwrap()).send().await.unwrap();
    assert_eq!(served.headers()["content-type"], "audio/mpeg");
    assert!(served.bytes().await.unwrap() == vec![7; 10 << 20]);
    assert_eq!(upload("voice.mp3", (10 << 20) + 1).await["error"]["code"], "PAYLOAD_TOO_LARGE");
    assert_eq!(upload("page.html", 1).await["error"]["code"], "UNSUPPORTED_AUDIO");
    std::fs::write(arena.options.database.with_file_name("private.mp3"), "x").unwrap();
    assert_eq!(raw.get("/audio/..%2Fprivate.mp3").await["error"]["code"], "NOT_FOUND");
}
