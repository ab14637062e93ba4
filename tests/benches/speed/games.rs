//! Headless games, as a multiple of real time.

use std::sync::Arc;

use ccl_arena::Game;
use ccl_game::{Event, Phase};
use ccl_lab::Observer;
use ccl_manifest::Manifest;
use ccl_runtime::{Api, Instance, Invocation, Module, Reply};
use ccl_test_support::{Home, home};

use crate::rig::{self, TURNS};

const GAMES: &str = "200";
const COMPARED_GAMES: &str = "40";
const AWAKE_GAMES: u64 = 20;
/// The demo's.
const KIT: [&str; 8] =
    ["autoplay", "sightings", "tailing", "body-witness", "body-seen", "cornered", "report-body", "flee"];

pub fn run() {
    compare_releases();
    let home = home!();
    // So that neither run pays for compiling the modules.
    home.json(&["arena", "run", "--fresh", "--json", "--games", "2"]);
    let [one, two] = ["1", "2"]
        .map(|jobs| home.json(&["arena", "run", "--fresh", "--json", "--games", GAMES, "--jobs", jobs]));
    assert_eq!(one["games"], two["games"]);
    let [sim_secs, one, two] =
        [&one["sim_secs"], &one["wall_secs"], &two["wall_secs"]].map(|it| it.as_f64().unwrap());
    println!("{GAMES} games on one job: {:.0} times real time, in {one:.2} s.", sim_secs / one);
    println!("On two jobs: {:.2} times as fast.", one / two);

    let awake = |name| Arc::new(Awake(rig::load(&rig::starter_file(name)))) as Arc<dyn Module>;
    let (table, mut wandering_secs) = (rig::table("", KIT.map(awake).into()), 0.0);
    let wall_micros = rig::micros(|| {
        wandering_secs =
            (1..=AWAKE_GAMES).map(|seed| table.play(seed, Wandering::default).unwrap().1.secs).sum();
    });
    println!(
        "Six modules a seat, all kept awake: {:.0} times real time.",
        wandering_secs / wall_micros * 1e6
    );
}

fn compare_releases() {
    let homes = rig::releases().map(|ccl| Home::new(&ccl, env!("CARGO_TARGET_TMPDIR")));
    // Processor time for each second of play, since the releases' bots play games of other lengths.
    let cost = |home: &Home, options: &[&str]| {
        let run = [&rig::fresh_run(home)[..], &["--games", COMPARED_GAMES], options].concat();
        let (played, secs) = rig::timed_json(home, &run);
        // A recording is never written over.
        drop(std::fs::remove_dir_all(home.path().join("recorded")));
        secs / played["sim_secs"].as_f64().unwrap()
    };
    let both_ways = |home| [cost(home, &[]), cost(home, &["--record", "recorded"])];
    let turns = [(); TURNS].map(|()| homes.each_ref().map(both_ways));
    let [old, new] =
        [0, 1].map(|side| [0, 1].map(|way| turns.iter().map(|it| it[side][way]).fold(f64::MAX, f64::min)));
    println!("| what | 0.8.0 | now | now / 0.8.0 |\n|---|--:|--:|--:|");
    let print_row = |what: &str, figure: fn([f64; 2]) -> f64| {
        println!("| {what} | {:.0} | {:.0} | {:.2} |", figure(old), figure(new), figure(new) / figure(old));
    };
    print_row("the default table, times real time", |[plain, _]| 1.0 / plain);
    print_row("what `--record` adds, µs for each second of play", |[plain, recorded]| {
        (recorded - plain) * 1e6
    });
    println!();
}

/// Counts only the game time outside meetings.
#[derive(Default)]
struct Wandering {
    secs: f64,
}

impl Observer for Wandering {
    fn tick(&mut self, game: &Game, _: &[Event]) {
        if game.phase() == Phase::Wandering {
            self.secs += f64::from(game.rules().ranges().tick_ms) / 1000.0;
        }
    }
}

/// Ignores a module's wish to sleep.
struct Awake<Inner>(Inner);

impl Module for Awake<Arc<dyn Module>> {
    fn manifest(&self) -> &Manifest {
        self.0.manifest()
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        Box::new(Awake(self.0.instantiate(seed)))
    }
}

impl Instance for Awake<Box<dyn Instance>> {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        let mut reply = self.0.call(invocation, api);
        reply.result.iter_mut().for_each(|output| output.sleep = None);
        reply
    }
}
