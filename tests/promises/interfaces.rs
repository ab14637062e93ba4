//! Commands, flags, settings, error codes, routes and WIT.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;

use ccl_error::Code;
use ccl_manifest::sha256_hex;
use ccl_test_support::{Home, home, repository};
use strum::IntoEnumIterator;

use crate::released::{assert_listed, files_in, promised};

/// For adapters, and left out of the help.
const HIDDEN: [&str; 5] =
    ["_schema", "game start", "game create-room", "game join-room", "game training create"];

/// They look like codes in the source, and are only words in text, or ccl's own business.
const NOT_CODES: [&str; 13] = [
    "ACTIONS",
    "COMPONENT",
    "FAILED",
    "LEVEL",
    "MALLOC_ARENA_MAX",
    "MODULE",
    "MODULES",
    "OUT_DIR",
    "PLATFORM",
    "POINTS",
    "PROBLEM",
    "VACUUM",
    "_CCL_ACCOUNT",
];

fn list_commands(home: &Home, command: &str, listed: &mut BTreeSet<String>) {
    let ran = home.run(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>());
    assert_eq!(ran.status, Some(0), "{ran:#?}");
    listed.insert(format!("ccl {command}").trim().into());
    let mut heading = "";
    for line in ran.stdout.lines() {
        let words = line.trim_start().split("  ").next().unwrap();
        match (line.len() - line.trim_start().len(), heading) {
            (0, _) => heading = line,
            (2, "Commands:") if words != "help" => {
                list_commands(home, format!("{command} {words}").trim(), listed)
            }
            (2 | 6, "Options of every command:") if !command.is_empty() => {}
            (2 | 6, _) if words.starts_with('-') && !words.contains("--help") => {
                let flags = words.split([',', ' ']).filter(|word| word.starts_with('-'));
                let value = if words.contains('<') { " VALUE" } else { "" };
                listed.extend(flags.map(|flag| format!("ccl {command} {flag}{value}").replace("  ", " ")));
            }
            _ => {}
        }
    }
}

#[test]
fn every_released_command_and_flag_is_still_there() {
    let (home, mut listed) = (home!(), BTreeSet::new());
    [""].iter().chain(&HIDDEN).for_each(|command| list_commands(&home, command, &mut listed));
    assert_listed("commands.txt", &listed);
}

/// The tests of each failure show when it is given. This shows that none is renamed or dropped.
#[test]
fn every_released_error_code_and_variable_is_still_in_the_source() {
    let is_code = |word: &str| word.len() > 4 && word.chars().all(|it| it.is_ascii_uppercase() || it == '_');
    let mut codes = BTreeSet::new();
    for path in files_in(&repository().join("host"), "rs") {
        if path.strip_prefix(repository()).unwrap().iter().any(|part| part == "tests" || part == "tests.rs") {
            continue;
        }
        if path.ends_with("error/src/code.rs") {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let words = source.split('"').filter(|word| is_code(word) && !word.starts_with("CARGO"));
        codes.extend(words.map(str::to_owned));
        // A code that is only declared can never be given.
        let is_given = |code: &Code| {
            [format!("Code::{code:?}"), format!(": {code:?},")].iter().any(|it| source.contains(it))
        };
        codes.extend(Code::iter().filter(is_given).map(|code| code.to_string()).filter(|code| is_code(code)));
    }
    codes.retain(|code| !NOT_CODES.contains(&code.as_str()));
    assert_listed("codes.txt", &codes);
}

/// A change goes into a new version of the package, beside the old. Only comments may be edited.
#[test]
fn released_wit_has_not_changed() {
    let digest = |path| {
        let text = fs::read_to_string(path).unwrap();
        let words: Vec<_> =
            text.lines().flat_map(|line| line.split("//").next().unwrap().split_whitespace()).collect();
        format!("{} {}", words[1], sha256_hex(words.join(" ").as_bytes()))
    };
    assert_listed("wit.txt", &files_in(&repository().join("wit/deps"), "wit").map(digest).collect());
}

/// A JavaScript module holds a snapshot of its engine's memory, which fits no other build of that engine.
#[test]
fn no_released_javascript_engine_has_changed() {
    let digest = |path: PathBuf| {
        format!("{} {}", path.file_name().unwrap().display(), sha256_hex(&fs::read(&path).unwrap()))
    };
    let engines = files_in(&repository().join("sdk-js-shim/build"), "wasm");
    assert_listed("engines.txt", &engines.map(digest).collect());
}

#[test]
fn every_released_route_is_still_served() {
    let operator = home!();
    let arena = operator.serve("", &[]);
    let is_served = |route: &str| {
        let mut stream = TcpStream::connect(arena.url.trim_start_matches("http://")).unwrap();
        write!(stream, "{route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n").unwrap();
        let status = BufReader::new(stream).lines().next().unwrap().unwrap();
        !status.contains(" 404 ") && !status.contains(" 405 ")
    };
    assert!(!is_served("GET /api/v1/nothing") && !is_served("GET /api/v1/game/action"));
    let gone: Vec<_> = promised("routes.txt").into_iter().filter(|route| !is_served(route)).collect();
    assert!(gone.is_empty(), "{gone:?}");
}
