//! A recording is anyone's file, and cannot raise a limit.

use ccl_test_support::guest::{Guest, log, on_call, repeat};
use serde_json::json;

use crate::{arena, lab};

#[test]
fn a_recording_made_under_higher_limits_is_run_again_under_ours_and_says_so() {
    for (limit, low, code, fault) in [
        ("behavior_fuel", 100_000, repeat(100_000, ""), "fuel"),
        ("output_kib", 1, log(&"x".repeat(2000)), "output"),
        ("memory_mib", 2, "(drop (memory.grow (i32.const 64)))".into(), "memory"),
    ] {
        let home = lab();
        home.write("greedy.wasm", Guest::behavior("greedy").call(on_call(2, code)).build());
        let seats = "--seat greedy.wasm --opponents greedy.wasm";
        let run = home.json(&arena(&format!("run --rules instant.toml {seats} --record games --json")));
        let verify = ["replay", "games/seed-1.cclrec", "--verify", "--json"];
        assert_eq!((&run["faults"], &home.json(&verify)["warnings"]), (&json!(0), &json!([])));

        home.json(&["config", "set", &format!("limits.{limit}"), &low.to_string(), "--json"]);
        let ran = home.run(&verify);
        let result = ran.json();
        assert_eq!(result["difference"]["replayed"]["calls"][0]["result"]["Err"]["kind"], fault, "{limit}");
        assert!(ran.status == Some(1) && result["warnings"][0].as_str().unwrap().contains(limit), "{result}");
        assert!(home.run(&verify[..3]).stderr.contains(limit));
    }
}
