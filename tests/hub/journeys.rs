//! From an author's file to a stranger's game.

use std::fs;

use ccl_test_support::guest::Guest;
use serde_json::json;

use crate::people::{Author, Player, SCOUT, edit_json, read_json, release, scout, text};
use crate::servers::{registry, web_server};

fn search_install_enable_and_play(player: &Player, published: &serde_json::Value) {
    assert_eq!(player.json(&["hub", "search", "SCOUT"])["modules"][0]["id"], SCOUT);
    assert_eq!(player.json(&["hub", "info", "scout"])["releases"][0]["sha256"], published["sha256"]);

    let installed = player.json(&["hub", "install", "scout"]);
    assert_eq!((&installed["signature"], &installed["enabled"]), (&json!("verified"), &json!(true)));
    assert_eq!(installed["publisher_key"], published["publisher_key"]);
    assert!(text(&installed["may"]).contains("only these Actions: think."), "{installed}");
    assert_eq!(player.json(&["hub", "search", "scout"])["modules"][0]["installed_version"], "1.0.0");

    assert_eq!(player.json(&["behavior", "disable", "scout"])["enabled"], false);
    assert_eq!(player.json(&["behavior", "enable", "scout"])["origin"], "installed");
    let _owner = player.begin_game();
    assert_eq!(player.run_scout(), "1.0.0");
}

#[test]
fn through_a_folder() {
    let author = Author::new();
    let published = author.publish(scout("1.0.0", &["think"]));
    search_install_enable_and_play(&author.player(), &published);
}

#[test]
fn through_a_static_web_server() {
    let author = Author::new();
    let published = author.publish(scout("1.0.0", &["think"]));
    let (_server, url) = web_server(author.0.path());
    search_install_enable_and_play(&Player::new(&format!("{url}/hub")), &published);
}

#[test]
fn through_an_oci_registry() {
    let author = Author::new();
    let (_registry, address) = registry(author.0.path(), "");
    let published =
        author.publish_with(scout("1.0.0", &["think"]), &["--oci", &format!("{address}/alice/scout")]);
    assert!(text(&published["location"]).contains("@sha256:") && !author.index().join("modules").exists());
    search_install_enable_and_play(&author.player(), &published);
}

#[test]
fn a_running_owner_keeps_its_version_until_the_next_game() {
    let author = Author::new();
    author.publish(scout("1.0.0", &["think"]));
    let player = author.player();
    player.json(&["hub", "install", SCOUT]);
    let owner = player.begin_game();
    for version in ["1.1.0", "1.2.0"] {
        author.publish(scout(version, &["think"]));
        assert_eq!(player.json(&["hub", "update"])["updated"][0]["version"], version);
    }
    assert_eq!(player.json(&["data", "prune"])["deleted_module_files"], 1);
    player.json(&["behavior", "idle", "100"]);
    assert_eq!(player.run_scout(), "1.0.0");

    player.json(&["game", "quit"]);
    drop(owner);
    let _owner = player.begin_game();
    assert_eq!(player.run_scout(), "1.2.0");
}

#[test]
fn rollback_needs_no_index_and_an_index_that_is_gone_is_an_error() {
    let author = Author::new();
    author.publish(scout("1.0.0", &[]));
    author.publish(scout("1.1.0", &[]));
    let player = author.player();
    player.json(&["hub", "install", "scout@1.0.0"]);
    assert_eq!(player.json(&["hub", "update", "scout"])["updated"][0]["replaced_version"], "1.0.0");
    assert_eq!(player.json(&["hub", "update"])["up_to_date"], json!([SCOUT]));

    fs::remove_dir_all(author.index()).unwrap();
    assert_eq!(player.error(&["hub", "search"])["code"], "INDEX_UNREACHABLE");
    player.json(&["hub", "rollback", "scout"]);
    assert_eq!(player.scout_version(), "1.0.0");
    assert_eq!(player.json(&["hub", "installed"])["modules"][0]["rollback_version"], "1.1.0");
}

