//! Each bad release is refused by name, and leaves the old version working.

use std::fs;
use std::time::Duration;

use ccl_test_support::guest::Guest;
use serde_json::json;

use crate::people::{Author, Player, SCOUT, edit_json, read_json, release, scout, text};
use crate::servers::{Exchange, scripted};

/// A player with 1.0.0, and an author who has published 1.1.0.
struct Scene {
    author: Author,
    player: Player,
    newest_file: std::path::PathBuf,
}

impl Scene {
    fn new() -> Self {
        let author = Author::new();
        author.publish(scout("1.0.0", &["think"]));
        let player = author.player();
        player.json(&["hub", "install", SCOUT]);
        let newest_file = author.index().join(text(&author.publish(scout("1.1.0", &["think"]))["location"]));
        Self { author, player, newest_file }
    }

    #[track_caller]
    fn assert_refused(&self, code: &str) {
        self.assert_refuses(&["hub", "update"], code);
        self.assert_refuses(&["hub", "install", SCOUT], code);
    }

    #[track_caller]
    fn assert_refuses(&self, command: &[&str], code: &str) {
        let loadout = self.player.account_folder().join("loadout.json");
        let before = read_json(&loadout);
        let error = self.player.error(command);
        assert_eq!(error["code"], code, "{error}");
        assert_eq!(read_json(&loadout), before);
        assert_eq!(self.player.scout_version(), "1.0.0");
    }

    /// Serves the index as it is, and what `misbehaves_at` begins with as `misbehave` does.
    fn serve(&self, misbehaves_at: &'static str, misbehave: fn(&mut Exchange) -> std::io::Result<()>) {
        let index = self.author.index();
        let address = scripted(move |it| {
            if it.path.starts_with(misbehaves_at) { misbehave(it) } else { it.send_file_from(&index) }
        });
        self.player.use_source(&format!("http://{address}/index.json"));
    }
}

#[test]
fn a_changed_byte() {
    let scene = Scene::new();
    let mut module = fs::read(&scene.newest_file).unwrap();
    module[200] ^= 1;
    fs::write(&scene.newest_file, &module).unwrap();
    scene.assert_refused("DIGEST_MISMATCH");

    scene.author.edit_newest(|release| release["sha256"] = json!(ccl_manifest::sha256_hex(&module)));
    scene.assert_refused("SIGNATURE_INVALID");
    let _owner = scene.player.begin_game();
    assert_eq!(scene.player.run_scout(), "1.0.0");
}

#[test]
fn a_wrong_signature() {
    let (scene, stranger) = (Scene::new(), Author::new());
    stranger.publish(scout("1.1.0", &["think"]));
    let first_signature =
        |author: &Author| read_json(&author.index().join("index.json"))["releases"][0]["signature"].take();
    for signature in [first_signature(&scene.author), first_signature(&stranger), json!("")] {
        scene.author.edit_newest(|release| release["signature"] = signature);
        scene.assert_refused("SIGNATURE_INVALID");
    }
}

#[test]
fn a_changed_publisher_key() {
    let (scene, stranger) = (Scene::new(), Author::new());
    let key = stranger.publish(scout("2.0.0", &["think"]))["publisher_key"].take();
    scene.player.use_source(&stranger.index().to_string_lossy());
    scene.assert_refused("PUBLISHER_CHANGED");

    scene.player.json(&["hub", "update", "--accept-key", text(&key)]);
    assert_eq!(scene.player.scout_version(), "2.0.0");
}

#[test]
fn a_manifest_that_differs_from_the_indexs() {
    let scene = Scene::new();
    scene.author.publish(scout("1.2.0", &["think", "kill"]));
    scene.author.edit_newest(|release| release["manifest"]["actions"] = json!(["think"]));
    scene.assert_refused("MANIFEST_MISMATCH");
}

#[test]
fn a_claim_to_ccl() {
    let scene = Scene::new();
    edit_json(&scene.author.index().join("index.json"), |index| {
        index["publishers"]["ccl"] = index["publishers"]["alice"].clone();
        index["releases"][0]["manifest"]["id"] = json!("ccl/helper");
        index["releases"][1]["manifest"]["id"] = json!("ccl/body-seen");
    });
    scene.assert_refuses(&["hub", "install", "ccl/helper"], "RESERVED_PUBLISHER");
    assert_eq!(scene.player.json(&["hub", "search"])["ignored_total"], 2);
    assert_eq!(scene.player.json(&["hub", "install", "body-seen"])["source"], "built_in");

    scene.player.write("hunt.wasm", release(&Guest::behavior("hunt"), "ccl/hunt", "9.0.0", |_| ()));
    scene.assert_refuses(&["hub", "install", "hunt.wasm"], "RESERVED_PUBLISHER");
    scene.assert_refuses(&["hub", "publish", "hunt.wasm", "--index", "mine"], "RESERVED_PUBLISHER");
}

