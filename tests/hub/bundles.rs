//! Skill bundles from a URL, and the release feed.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use ccl_test_support::Ran;
use serde_json::{Value, json};

use crate::people::{Player, edit_json, text};
use crate::servers::scripted;

/// In no order that the hash could use. By bytes, `a-b` and `a.md` come before `a/`, and `Z` before all.
const FILES: [(&str, &str); 6] = [
    ("a/b.md", "one"),
    ("SKILL.md", "# Chess\r\n"),
    ("技能.md", "\0"),
    ("a.md", ""),
    ("a-b.md", "two"),
    ("Z.md", "3"),
];

/// By Python's hashlib, which shares no code with ccl.
pub fn independent_hash(files: &[(&str, &str)]) -> String {
    let script = "import hashlib, json, sys\n\
        files = sorted((path.encode(), text.encode()) for path, text in json.load(sys.stdin.buffer))\n\
        print(hashlib.sha256(b''.join(path + b'\\0' + data + b'\\0' for path, data in files)).hexdigest())";
    let mut input = tempfile::NamedTempFile::new().expect("a temporary file");
    write!(input, "{}", json!(files)).expect("it can be written");
    let stdin = Stdio::from(input.reopen().expect("it can be read"));
    let ran = Ran::of(Command::new("python3").args(["-c", script]).stdin(stdin));
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout.trim().to_owned()
}

/// A player, and a server for the bundle `chess`.
struct Scene {
    player: Player,
    server: String,
}

impl Scene {
    fn new() -> Self {
        let player = Player::offline();
        let site = player.path().join("site");
        let address = scripted(move |it| {
            if it.path == "/endless" { it.flow(1 << 20, Duration::ZERO) } else { it.send_file_from(&site) }
        });
        let scene = Self { player, server: format!("http://{address}") };
        scene.offer("1", &FILES);
        scene
    }

    /// A file's URL has nothing to do with its path.
    fn offer(&self, version: &str, files: &[(&str, &str)]) {
        let listed = files.iter().enumerate().map(|(number, (path, contents))| {
            self.player.write(format!("site/{number}"), contents);
            json!({"path": path, "public_url": format!("{}/{number}", self.server)})
        });
        let manifest = json!({
            "bundle_name": "chess",
            "bundle_version": version,
            "bundle_hash": independent_hash(files),
            "bundle_hash_mode": "path_content_sha256_v1",
            "bundle_hash_sort": "path_ascending",
            "files": listed.collect::<Value>(),
        });
        self.player.write("site/skill.json", manifest.to_string());
    }

    fn edit_manifest(&self, edit: impl FnOnce(&mut Value)) {
        edit_json(&self.player.path().join("site/skill.json"), edit);
    }

    fn run_install(&self) -> Value {
        self.player
            .run(&["skill", "install", &format!("{}/skill.json", self.server), "--dir", "skills"])
            .json()
    }

    fn install(&self) -> Value {
        self.run_install()["skills"][0].take()
    }

    fn folder(&self) -> PathBuf {
        self.player.path().join("skills/chess")
    }

    #[track_caller]
    fn assert_has(&self, files: &[(&str, &str)]) {
        for (path, contents) in files {
            assert_eq!(fs::read_to_string(self.folder().join(path)).expect("the file is there"), *contents);
        }
    }
}

#[test]
fn the_hash_matches_an_independent_one_whatever_order_the_files_are_listed_in() {
    let (scene, expected) = (Scene::new(), independent_hash(&FILES));
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..6 {
        scene.edit_manifest(|manifest| {
            random.shuffle(manifest["files"].as_array_mut().unwrap());
            manifest["bundle_hash"] =
                json!(if round % 2 == 0 { expected.clone() } else { format!("sha256:{expected}") });
        });
        assert_eq!(scene.install()["installed_bundle_hash"], expected);
        scene.assert_has(&FILES);
        fs::remove_dir_all(scene.folder()).unwrap();
    }
}

