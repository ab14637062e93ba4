//! A whole game through the real session, Runtime, sandbox, store, mailbox and arena, on one thread,
//! with one seed choosing every fault. `CCL_SEEDS=FIRST..END` runs other seeds than CI's.

mod agent;
mod fuse;
mod ledger;
mod modules;
mod network;
mod owner;
mod server;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ccl_lab::BatchError;
use ccl_owner::{DATABASE_FILE, LoadedModules};
use ccl_store::Store;
use fastrand::Rng;
use tempfile::TempDir;

use self::agent::Agent;
use self::fuse::Fuse;
use self::ledger::Ledger;
use self::network::Link;
use self::owner::{Owner, STAGES};
use self::server::Server;

const SEEDS: Range<u64> = 0..300;
/// After the game's end there are no more faults, and all must settle within this.
const MAX_CALM_TICKS: u32 = 100;

/// What the Owner meets, and what outlasts it.
struct World {
    dice: Dice,
    /// The simulation's own clock.
    tick: u32,
    folder: TempDir,
    server: Server,
    link: Option<Link>,
    agent: Agent,
    ledger: Ledger,
}

/// Chance, and a count of each thing that it has brought about.
struct Dice {
    rng: Rng,
    /// Each seed leaves some faults out and makes others common, which finds more than an even mix.
    weights: BTreeMap<&'static str, f64>,
    is_calm: bool,
    tally: Tally,
}

type Tally = BTreeMap<&'static str, usize>;

impl Dice {
    fn strikes(&mut self, fault: &'static str, odds: f64) -> bool {
        let weight = *self.weights.entry(fault).or_insert_with(|| [0.0, 0.5, 1.0, 3.0][self.rng.usize(..4)]);
        let strikes = !self.is_calm && self.rng.f64() < odds * weight;
        *self.tally.entry(fault).or_default() += usize::from(strikes);
        strikes
    }
}

fn simulate(seed: u64, loaded: &LoadedModules) -> Tally {
    let mut world = World {
        dice: Dice {
            rng: Rng::with_seed(seed),
            weights: BTreeMap::new(),
            is_calm: false,
            tally: Tally::new(),
        },
        tick: 0,
        folder: tempfile::tempdir().unwrap(),
        server: Server::new(seed, seed % 4 == 3),
        link: None,
        agent: Agent::default(),
        ledger: Ledger::default(),
    };
    let store = Store::open(&world.folder.path().join(DATABASE_FILE)).unwrap();
    let (fuse, mut owner, mut calm_ticks) = (Fuse::fit(store.path()), None::<Owner>, 0);
    let mut stalled_until = [0; STAGES.len()];

    while !(world.dice.is_calm && owner.as_ref().is_some_and(Owner::is_done)) {
        world.tick += 1;
        world.server.tick(&mut world.dice, world.link.as_mut());
        if world.server.is_over() && world.dice.rng.usize(..10) == 0 {
            world.dice.is_calm = true;
        }
        calm_ticks += u32::from(world.dice.is_calm);
        assert!(calm_ticks < MAX_CALM_TICKS, "the Owner never read the game's end");
        fuse.tend(&mut world.dice);
        if owner.is_none() && (world.dice.is_calm || world.dice.rng.usize(..3) == 0) {
            owner = Owner::start(&mut world, loaded).map_err(|error| fuse::expect_blown(&error.message)).ok();
        }
        for (stage, until) in STAGES.iter().zip(&mut stalled_until) {
            if world.dice.strikes("stall", 0.01) {
                *until = world.tick + world.dice.rng.u32(..30);
            }
            let Some(running) = owner.as_mut().filter(|_| *until <= world.tick) else { continue };
            let failed = stage(running, &mut world).map_err(|error| fuse::expect_blown(&error.message));
            *world.dice.tally.entry("failed write").or_default() += usize::from(failed.is_err());
            if failed.is_err() || world.dice.strikes("kill", 0.002) {
                (owner, world.link) = (None, None);
            }
        }
        if world.dice.rng.usize(..20) == 0 {
            world.ledger.read_events(&store, &mut world.dice);
        }
    }
    owner.unwrap().finish(&mut world);
    world.agent.collect(&mut world.ledger);
    while world.ledger.read_events(&store, &mut world.dice) {}
    world.ledger.audit(&store, &world.server, &mut world.dice.tally);
    world.dice.tally
}

fn seeds() -> Range<u64> {
    let Ok(named) = std::env::var("CCL_SEEDS") else { return SEEDS };
    let (first, end) = named.split_once("..").expect("CCL_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
#[expect(clippy::print_stdout, reason = "a long run shows what it met")]
fn under_every_fault_nothing_is_lost_nothing_acts_twice_and_one_layer_acts() {
    let (loaded, mut tally, mut failed) = (modules::load_all(), Tally::new(), Vec::new());
    let play = |seed| {
        Ok::<_, BatchError>(catch_unwind(AssertUnwindSafe(|| simulate(seed, &loaded))).map_err(|_| seed))
    };
    let collect = |result: Result<Tally, u64>| match result {
        Ok(met) => met.into_iter().for_each(|(what, count)| *tally.entry(what).or_default() += count),
        Err(seed) => failed.push(seed),
    };
    ccl_lab::play_many(seeds(), 2, ccl_sandbox::THREAD_STACK_BYTES, play, collect).unwrap();
    println!("{tally:#?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(seeds() != SEEDS || tally.values().all(|&count| count >= 50), "something seldom happened");
}

#[test]
fn a_seed_repeats_exactly() {
    let loaded = modules::load_all();
    let run = || (0..4).map(|seed| simulate(seed, &loaded)).collect::<Vec<_>>();
    let thread = std::thread::Builder::new().stack_size(ccl_sandbox::THREAD_STACK_BYTES);
    std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || assert_eq!(run(), run())).unwrap().join().unwrap()
    });
}