#[test]
fn a_starter_trigger_is_offered_then_installed_and_off_until_it_is_enabled() {
    let player = Player::offline();
    assert_eq!(player.json(&["trigger", "list"])["triggers"], json!([]));
    let offered = player.json(&["hub", "search", "trigger", "body"]);
    assert_eq!((&offered["modules"][0]["id"], &offered["total"]), (&json!("ccl/body-seen"), &json!(1)));
    assert!(!player.workspace().join("user-data").exists(), "a search makes no account");

    assert_eq!(player.json(&["hub", "install", "body-seen"])["enabled"], false);
    assert_eq!(player.json(&["trigger", "enable", "body-seen"])["actions"], json!(["report"]));
    assert_eq!(player.json(&["hub", "install", "ccl/body-seen"])["enabled"], true);
    assert_eq!(player.json(&["hub", "install", "ccl/hunt"])["changed"], false);
    assert_eq!(player.json(&["hub", "installed"])["modules"].as_array().map(Vec::len), Some(1));
}

#[test]
fn uninstalling_says_what_was_bound_and_leaves_nothing_to_inherit() {
    let author = Author::new();
    author.publish(scout("1.0.0", &[]));
    author.publish(release(&Guest::trigger("jumpy", SCOUT), "alice/jumpy", "1.0.0", |_| ()));
    let player = author.player();
    player.json(&["hub", "install", "scout"]);
    player.json(&["hub", "install", "jumpy"]);
    player.json(&["trigger", "enable", "jumpy"]);
    player.json(&["behavior", "fallback", "set", "scout", "--role", "crab_generic"]);

    let expected = json!({"id": SCOUT, "version": "1.0.0", "bound_triggers": ["alice/jumpy"], "fallback_roles": ["crab_generic"]});
    assert_eq!(player.json(&["hub", "uninstall", "scout"]), expected);
    assert_eq!(player.json(&["hub", "installed"])["modules"][0]["unusable"]["code"], "BEHAVIOR_MISSING");
    assert_eq!(player.error(&["hub", "uninstall", "scout"])["code"], "NOT_INSTALLED");
    player.json(&["hub", "install", "scout"]);
    assert_eq!(player.json(&["trigger", "info", "jumpy"])["enabled"], false);
}

#[test]
fn a_file_installs_as_unsigned_and_only_for_the_account_in_use() {
    let player = Player::offline();
    player.write("scout.wasm", scout("1.0.0", &[]));
    assert_eq!(player.json(&["hub", "install", "scout.wasm"])["signature"], "unsigned");
    assert_eq!(player.json(&["hub", "update"])["skipped"], json!([SCOUT]));
    player.json(&["account", "register", "--name", "other"]);
    assert_eq!(player.json(&["hub", "installed"])["modules"], json!([]));
}

#[test]
fn a_key_can_be_taken_to_another_workspace_and_a_mistyped_one_is_not_made() {
    let (author, elsewhere) = (Author::new(), Author::new());
    let first = author.publish(scout("1.0.0", &[]));
    let second = elsewhere.publish_with(scout("1.1.0", &[]), &["--key", text(&first["key_file"])]);
    assert_eq!(second["publisher_key"], first["publisher_key"]);
    let mistyped = ["hub", "publish", "module.wasm", "--index", "other", "--key", "my.kye"];
    assert_eq!(elsewhere.0.error(&mistyped)["code"], "FILE_NOT_FOUND");
}

#[cfg(unix)]
#[test]
fn the_key_is_the_authors_alone() {
    use std::os::unix::fs::PermissionsExt;
    let author = Author::new();
    let key = author.publish(scout("1.0.0", &[]))["key_file"].take();
    assert_eq!(fs::metadata(text(&key)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_release_that_requires_a_package_is_listed_so_that_an_older_ccl_passes_over_it() {
    let (author, home) = (Author::new(), ccl_test_support::home!());
    let requiring =
        |manifest: &mut ccl_manifest::Manifest| manifest.requires = ["clawclaw:speech@1.0.0".into()].into();
    author.publish(release(&Guest::behavior("scout"), SCOUT, "1.0.0", requiring));
    let (file, index) = (author.index().join("index.json"), author.index().to_str().unwrap().to_owned());
    assert_eq!(read_json(&file)["releases"][0]["manifest"]["api"], 103);

    // A league reads an index as an install does.
    home.write("short.toml", "seats = 6\ngame_secs = 1");
    let league = ["arena", "league", &index, "autoplay", "--games", "2", "--rules", "short.toml", "--json"];
    assert!(home.json(&league)["standings"].as_array().unwrap().iter().any(|it| it["name"] == SCOUT));
    edit_json(&file, |index| index["releases"][0]["manifest"]["requires"] = json!(["later:thing@1.0.0"]));
    assert!(home.error(&league)["message"].as_str().unwrap().contains("holds no Behavior"));
}
