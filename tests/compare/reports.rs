use std::process::{Command, Stdio};
use std::{env, fs};

use ccl_test_support::guest::Guest;
use ccl_test_support::{Home, Ran, repository};
use serde_json::{Value, json};

use crate::{arena, assert_fails, lab, printed, sum_over_roles};

const QUICK_RUN: &str = "run --games 9 --rules instant.toml --seat broken.wasm";

/// Saves the shards of a quick run as `1.json` to `3.json`.
fn three_shards(home: &Home) -> [String; 3] {
    [1, 2, 3].map(|index| {
        let shard = printed(home, &format!("{QUICK_RUN} --shard {index}/3"));
        home.write(format!("{index}.json"), &shard);
        shard
    })
}

#[test]
fn four_shards_under_gnu_parallel_give_the_table_of_one_run() {
    let home = lab();
    let run = "run --seed 7 --games 22 --rules small.toml --seat patrol,sightings --seat broken.wasm";
    let mut parallel = Command::new("parallel");
    parallel.env_clear().env("PATH", env::var_os("PATH").unwrap());
    parallel.envs(home.command(&[""]).get_envs().filter_map(|(name, value)| Some((name, value?))));
    parallel.current_dir(home.path()).stdin(Stdio::null()).args(["--quote", "--jobs", "4"]).arg(&home.ccl);
    let ran = Ran::of(parallel.args(arena(run)).args(["--shard", "{}/4", ":::", "3", "1", "4", "2"]));
    assert_eq!((ran.status, ran.stdout.lines().count()), (Some(0), 4), "{}", ran.stderr);
    home.write("shards.json", ran.stdout);

    let whole = home.json(&arena(&format!("{run} --fresh --json")));
    let report = home.json(&arena("report shards.json --json"));
    for field in ["run", "standings", "games", "wins", "modules", "faults", "fault_details"] {
        assert!(!report[field].is_null() && report[field] == whole[field], "{field}: {report}\n{whole}");
    }
    home.write("whole.json", whole.to_string());
    assert_eq!(home.json(&arena("report whole.json --json")), report);
    let text = printed(&home, "report shards.json");
    let (heading, tables) = text.split_once("\n\n").unwrap();
    assert_eq!(heading, "22 games from seed 7, in 4 shards.");
    assert!(printed(&home, &format!("{run} --fresh")).ends_with(tables), "{text}");

    for (name, seats, faulted) in [
        ("ccl/patrol,ccl/sightings", &[1][..], 0),
        ("local/broken", &[2], 22),
        ("ccl/autoplay", &[3, 4, 5, 6], 0),
    ] {
        let standing = report["standings"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert_eq!((&standing["seats"], &standing["faulted_games"]), (&json!(seats), &json!(faulted)));
        assert_eq!(sum_over_roles(standing, "/games"), 22 * seats.len() as u64);
        assert_eq!(standing["wins"], sum_over_roles(standing, "/wins"));
    }
}

#[test]
fn a_missing_or_repeated_shard_is_named() {
    let home = lab();
    home.write("copy.json", &three_shards(&home)[0]);
    assert_fails(&home, "report 3.json 1.json", "SHARD_MISSING", &["shard 2/3 is missing"]);
    let both = ["shard 1/3 is repeated, in 1.json and copy.json", "shard 3/3 is missing"];
    assert_fails(&home, "report 1.json 2.json copy.json", "SHARD_REPEATED", &both);

    home.write("lone.json", printed(&home, "run --rules instant.toml --games 1000000 --shard 2/1000000"));
    assert_fails(&home, "report lone.json", "SHARD_MISSING", &["shard 21/1000000 is missing; 999979 more"]);
}

#[test]
fn a_shard_of_another_run_is_named_with_what_differs_even_when_it_comes_first() {
    let home = lab();
    let [_, second, _] = three_shards(&home);
    home.write("rebuilt.wasm", Guest::behavior("broken").build());
    home.write("longer.toml", "seats = 6\ngame_secs = 2");
    home.write("other/config.toml", "[limits]\nmemory_mib = 65");
    let stray = |old, new| printed(&home, &format!("{QUICK_RUN} --shard 2/3").replace(old, new));
    for (shard, difference) in [
        (stray("run", "run --seed 2"), "--seed 2 in place of 1"),
        (stray("9", "10"), "--games 10 in place of 9"),
        (stray("2/3", "2/4"), "4 shards in place of 3"),
        (stray("instant", "longer"), "other rules"),
        (stray("broken", "rebuilt"), "in seat 1 another build of local/broken"),
        (stray("broken.wasm", "patrol"), "in seat 1 ccl/patrol in place of local/broken"),
        (stray("run", "run --workspace-dir other"), "limits.memory_mib 65 in place of 64"),
        (second.replace("\"ccl\":\"", "\"ccl\":\"9"), concat!("ccl 9", env!("CARGO_PKG_VERSION"))),
    ] {
        home.write("stray.json", shard);
        let words = format!("in stray.json does not match 1.json: it has {difference}");
        assert_fails(&home, "report stray.json 1.json 3.json", "SHARD_MISMATCH", &[&words]);
    }
}

#[test]
fn neither_paths_nor_jobs_nor_the_rules_spelling_make_another_run() {
    let home = lab();
    three_shards(&home);
    let expected = home.json(&arena("report 1.json 2.json 3.json --json"));
    home.write("far/away.wasm", fs::read(home.path().join("broken.wasm")).unwrap());
    home.write("far/rules.toml", "# Short.\r\ngame_secs = 1.0\r\nseats = 6\r\n");
    let line =
        "run --games 9 --rules far/rules.toml --seat far/away.wasm --jobs 3 --record games --shard 2/3";
    home.write("2.json", printed(&home, line));
    assert_eq!(home.json(&arena("report 1.json 2.json 3.json --json")), expected);
}

#[test]
fn shards_are_read_as_shells_save_them() {
    let home = lab();
    let shards = three_shards(&home);
    let expected = home.json(&arena("report 1.json 2.json 3.json --json"));
    let windows = shards.each_ref().map(|shard| format!("\u{feff}{shard}").replace('\n', "\r\n"));
    let pretty = format!("{:#}", serde_json::from_str::<Value>(&shards[2]).unwrap());
    home.write("from pc/一.json", &windows[0]);
    home.write("from pc/2.json", Vec::from_iter(windows[1].encode_utf16().flat_map(u16::to_le_bytes)));
    home.write("from pc/3.json", pretty);
    home.write("from pc/notes.txt", "Not a shard.");
    home.write("from pc/._2.json", "What macOS leaves beside a copy.");
    home.write("joined.log", windows.join("\n"));
    for given in ["from pc", "joined.log"] {
        assert_eq!(home.json(&["arena", "report", given, "--json"]), expected);
    }
}

#[test]
fn a_file_that_is_no_whole_shard_is_named_with_the_cause() {
    let home = lab();
    let [_, shard, _] = three_shards(&home);
    let failure = home.run(&arena("run --seat nobody --shard 2/3 --json")).stdout;
    for (contents, code, cause) in [
        (String::new(), "SHARD_INVALID", "empty"),
        (shard[..shard.len() / 2].into(), "SHARD_INVALID", "cut short"),
        (format!("{shard}Connection closed.\n"), "SHARD_INVALID", "line 2"),
        (failure, "SHARD_INVALID", "its job failed"),
        ("{\"verdict\": \"a\"}".into(), "SHARD_INVALID", "not the output of"),
        (shard.replace("\"seed\":5", "\"seed\":4"), "SHARD_INVALID", "not those of shard 2/3"),
        (shard.replace("2/3", "0/0"), "SHARD_INVALID", "damaged"),
        ("{\"format\": \"ccl.run\", \"version\": 2}".into(), "FORMAT_TOO_NEW", "version 2"),
    ] {
        home.write("2.json", contents);
        assert_fails(&home, "report 1.json 2.json 3.json", code, &["2.json: ", cause]);
    }
    fs::File::create(home.path().join("huge.json")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_fails(&home, "report huge.json", "FILE_TOO_LARGE", &["huge.json"]);
    assert_fails(&home, "report absent.json", "FILE_NOT_FOUND", &["absent.json"]);
}

#[test]
fn a_shard_is_one_of_n_and_has_a_game() {
    let home = lab();
    for shard in ["0/4", "5/4", "1/0", "1", "a/b"] {
        assert_fails(&home, &format!("run --games 8 --shard {shard}"), "USAGE", &["I from 1 to N"]);
    }
    assert_fails(&home, "run --games 3 --shard 1/4", "USAGE", &["more shards than games"]);
}

#[test]
fn two_builds_of_one_module_have_a_row_each() {
    let home = lab();
    home.write("mended.wasm", Guest::behavior("broken").build());
    let result = home.json(&arena(&format!("{QUICK_RUN} --seat mended.wasm --json")));
    let names = result["standings"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap());
    let builds: Vec<_> = names.filter(|name| name.starts_with("local/broken#")).collect();
    assert!(builds.len() == 2 && builds[0] != builds[1], "{result}");
}

#[test]
fn a_shard_of_format_1_still_opens() {
    let file = repository().join("tests/compare/format-1.json");
    let report = lab().json(&["arena", "report", file.to_str().unwrap(), "--json"]);
    let saved: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(report["standings"], saved["standings"]);
}