#[test]
fn an_unsigned_file_with_a_signed_modules_id() {
    let scene = Scene::new();
    scene.player.write("scout.wasm", scout("3.0.0", &["think"]));
    scene.assert_refuses(&["hub", "install", "scout.wasm"], "SIGNATURE_REQUIRED");
}

#[test]
fn an_endless_or_oversized_download() {
    let scene = Scene::new();
    for path in ["/modules/", "/index.json"] {
        scene.serve(path, |it| it.flow(1 << 20, Duration::ZERO));
        scene.assert_refuses(&["hub", "update"], "DOWNLOAD_TOO_LARGE");
    }
    scene.serve("/modules/", |it| it.begin(&format!("200 OK\r\nContent-Length: {}", (32 << 20) + 1)));
    scene.assert_refused("DOWNLOAD_TOO_LARGE");

    scene.player.use_source(&scene.author.index().to_string_lossy());
    let file = fs::File::options().write(true).open(&scene.newest_file).unwrap();
    for (bytes, code) in [(32 << 20, "DIGEST_MISMATCH"), ((32 << 20) + 1, "DOWNLOAD_TOO_LARGE")] {
        file.set_len(bytes).unwrap();
        scene.assert_refuses(&["hub", "update"], code);
    }
}

#[test]
fn a_download_that_trickles_for_ever() {
    let scene = Scene::new();
    scene.serve("/modules/", |it| it.flow(1, Duration::from_millis(100)));
    scene.player.json(&["config", "set", "hub.download_secs", "1"]);
    scene.assert_refuses(&["hub", "update"], "DOWNLOAD_TIMEOUT");
}

#[test]
fn a_path_that_leaves_its_folder() {
    let scene = Scene::new();
    let outside = scene.author.0.path().join("module.wasm");
    #[cfg(unix)]
    {
        fs::remove_file(&scene.newest_file).unwrap();
        std::os::unix::fs::symlink(&outside, &scene.newest_file).unwrap();
        scene.assert_refused("UNSAFE_PATH");
    }
    for location in ["../module.wasm", &outside.to_string_lossy(), &format!("file://{}", outside.display())] {
        scene.author.edit_newest(|release| release["location"] = json!(location));
        scene.assert_refuses(&["hub", "update"], "UNSAFE_PATH");
    }
    scene.serve("/module.wasm", |it| it.send("outside"));
    scene.author.edit_newest(|release| release["location"] = json!("modules/../../module.wasm"));
    scene.assert_refused("UNSAFE_PATH");
}

#[test]
fn an_update_that_wants_more_without_consent() {
    let scene = Scene::new();
    scene.author.publish(scout("2.0.0", &["think", "kill", "vote"]));
    scene.assert_refused("CONSENT_REQUIRED");
    scene.assert_refuses(&["hub", "update", "scout", "--allow", "kill"], "CONSENT_REQUIRED");
    assert!(text(&scene.player.error(&["hub", "update"])["message"]).ends_with("granted: kill, vote"));

    let updated = scene.player.json(&["hub", "update", "scout", "--allow", "kill,vote"]);
    assert_eq!(updated["updated"][0]["actions"], json!(["kill", "vote", "think"]));
}

#[test]
fn a_module_that_does_not_link() {
    let scene = Scene::new();
    let guest = Guest::behavior("net").component(r#"(import "open-socket" (func))"#);
    scene.player.write("net.wasm", release(&guest, "bob/net", "1.0.0", |_| ()));
    scene.assert_refuses(&["hub", "install", "net.wasm"], "UNKNOWN_IMPORT");
    scene.assert_refuses(&["hub", "publish", "net.wasm", "--index", "mine"], "UNKNOWN_IMPORT");
}

#[test]
fn one_refused_update_holds_back_no_other() {
    let scene = Scene::new();
    let other = |version| release(&Guest::behavior("tail"), "alice/tail", version, |_| ());
    scene.author.publish(other("1.0.0"));
    scene.player.json(&["hub", "install", "tail"]);
    scene.author.publish(other("1.0.1"));
    fs::write(&scene.newest_file, "damaged").unwrap();
    let error = scene.player.error(&["hub", "update"]);
    assert!(
        error["code"] == "DIGEST_MISMATCH" && text(&error["message"]).contains("alice/tail was updated"),
        "{error}"
    );
    assert_eq!(scene.player.json(&["behavior", "info", "tail"])["version"], "1.0.1");
}
