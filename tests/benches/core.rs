//! How fast headless games go, and what one call into a module costs on a busy frame.
//!
//! `cargo bench -p ccl-cli --bench core [-- MODULE.wasm…]`. A module that is named, such as a
//! JavaScript one, is measured beside the Rust starters, with its default inputs. A relative path
//! starts at the root of the checkout.

#![expect(clippy::print_stdout, reason = "the figures are the result")]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ccl_arena::{Deal, Game, Rules};
use ccl_game::{Event, Point, Sighting};
use ccl_manifest::{Manifest, ModuleFile};
use ccl_runtime::{
    Api, Command, Frame, Input, Instance, Invocation, Layer, Loaded, Module, Options, Policy, Reply, Runtime,
    Start,
};
use ccl_sandbox::{Compiler, Limits, Sandbox, THREAD_STACK_BYTES};
use ccl_test_support::{home, repository};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const STARTERS: [&str; 4] = ["sightings", "do-tasks", "autoplay", "flee"];
const PLAYERS: u32 = 12;
const EVENTS: u32 = 20;
const FRAMES: u32 = 5_000;
const GAMES: &str = "50";

fn main() -> Result<()> {
    let thread = std::thread::Builder::new()
        .stack_size(THREAD_STACK_BYTES)
        .spawn(|| games().and_then(|()| calls()))?;
    thread.join().map_err(|_| "the benchmark panicked")?
}

fn games() -> Result<()> {
    let summary = home!().json(&["arena", "run", "--json", "--jobs", "1", "--games", GAMES]);
    let (sim_secs, wall_secs) =
        summary["sim_secs"].as_f64().zip(summary["wall_secs"].as_f64()).ok_or("no times")?;
    println!("{GAMES} headless games on one thread: {:.0} times real time.\n", sim_secs / wall_secs);
    Ok(())
}

fn calls() -> Result<()> {
    let compiler = Compiler { program: env!("CARGO_BIN_EXE_ccl").into(), arguments: vec!["_compile".into()] };
    let sandbox =
        Sandbox::new(Limits::default(), compiler, Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled"))?;
    let starters = STARTERS.map(|name| PathBuf::from(format!("examples-modules/built/{name}.wasm")));
    let named = std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from);
    println!("The median of {FRAMES} calls, each on a frame with {PLAYERS} players and {EVENTS} new events:");
    println!("{:<24}{:>10}{:>10}{:>12}", "module", "µs", "ratio", "fuel");
    let mut first_micros = None;
    for path in starters.into_iter().chain(named) {
        let file = ModuleFile::open(&repository().join(&path))
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let (time, fuel) = median_call(sandbox.load(&file)?)?;
        let micros = time.as_secs_f64() * 1e6;
        let ratio = micros / *first_micros.get_or_insert(micros);
        println!("{:<24}{micros:>10.2}{ratio:>10.1}{fuel:>12}", file.manifest.id);
    }
    Ok(())
}

fn median_call(module: Arc<dyn Module>) -> Result<(Duration, u64)> {
    let (manifest, samples) = (module.manifest().clone(), Samples::default());
    let inputs = manifest.inputs.complete(Default::default())?;
    let module = Arc::new(Timed { inner: module, samples: samples.clone() });
    let names = (1..=PLAYERS).map(|seat| format!("bot-{seat}")).collect();
    let game = Game::new(Arc::new(Rules::default()), 1, names, &Deal::default())?;
    let options = Options { seed: 1, watcher_fuel: u64::MAX, watcher_wall_micros: u64::MAX, trace: false };
    let (mut runtime, mut state) = (Runtime::new(game.setup(), options, Policy::default()), game.view(1));
    runtime.install(Loaded { module, grant: manifest.actions.clone(), inputs: inputs.clone() });
    // A Perception or Trigger runs without this, and the Runtime refuses it.
    runtime.handle(Input::Command(Command::Start(Start::new(manifest.id.clone(), Layer::Long, inputs))));
    for tick in 0..FRAMES {
        let near = |seat: u32| state.you.at + Point::new(f64::from(seat * 8 + tick % 8), 10.0);
        state.players = (2..=PLAYERS)
            .map(|seat| Sighting { seat, at: near(seat), room: state.you.room.clone() })
            .collect();
        state.tick = tick;
        let events = (0..EVENTS).map(|index| {
            Event::new("speech", tick)
                .with("speaker_seat", 2 + index % (PLAYERS - 1))
                .with("text", "Stay close.")
        });
        let frame =
            Frame { now_ms: tick * 100, state: state.clone(), events: events.collect(), ..Frame::default() };
        runtime.handle(Input::Frame(Box::new(frame)));
    }
    let mut samples = samples.lock().unwrap_or_else(PoisonError::into_inner);
    if samples.len() != FRAMES as usize {
        return Err(format!("{} faulted", manifest.id).into());
    }
    samples.sort();
    Ok(samples[samples.len() / 2])
}

/// The time and fuel of each call that returned.
type Samples = Arc<Mutex<Vec<(Duration, u64)>>>;

struct Timed<Inner> {
    inner: Inner,
    samples: Samples,
}

impl Module for Timed<Arc<dyn Module>> {
    fn manifest(&self) -> &Manifest {
        self.inner.manifest()
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        Box::new(Timed { inner: self.inner.instantiate(seed), samples: self.samples.clone() })
    }
}

impl Instance for Timed<Box<dyn Instance>> {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        let began = Instant::now();
        let mut reply = self.inner.call(invocation, api);
        let sample = (began.elapsed(), reply.cost.fuel);
        if let (Invocation::Frame { .. }, Ok(output)) = (invocation, &mut reply.result) {
            // It must stay awake and running, to get every frame.
            (output.sleep, output.outcome) = (None, None);
            self.samples.lock().unwrap_or_else(PoisonError::into_inner).push(sample);
        }
        reply
    }
}
