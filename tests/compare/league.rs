use std::fs;

use ccl_test_support::Home;
use ccl_test_support::guest::Guest;
use serde_json::{Value, json};

use crate::{arena, assert_fails, killer, lab};

const LEAGUE: &str = "league entrants --rules quick.toml --games 180";

/// As the crab, they kill in every game, in half of the games, and in none.
fn with_entrants() -> Home {
    let home = lab();
    let coin = killer("b-sometimes", "(global.get $heads)")
        .define("(global $heads (mut i32) (i32.const 0))")
        .start("(global.set $heads (f64.lt (call $random) (f64.const 0.5)))");
    home.write("entrants/1.wasm", killer("a-never", "(i32.const 0)").build());
    home.write("entrants/2.wasm", coin.build());
    home.write("entrants/3.wasm", killer("c-always", "(i32.const 1)").build());
    home.write("entrants/4.wasm", Guest::perception("watcher", &[]).build());
    home
}

fn names(result: &Value) -> Value {
    result["standings"].as_array().unwrap().iter().map(|standing| standing["name"].clone()).collect()
}

#[test]
fn modules_of_known_strength_are_ranked_in_order_and_shards_merge_to_the_same() {
    let home = with_entrants();
    let whole = home.json(&arena(&format!("{LEAGUE} --jobs 1 --html out/league.html --json")));
    assert_eq!(names(&whole), json!(["local/c-always", "local/b-sometimes", "local/a-never"]));
    assert!(whole["warnings"][0].as_str().unwrap().contains("local/watcher"));
    let standings = whole["standings"].as_array().unwrap();
    let as_crab =
        |rank: usize, end: usize| standings[rank]["roles"]["crab_generic"]["interval"][end].as_f64().unwrap();
    assert!(as_crab(0, 0) > as_crab(1, 1) && as_crab(1, 0) > as_crab(2, 1));
    assert!(standings.iter().all(|it| it["games"] == 360 && it["roles"]["crab_generic"]["games"] == 60));

    let page = fs::read_to_string(home.path().join("out/league.html")).unwrap();
    let links = Vec::from_iter(page.split("href=\"").skip(1).map(|rest| rest.split('#').next().unwrap()));
    assert!(
        links.len() >= 5 && links.iter().all(|link| home.path().join("out").join(link).is_file()),
        "{links:?}"
    );

    for shard in 1..=2 {
        home.write(
            format!("shards/{shard}.json"),
            home.run(&arena(&format!("{LEAGUE} --fresh --shard {shard}/2"))).stdout,
        );
    }
    assert_eq!(home.json(&arena("report shards --html merged.html --json"))["standings"], whole["standings"]);
    assert!(fs::read_to_string(home.path().join("merged.html")).unwrap().contains("local/c-always"));
    assert_fails(&home, "league idle.wasm idle.wasm", "USAGE", &["two different entrants"]);
}
