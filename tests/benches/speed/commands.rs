//! Short commands against the start of Node, and how ccl's costs grow.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use ccl_store::{Batch, NewEvent, Store};
use ccl_test_support::{Home, Ran, home};

use crate::rig::{self, micros, percentile};

const RUNS: usize = 31;
const GROWTH_RUNS: usize = 5;
const OWNER_SETTLING_TIME: Duration = Duration::from_secs(3);
const ENDLESS: &str = "kill_cooldown_secs = 80000\ntask_goal = 100000\n";

pub fn run() {
    println!("Each cell is ms, and how many times faster that is than `node -e \"\"`.\n");
    println!("| workspace | load, no Owner | load | events | behavior status |\n|---|--:|--:|--:|--:|");
    for (modules, games) in [(0, 1), (100, 1000)] {
        let home = stocked(modules, games).with_arena(1, ENDLESS).with("CLAWCLAW_ARENA_SPEED", "1");
        let mut cells = vec![against_node(home.command(&["load"]))];
        let mut owner = home.spawn(&["start", "training", "dummy"]);
        owner.hear("game_started");
        // The Owner's first moments go to the unread events of the earlier games.
        std::thread::sleep(OWNER_SETTLING_TIME);
        cells.extend(
            [&["load"][..], &["events"], &["behavior", "status"]].map(|it| against_node(home.command(it))),
        );
        let cells = cells.concat();
        println!("| {modules} own modules, {games} stored games |{cells}");
    }

    println!("\n| ten times the | command | time | peak memory |\n|---|---|--:|--:|");
    let export = ["data", "export", "--out", "game.jsonl", "--force"];
    growth("modules (100, 1,000)", [100, 1000].map(|it| (stocked(it, 1), vec!["load"])));
    growth("stored games (100, 1,000)", [100, 1000].map(|it| (stocked(0, it), vec!["events", "--peek"])));
    growth("history of a game", [10, 100].map(|it| (lengthened(it), vec!["brief"])));
    growth("events of a game", [10, 100].map(|it| (lengthened(it), export.into())));
    growth(
        "headless games (10, 100)",
        ["10", "100"].map(|it| (home!(), vec!["arena", "run", "--fresh", "--games", it])),
    );
}

/// The two take turns, since the machine's speed drifts.
fn against_node(mut command: Command) -> String {
    let mut node = Command::new("node");
    node.args(["-e", ""]);
    let turns = [(); RUNS].map(|()| [&mut command, &mut node].map(run_ms));
    let [ms, node_ms] = [0, 1].map(|side| percentile(turns.map(|it| it[side]).into(), 50));
    format!(" {ms:.1} ({:.1}) |", node_ms / ms)
}

fn run_ms(command: &mut Command) -> f64 {
    micros(|| assert!(command.stdout(Stdio::null()).status().unwrap().success())) / 1000.0
}

fn growth(what: &str, sizes: [(Home, Vec<&str>); 2]) {
    let [(small_ms, small_kib), (large_ms, large_kib)] = sizes.each_ref().map(|(home, arguments)| {
        let ms = percentile([(); GROWTH_RUNS].map(|()| run_ms(&mut home.command(arguments))).into(), 50);
        let ran = Ran::of(&mut home.command_under(&["/usr/bin/time", "-f", "%M"], arguments));
        (ms, ran.stderr.trim().parse::<f64>().unwrap())
    });
    let command =
        sizes[0].1.iter().take_while(|word| !word.starts_with('-')).copied().collect::<Vec<_>>().join(" ");
    println!(
        "| {what} | `{command}` | {:.1} times | {:.1} times |",
        large_ms / small_ms,
        large_kib / small_kib
    );
}

/// A home with one real match behind it, and that match as a batch to store again.
fn played() -> (Home, Store, Batch) {
    let home = home!().with("CLAWCLAW_ARENA_SPEED", "100");
    home.json(&["behavior", "fallback", "set", "autoplay"]);
    assert_eq!(home.spawn(&["start", "match"]).exit(), Some(0));
    let store = Store::open(Path::new(home.json(&["data", "path"])["database"].as_str().unwrap())).unwrap();
    let events = store.events_of(1).unwrap().into_iter();
    let events = events.map(|it| NewEvent { event: it.event, source: it.source, class: it.class }).collect();
    let mut batch = Batch { events, ends_game: true, ..Batch::default() };
    store.replay_states(1, |state| batch.states.push(state)).unwrap();
    (home, store, batch)
}

fn stocked(modules: usize, games: usize) -> Home {
    let (home, store, batch) = played();
    let setup = store.setup(1).unwrap();
    for copy in 1..games {
        store.commit(store.begin_game(&copy.to_string(), 1, &setup).unwrap(), &batch).unwrap();
    }
    for name in (0..modules).map(|number| format!("follow-{number}")) {
        home.add_local_module(&name, rig::renamed("follow", &name));
    }
    home
}

/// Its one game is this many times as long.
fn lengthened(times: usize) -> Home {
    static BATCH: std::sync::OnceLock<Batch> = std::sync::OnceLock::new();
    let (home, store, batch) = played();
    let (game, batch) =
        (store.begin_game("long", 1, &store.setup(1).unwrap()).unwrap(), BATCH.get_or_init(|| batch));
    (0..times).for_each(|_| _ = store.commit(game, batch).unwrap());
    home
}
