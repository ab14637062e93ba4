//! JavaScript's edit loop, first load and games, against the ccl of 0.8.0 that `CCL_BASELINE` names.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::{Home, repository};

use crate::rig::{self, TURNS, micros, percentile};

const EDITS: usize = 7;
const GAMES: &str = "30";
const TICKS_PER_SEC: f64 = 10.0;
const BUSY_PROJECT: [&str; 4] =
    ["ccl-js/ccl-module.toml", "ccl-js/package.json", "ccl-js/src/index.js", "node/logic.mjs"];

/// One ccl, with a TypeScript project that it has built.
struct Release {
    author: Home,
    source: PathBuf,
    /// Has a cache of its own, since a build leaves its module in the author's.
    player: Home,
}

/// In seconds.
struct Edit {
    wall: f64,
    processor: f64,
    first_load: f64,
}

pub fn run() {
    let releases = rig::releases().map(|ccl| Release::new(&ccl));
    println!("| what | 0.8.0 | now | times better |\n|---|--:|--:|--:|");

    let edits = Vec::from_iter((0..EDITS).map(|number| releases.each_ref().map(|it| it.edit(number))));
    let print_median = |what: &str, secs: fn(&Edit) -> f64| {
        let [old, new] = [0, 1].map(|side| percentile(edits.iter().map(|it| secs(&it[side])).collect(), 50));
        println!("| {what}, s | {old:.3} | {new:.3} | {:.1} |", old / new);
    };
    print_median("a saved TypeScript edit, until it can play", |edit| edit.wall);
    print_median("the same, in processor time", |edit| edit.processor);
    print_median("the first load of a JavaScript module, after another", |edit| edit.first_load);

    releases.iter().for_each(Release::build_busy_module);
    let old_bot = repository().join("tests/opponents/autoplay-0.8.0.wasm");
    for (bots, options) in [
        ("each release's bots", vec![]),
        ("the bots of 0.8.0", vec!["--opponents", old_bot.to_str().unwrap()]),
    ] {
        // 0.8.0 has no `--opponents`, and needs none to play its own bots.
        let turns =
            [(); TURNS].map(|()| [releases[0].ticks_per_sec(&[]), releases[1].ticks_per_sec(&options)]);
        let [old, new] = [0, 1].map(|side| turns.iter().map(|it| it[side]).fold(0.0, f64::max));
        println!(
            "| a busy JavaScript seat among {bots}, ticks a second | {old:.0} | {new:.0} | {:.1} |",
            new / old
        );
    }
}

impl Release {
    fn new(ccl: &str) -> Self {
        // An empty variable leaves the cache in the new home, so nothing is known from an earlier run.
        let new_home = || Home::new(ccl, "").with("CLAWCLAW_CACHE_DIR", "");
        let (author, player) = (new_home().with_toolchains(env!("CARGO_TARGET_TMPDIR")), new_home());
        let made = author.json(&["module", "new", "edited", "--kind", "behavior", "--lang", "ts", "--json"]);
        let source = author.path().join(made["source"].as_str().unwrap());
        let built = author.json(&["module", "build", "edited", "--json"]);
        player.json(&["module", "check", built["path"].as_str().unwrap(), "--json"]);
        Self { author, source, player }
    }

    /// A build ends by compiling and linking its module, so the module can then play.
    fn edit(&self, number: usize) -> Edit {
        let code = fs::read_to_string(&self.source).unwrap();
        fs::write(&self.source, format!("{code}\nconsole.debug('edit {number}');\n")).unwrap();
        let mut built = (serde_json::Value::Null, 0.0);
        let wall = micros(|| built = rig::timed_json(&self.author, &["module", "build", "edited", "--json"]));
        let (path, processor) = (built.0["path"].as_str().unwrap(), built.1);

        let compiled = || fs::read_dir(self.player.workspace().join("ccl/cache")).unwrap().count();
        let compiled_before = compiled();
        let first_load = micros(|| drop(self.player.json(&["module", "check", path, "--json"])));
        assert_eq!(compiled(), compiled_before + 1, "the module was not new");
        Edit { wall: wall / 1e6, processor, first_load: first_load / 1e6 }
    }

    /// The peers' decision, which reads most of each frame and never sleeps.
    fn build_busy_module(&self) {
        for file in BUSY_PROJECT {
            self.author.write(file, fs::read(repository().join("tests/peers").join(file)).unwrap());
        }
        self.author.json(&["module", "build", "ccl-js", "--json"]);
    }

    fn ticks_per_sec(&self, options: &[&str]) -> f64 {
        let run = [&rig::fresh_run(&self.author)[..], &["--seat", "ccl-js/wary-js.wasm"]].concat();
        let play = |games| self.author.json(&[&run[..], options, &["--games", games]].concat());
        // So that the timed run compiles nothing.
        play("1");
        let played = play(GAMES);
        played["sim_secs"].as_f64().unwrap() * TICKS_PER_SEC / played["wall_secs"].as_f64().unwrap()
    }
}