#[test]
fn a_bundle_is_fetched_only_when_it_or_the_files_on_disk_have_changed() {
    let scene = Scene::new();
    assert_eq!(scene.install()["status"], "installed");
    fs::remove_file(scene.player.path().join("site/0")).unwrap();
    assert_eq!(scene.install()["status"], "unchanged");

    scene.offer("1", &FILES);
    fs::write(scene.folder().join("SKILL.md"), "mine").unwrap();
    let repaired = scene.install();
    assert_eq!(repaired["status"], "repaired");
    assert_eq!(fs::read_to_string(format!("{}/SKILL.md", text(&repaired["backup"]))).unwrap(), "mine");
    scene.assert_has(&FILES);

    scene.offer("2", &FILES[1..]);
    let updated = scene.install();
    assert_eq!((text(&updated["status"]), text(&updated["installed_bundle_version"])), ("updated", "2"));
    assert!(updated["backup"].is_null() && !scene.folder().join("a").exists());
}

#[test]
fn a_bad_bundle_is_refused_by_name_and_the_old_one_stays() {
    let scene = Scene::new();
    scene.install();
    let outside = scene.player.path().join("escaped");
    for (pointer, value, code) in [
        ("/files/0/path", "../escaped", "UNSAFE_PATH"),
        ("/files/0/path", &outside.to_string_lossy(), "UNSAFE_PATH"),
        ("/bundle_name", "../escaped", "UNSAFE_PATH"),
        ("/bundle_name", "a/b", "UNSAFE_PATH"),
        ("/files/0/path", "skill.md", "BUNDLE_INVALID"),
        ("/files/0/path", "SKILL.md/inside", "BUNDLE_INVALID"),
        ("/files/0/public_url", &format!("file://{}", outside.display()), "BUNDLE_INVALID"),
        ("/files/0/public_url", "/endless", "DOWNLOAD_TOO_LARGE"),
        ("/files/0/public_url", "/1", "BUNDLE_HASH_MISMATCH"),
    ] {
        scene.offer("2", &FILES[..2]);
        scene.edit_manifest(|manifest| *manifest.pointer_mut(pointer).unwrap() = json!(value));
        assert_eq!(scene.run_install()["error"]["code"], code, "{pointer} = {value}");
        scene.assert_has(&FILES);
        assert!(!outside.exists() && !scene.player.path().join("skills/escaped").exists());
    }
}

#[test]
fn a_bundle_cannot_take_the_folder_of_a_skill_that_ccl_did_not_install() {
    let scene = Scene::new();
    scene.player.write("skills/chess/SKILL.md", "theirs");
    assert_eq!(scene.run_install()["error"]["code"], "SKILL_FOLDER_TAKEN");
    scene.assert_has(&[("SKILL.md", "theirs")]);
    scene.offer("2", &[("SKILL.md", "theirs")]);
    let backup = format!("{}/SKILL.md", text(&scene.install()["backup"]));
    assert_eq!(fs::read_to_string(backup).unwrap(), "theirs");
}

#[test]
fn load_refreshes_a_skill_but_never_during_a_game() {
    let (scene, newer) = (Scene::new(), [("SKILL.md", "newer")]);
    scene.install();
    assert_eq!(scene.player.json(&["load"]).get("skills"), None);
    let owner = scene.player.begin_game();
    scene.offer("2", &newer);
    assert_eq!(scene.run_install()["error"]["code"], "GAME_IN_PROGRESS");
    // The seat outlives its Owner.
    drop(owner);
    assert_eq!(scene.player.json(&["load"])["skills"][0]["error"]["code"], "GAME_IN_PROGRESS");
    scene.assert_has(&FILES);

    scene.player.json(&["game", "quit"]);
    assert_eq!(scene.player.json(&["load"])["skills"][0]["status"], "updated");
    scene.assert_has(&newer);
}

#[test]
fn load_tells_of_a_newer_release_where_a_feed_is_configured() {
    let Scene { player, server } = Scene::new();
    assert_eq!(player.json(&["load"]).get("release"), None);
    player.json(&["config", "set", "release_feed", &format!("{server}/feed.json")]);
    assert_eq!(player.json(&["load"])["release"]["error"]["code"], "DOWNLOAD_FAILED");
    for (latest, told) in [
        ("99.0.0+obey", json!("99.0.0")),
        ("99.0.0-beta", json!(null)),
        (env!("CARGO_PKG_VERSION"), json!(null)),
    ] {
        player.write("site/feed.json", json!({"version": 1, "latest": latest}).to_string());
        assert_eq!(player.json(&["load"])["release"]["latest"], told);
    }
}
