use serde_json::json;

use crate::{arena, assert_fails, killer, lab, printed};

const TABLE: &str = "--rules quick.toml --role crab_generic --opponents idle.wasm";
const INPUTS: &str = "[inputs]\ntype = 'object'\n[inputs.properties]\n\
    mode = { type = 'string', enum = ['calm', 'meek', 'very-bloodthirsty', 'mild'], default = 'calm' }\n\
    unused = { type = 'integer', minimum = 1, maximum = 9, default = 1 }\n\
    label = { type = 'string', default = '' }";

#[test]
fn the_one_input_that_wins_is_found_confirmed_and_named_with_any_jobs() {
    let home = lab();
    // Only the longest mode makes the inputs this long.
    let planted = killer("planted", "(i32.gt_u (global.get $length) (i32.const 44))")
        .define("(global $length (mut i32) (i32.const 0))")
        .start("(global.set $length (local.get 1))");
    home.write("planted.wasm", planted.manifest(INPUTS).build());
    let tune =
        |options: &str| home.json(&arena(&format!("tune planted.wasm {TABLE} --games 600 {options} --json")));
    let result = tune("--jobs 1 --fresh");
    assert_eq!((&result["improved"], &result["inputs"]["mode"]), (&json!(true), &json!("very-bloodthirsty")));
    assert!(
        result["confirmation"]["interval"][0].as_f64().unwrap() > 0.0
            && result["games"].as_u64().unwrap() <= 600
    );
    let matters =
        result["importance"].as_array().unwrap().iter().map(|it| json!([it["input"], it["matters"]]));
    assert_eq!(Vec::from_iter(matters), [json!(["mode", true]), json!(["unused", false])]);
    assert_eq!(result, tune("--jobs 3"));

    let text = printed(&home, &format!("tune planted.wasm {TABLE} --games 100 --param unused=2..5"));
    assert!(text.starts_with("Nothing was found to help"), "{text}");
    assert_fails(&home, "tune planted.wasm --param unused=0..5", "INPUT_INVALID", &["unused", "--param"]);
    assert_fails(&home, "tune planted.wasm --param unused=5..2", "USAGE", &["LOW below HIGH"]);
    assert_fails(&home, "tune planted.wasm --param speed=1..2", "INPUT_INVALID", &["speed", "mode"]);
    assert_fails(&home, "tune idle.wasm", "NOTHING_TO_TUNE", &["minimum"]);
}
