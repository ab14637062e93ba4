use std::fs;
use std::path::{Path, PathBuf};

use ccl_test_support::home;
use ccl_test_support::owner::parse;
use serde_json::json;

use crate::ENDLESS;

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .filter(|it| it.is_file())
        .collect()
}

#[test]
fn eight_commands_at_once_make_one_account() {
    let home = home!();
    let commands: [&[&str]; 4] = [&["load"], &["events"], &["account", "info"], &["behavior", "idle", "700"]];
    let running: Vec<_> = commands.iter().cycle().take(8).map(|command| home.spawn(command)).collect();
    for mut command in running {
        assert_eq!(command.exit(), Some(0), "{:?}", command.lines());
    }
    assert_eq!(
        home.json(&["account", "list"]),
        json!({"accounts": [{"name": "player", "server": "embedded", "active": true}]})
    );
    assert_eq!(fs::read_dir(home.workspace().join("ccl/accounts")).unwrap().count(), 1);
}

#[test]
fn accounts_are_renamed_and_switched_and_keep_their_own_settings() {
    let home = home!();
    home.json(&["behavior", "disable", "hunt"]);
    assert_eq!(home.json(&["account", "rename", "老虾"])["name"], "老虾");
    assert_eq!(home.error(&["account", "register", "--name", "老虾"])["code"], "NAME_TAKEN");
    assert_eq!(home.error(&["account", "register", "--name", "<b>"])["code"], "NAME_INVALID");
    home.json(&["account", "register", "--name", "second"]);
    assert_eq!(home.json(&["account", "info"])["name"], "second");
    assert_eq!(home.json(&["behavior", "info", "hunt"])["enabled"], true);
    home.json(&["account", "switch", "老虾"]);
    assert_eq!(home.json(&["behavior", "info", "hunt"])["enabled"], false);
    assert_eq!(home.error(&["account", "switch", "nobody"])["code"], "ACCOUNT_NOT_FOUND");
    assert_eq!(home.error(&["account", "settlement"])["code"], "NO_SETTLEMENT");
}

#[test]
fn a_missing_invite_code_creates_nothing_and_a_key_goes_to_no_other_lobby() {
    let (operator, other) = (home!(), home!());
    let (arena, elsewhere) = (operator.serve("", &["--invite-code", "sesame"]), other.serve("", &[]));
    let home = home!().with("CLAWCLAW_SERVER", &arena.url);
    assert_eq!(home.json(&["account", "register", "--check"])["registration_invite_required"], true);
    assert_eq!(home.error(&["account", "register", "--name", "guest"])["code"], "INVITE_CODE_REQUIRED");
    assert_eq!(home.json(&["account", "list"])["accounts"], json!([]));
    assert!(home.json(&["load"])["what_to_do_next"].as_str().unwrap().contains("account register"));

    home.json(&["account", "register", "--name", "guest", "--invite-code", "sesame"]);
    assert_eq!(home.json(&["account", "info", "--server", &format!("{}/", arena.url)])["name"], "guest");
    assert_eq!(home.error(&["account", "info", "--server", &elsewhere.url])["code"], "ACCOUNT_REQUIRED");
    let switched = home.error(&["account", "switch", "guest", "--server", &elsewhere.url]);
    assert_eq!(switched["code"], "ACCOUNT_OF_ANOTHER_SERVER");
}

#[test]
fn the_key_is_in_its_credentials_file_and_nowhere_else() {
    let operator = home!().with("CLAWCLAW_LOG", "debug");
    let mut arena = operator.serve(ENDLESS, &[]);
    let home = home!().with("CLAWCLAW_LOG", "debug").playing_at(&arena.url, "secretive");
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    arena.process.kill();
    home.stored("connection_lost");
    let commands: [&[&str]; 7] = [
        &["load"],
        &["account", "list"],
        &["account", "info"],
        &["config", "show"],
        &["events", "--since", "0"],
        &["doctor"],
        &["data", "export", "--out", "export.jsonl"],
    ];
    let printed = format!("{:?}{:?}", commands.map(|command| home.run(command)), owner.lines());
    owner.kill();

    let credentials = home.workspace().join("user-data/ccl/account-1/credentials.json");
    let key = parse(&fs::read_to_string(&credentials).unwrap())["api_key"].as_str().unwrap().to_owned();
    assert!(key.starts_with("arena_") && !printed.contains(&key));
    let holds_key = |file: &PathBuf| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(&key);
    let files = [home.path(), operator.path()].map(files_under).concat();
    assert_eq!(files.into_iter().filter(holds_key).collect::<Vec<_>>(), [credentials]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.workspace().join("user-data").metadata().unwrap()) & 0o77,
        0
    );
}

#[test]
fn a_persona_is_chosen_and_an_edited_one_is_kept() {
    let home = home!();
    let path = home.json(&["persona", "path"])["path"].as_str().unwrap().to_owned();
    fs::write(&path, "\u{feff}我很谨慎。\r\n").unwrap();
    assert_eq!(home.json(&["persona", "load"])["content"], "我很谨慎。");
    home.write(".clawclaw/user-data/personas/海盗.md", "You are a pirate.\n");
    assert!(home.json(&["persona", "list"]).to_string().contains("海盗"));
    let backup = home.json(&["persona", "use", "海盗"])["backup"].as_str().unwrap().to_owned();
    assert!(fs::read_to_string(backup).unwrap().contains("我很谨慎"));
    assert_eq!(home.json(&["persona", "use", "quiet"])["backup"], json!(null));
    assert_eq!(home.error(&["persona", "use", "../x"])["code"], "PERSONA_NOT_FOUND");

    fs::write(home.json(&["memory", "path"])["path"].as_str().unwrap(), "Seat 3 lies.").unwrap();
    assert_eq!(home.json(&["load"])["memory"]["content"], "Seat 3 lies.");
}

#[test]
fn the_node_clients_files_are_left_alone() {
    let home = home!();
    let theirs = [".auth.json", "user-data/accounts/a/auth.json", "user-data/memory.md", "logs/x.log"];
    let theirs = theirs.map(|name| home.write(Path::new(".clawclaw").join(name), "theirs"));
    for command in [&["load"][..], &["persona", "use", "quiet"], &["map"], &["data", "prune", "--keep", "0"]]
    {
        home.json(command);
    }
    assert!(theirs.iter().all(|file| fs::read(file).unwrap() == b"theirs"));
}
