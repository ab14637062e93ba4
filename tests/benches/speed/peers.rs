//! The same decision on the same frames, in ccl and in each of its peers.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use ccl_runtime::{Invocation, Module};
use ccl_test_support::{Ran, repository};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::frames::{self, Busy};
use crate::rig::{self, percentile};

const INSTANCES: usize = 200;
/// A shared machine is slow for seconds on end. So the contestants take turns, and each keeps its best.
const TURNS: usize = 7;

#[derive(Deserialize)]
struct Row {
    name: String,
    call_micros: f64,
    start_micros: Option<f64>,
    memory_kib: Option<f64>,
    goals: Vec<[f64; 2]>,
}

pub fn run() {
    let (busy, built) = (Busy::record(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers"));
    let packed = busy.lend(|frames, api| (frames.to_vec(), api));
    let frames: Vec<_> =
        busy.as_json().zip(&packed).map(|(json, packed)| json!({"json": json, "packed": packed})).collect();
    let file = built.join("frames.json");
    fs::write(&file, json!(frames).to_string()).expect("tests/benches/run.sh builds the peers first");
    let json_bytes = busy.as_json().map(|json| json.len()).sum::<usize>() / frames.len();
    println!("{} frames, of {json_bytes} bytes as JSON on average.\n", frames.len());

    let mut rows = everyone(&busy, &built, &file);
    for _ in 1..TURNS {
        for (best, row) in rows.iter_mut().zip(everyone(&busy, &built, &file)) {
            best.call_micros = best.call_micros.min(row.call_micros);
            best.start_micros = best.start_micros.zip(row.start_micros).map(|(best, new)| best.min(new));
        }
    }

    println!(
        "| way to run a module | µs a call | against ccl, Rust | start, µs | memory, KiB |\n|---|--:|--:|--:|--:|"
    );
    for Row { name, call_micros, start_micros, memory_kib, goals } in &rows {
        assert!(*goals == rows[0].goals, "{name} decides differently");
        let [start, memory] =
            [start_micros, memory_kib].map(|it| it.map(|it| format!("{it:.0}")).unwrap_or_default());
        println!(
            "| {name} | {call_micros:.2} | {:.1} | {start} | {memory} |",
            call_micros / rows[0].call_micros
        );
    }
    println!("\nAll of them decide alike.");
    print_javascript_ratios(&rows);
}

fn print_javascript_ratios(rows: &[Row]) {
    let [ours, theirs] = ["ccl, JavaScript", "isolated-vm, JSON, time limit"]
        .map(|name| rows.iter().find(|row| row.name == name).unwrap());
    println!(
        "Against {}: a JavaScript call takes {:.2} times as long; an instance starts {:.1} times faster, \
         in {:.0}% of the memory.",
        theirs.name,
        ours.call_micros / theirs.call_micros,
        theirs.start_micros.unwrap() / ours.start_micros.unwrap(),
        ours.memory_kib.unwrap() / theirs.memory_kib.unwrap() * 100.0,
    );
}

fn everyone(busy: &Busy, built: &Path, frames: &Path) -> Vec<Row> {
    let modules = [("ccl, Rust", "ccl-rust.json"), ("ccl, JavaScript", "ccl-js.json")];
    let mut rows = Vec::from(modules.map(|(name, build)| {
        let build: Value = serde_json::from_slice(&fs::read(built.join(build)).unwrap()).unwrap();
        ours(name, busy, rig::load(build["path"].as_str().unwrap().as_ref()))
    }));
    let (guest, script) = (built.join("extism_guest.wasm"), repository().join("tests/peers/node/run.mjs"));
    rows.extend(theirs(Command::new(built.join("extism-host")).arg(frames).arg(guest)));
    rows.extend(theirs(Command::new("node").arg("--no-node-snapshot").arg(script).arg(frames)));
    rows
}

fn ours(name: &str, busy: &Busy, module: Arc<dyn Module>) -> Row {
    let timing = busy.time(module.clone());
    let (start_micros, memory_kib) = busy.lend(move |frames, mut api| {
        let (mut instances, mut times, before) =
            (Vec::new(), Vec::new(), rig::resident_bytes(std::process::id()));
        for _ in 0..INSTANCES {
            let began = std::time::Instant::now();
            let (mut instance, lent) = frames::start(&*module, api);
            times.push(began.elapsed().as_secs_f64() * 1e6);
            api = instance.call(Invocation::Frame { bytes: &frames[0], resumed: false }, lent).api;
            instances.push(instance);
        }
        let kib = (rig::resident_bytes(std::process::id()) - before) / 1024.0 / INSTANCES as f64;
        ((Some(percentile(times, 50)), Some(kib)), api)
    });
    let goals = timing.outputs.iter().map(|output| output.actions[0].at.unwrap()).collect();
    Row { name: name.into(), call_micros: timing.call_micros, start_micros, memory_kib, goals }
}

fn theirs(command: &mut Command) -> Vec<Row> {
    let ran = Ran::of(command);
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr))
}
