//! An author with an index, and a player. Each has a home of their own, and an empty PATH.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use ccl_manifest::{Manifest, ModuleFile};
use ccl_test_support::guest::{Guest, act, end, on_call, on_event};
use ccl_test_support::owner::Running;
use ccl_test_support::{Home, home};
use serde_json::{Value, json};

pub const SCOUT: &str = "alice/scout";

/// A Behavior that thinks once, and then tells its version, or that it was refused.
pub fn scout(version: &str, actions: &[&str]) -> Vec<u8> {
    let guest = (Guest::behavior("scout").actions(actions))
        .call(on_call(1, act("think", 0, "Hm")))
        .call(on_call(10, end("completed", version, "{}")))
        .call(on_event("action_refused", end("failed", "refused", "{}")));
    release(&guest, SCOUT, version, |_| ())
}

pub fn release(guest: &Guest, id: &str, version: &str, edit: impl FnOnce(&mut Manifest)) -> Vec<u8> {
    let module = guest.build();
    let local = ModuleFile::from_bytes(module.clone()).expect("a guest has a manifest").manifest;
    let (id, version) = (id.parse().expect("an id"), version.parse().expect("a version"));
    let mut manifest = Manifest { id, version, ..(*local).clone() };
    edit(&mut manifest);
    ccl_manifest::embed(&module, &manifest).expect("the manifest is valid")
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).expect("the file is there")).expect("the file is JSON")
}

pub fn edit_json(path: &Path, edit: impl FnOnce(&mut Value)) {
    let mut json = read_json(path);
    edit(&mut json);
    fs::write(path, json.to_string()).expect("the file can be written");
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub struct Author(pub Home);

impl Author {
    pub fn new() -> Self {
        Self(home!())
    }

    pub fn index(&self) -> PathBuf {
        self.0.path().join("hub")
    }

    pub fn publish(&self, module: Vec<u8>) -> Value {
        self.publish_with(module, &[])
    }

    pub fn publish_with(&self, module: Vec<u8>, options: &[&str]) -> Value {
        self.0.write("module.wasm", module);
        self.0.json(&[&["hub", "publish", "module.wasm", "--index", "hub"], options].concat())
    }

    pub fn edit_newest(&self, edit: impl FnOnce(&mut Value)) {
        edit_json(&self.index().join("index.json"), |index| {
            edit(index["releases"].as_array_mut().and_then(|it| it.last_mut()).expect("there is a release"));
        });
    }

    /// A player whose one source is this author's folder.
    pub fn player(&self) -> Player {
        Player::new(&self.index().to_string_lossy())
    }
}

pub struct Player(Home);

impl Player {
    pub fn new(source: &str) -> Self {
        let player = Self::offline();
        player.use_source(source);
        player
    }

    pub fn offline() -> Self {
        Self(home!().with_arena(4, "task_goal = 5000\ngame_secs = 7200"))
    }

    pub fn use_source(&self, source: &str) {
        self.json(&["config", "set", "hub.sources", &json!([source]).to_string()]);
    }

    pub fn account_folder(&self) -> PathBuf {
        text(&self.json(&["data", "path"])["path"]).into()
    }

    /// The version of the scout that would run.
    #[track_caller]
    pub fn scout_version(&self) -> String {
        let listed = self.json(&["behavior", "info", SCOUT]);
        assert_eq!(
            self.json(&["module", "check", SCOUT, "--json"])["manifest"]["version"],
            listed["version"]
        );
        text(&listed["version"]).to_owned()
    }

    /// An Owner in a game that nobody ends, since its bots do not kill and the task goal is far off.
    pub fn begin_game(&self) -> Running {
        let mut owner = self.spawn(&["start", "training", "dummy"]);
        owner.hear("role_assigned");
        owner
    }

    /// What the scout says when it ends.
    #[track_caller]
    pub fn run_scout(&self) -> String {
        text(&self.json(&["behavior", "start", "scout", "--layer", "short", "--wait"])["reason"]).to_owned()
    }
}

impl Deref for Player {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}
