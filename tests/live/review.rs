use std::fs;

use ccl_test_support::{eventually, home};
use serde_json::json;

use crate::next::{Detached, next_until};
use crate::playing::{STAGED_DEAL, STAGED_RULES};

#[test]
fn a_match_is_reviewed_only_after_its_end_and_the_story_outlives_the_server() {
    let operator = home!();
    operator.write("deal.json", STAGED_DEAL);
    let mut arena = operator.serve(STAGED_RULES, &["--deal", "deal.json", "--speed", "5"]);
    let Detached(home) = &Detached(home!().playing_at(&arena.url, "liar"));
    assert_eq!(home.error(&["review"])["code"], "GAME_NOT_FOUND");
    home.json(&["start", "match", "--detach"]);
    next_until(home, "plan");
    home.json(&["behavior", "start", "report-body", "--layer", "short"]);
    next_until(home, "speech");
    home.json(&["speak", "I was in the bridge. I saw seat 2 kill seat 4."]);
    next_until(home, "vote");
    assert_eq!(home.error(&["review"])["code"], "GAME_IN_PROGRESS");
    home.json(&["behavior", "start", "hunt", "--layer", "short", "--set", "max_witnesses=9"]);
    home.json(&["vote", "2"]);
    home.json(&["game", "quit"]);

    let review = eventually("the whole story", || {
        Some(home.run(&["review"]).json()).filter(|it| it["truth"] == "full")
    });
    assert!(review.to_string().len() < 4096);
    assert_eq!((&review["role"], review["roles"].as_array().unwrap().len()), (&json!("crab_generic"), 6));
    let meeting = &review["meetings"][0];
    assert_eq!(meeting["ballots"][0], json!({"seat": 1, "vote": 2}));
    let own = meeting["claims"].as_array().unwrap().iter().filter(|claim| claim["seat"] == 1);
    let verdicts = Vec::from_iter(own.map(|claim| json!([claim["kind"], claim["verdict"]])));
    assert_eq!(verdicts, [json!(["in_room", "true"]), json!(["killed", "false"])]);

    arena.process.kill();
    assert_eq!(home.json(&["review", "--game", "1"]), review);
    let record = home.json(&["review", "--all"]);
    assert_eq!((&record["games"], &record["roles"]["crab_generic"]["games"]), (&json!(1), &json!(1)));
    let page = home.json(&["game", "watch", "--game", "1"])["page"].take();
    let folder = std::path::Path::new(page.as_str().unwrap()).parent().unwrap();

    // With no story, as on a server that gives none, only what the player knew is judged.
    fs::remove_dir_all(folder.with_file_name("stories")).unwrap();
    let own_view = home.json(&["review"]);
    assert_eq!(own_view["truth"], "own_view");
    assert_eq!(own_view["meetings"][0]["ballots"][0], meeting["ballots"][0]);
    assert_eq!(own_view["meetings"][0]["claims"][0]["verdict"], "true");
    assert_eq!(home.error(&["review", "--game", "2"])["code"], "GAME_NOT_FOUND");
}
