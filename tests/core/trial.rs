//! Plays a test module in a short game, beside modules that must come to no harm.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::guest::{Guest, emit};
use ccl_test_support::{Home, home};
use serde_json::{Value, json};

/// Too short for anyone to die or meet, so every module gets every frame.
pub const FRAMES: u64 = 10;
const RULES: &str = "seats = 6\ngame_secs = 1\ntick_ms = 100\nkill_cooldown_secs = 25";

/// So that a busy machine cannot turn another fault into `time`.
const NO_HURRY: &str = "call_ms = 100000\nstart_ms = 100000";

#[derive(Debug)]
pub struct Trial {
    pub summary: Value,
    /// Of the first module.
    pub stats: Value,
}

impl Trial {
    #[track_caller]
    pub fn of(guest: &Guest) -> Self {
        Self::with_limits(&[guest], "")
    }

    #[track_caller]
    pub fn with_limits(guests: &[&Guest], limits: &str) -> Self {
        Self::in_home(&home_with_limits(&format!("{NO_HURRY}\n{limits}")), guests)
    }

    #[track_caller]
    pub fn in_home(home: &Home, guests: &[&Guest]) -> Self {
        let bystander = Guest::perception("bystander", &["visual.tick"]).call(emit("visual.tick", "{}"));
        let files: Vec<_> = [&bystander].iter().chain(guests).map(|guest| save(home, guest)).collect();
        home.write("rules.toml", RULES);
        let summary =
            home.json(&["arena", "run", "--json", "--rules", "rules.toml", "--seat", &files.join(",")]);

        let (id, modules) = (format!("local/{}", guests[0].name), &summary["modules"]);
        let bystander = &modules["local/bystander"];
        let frames = number(&bystander["events"]["visual.tick"]) + number(&bystander["skipped"]);
        assert_eq!(frames, FRAMES, "the seat's other module did not play on: {summary:#}");
        assert!(number(&modules["ccl/autoplay"]["calls"]) >= 5, "the other seats did not play: {summary:#}");
        assert!(list(&summary["fault_details"]).iter().all(|fault| fault["module"] == id), "{summary:#}");
        Self { stats: modules[id].clone(), summary }
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert_eq!(self.summary["fault_details"], json!([]));
        assert_eq!(self.stats["calls"], FRAMES);
        self
    }

    /// For a Behavior, which then leaves its seat to the fallback.
    #[track_caller]
    pub fn faults(self, kind: &str, words: &str) -> Self {
        assert_eq!(self.stats["faults"], json!({kind: 1}), "{:#}", self.summary["fault_details"]);
        let message = text(&self.summary["fault_details"][0]["message"]);
        assert!(message.contains(words), "{message:?} lacks {words:?}");
        assert!(number(&self.summary["modules"]["ccl/do-tasks"]["calls"]) > 0, "no fallback took over");
        self
    }

    pub fn digest(&self) -> &str {
        text(&self.summary["games"][0]["digest"])
    }
}

pub fn subject() -> Guest {
    Guest::behavior("subject").actions(&["move", "think"])
}

pub fn home_with_limits(limits: &str) -> Home {
    let home = home!();
    home.write(".clawclaw/config.toml", format!("[limits]\n{limits}"));
    home
}

/// With a cache of its own, in `cache`.
pub fn uncached(home: Home) -> Home {
    let folder = home.path().join("cache");
    home.with("CLAWCLAW_CACHE_DIR", &folder.to_string_lossy())
}

/// Gives the file's name.
pub fn save(home: &Home, guest: &Guest) -> String {
    let file = format!("{}.wasm", guest.name);
    home.write(&file, guest.build());
    file
}

/// In order. A file gives itself, and a path that is not there gives none.
pub fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return Vec::from_iter(path.is_file().then_some(path)) };
    let mut files: Vec<_> = entries.flatten().flat_map(|entry| files_under(entry.path())).collect();
    files.sort();
    files
}

#[track_caller]
pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a count"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}
