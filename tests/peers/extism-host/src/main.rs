//! Times Extism, unmetered, and native Rust. Arguments: the frames' file, and the guest.

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use extism::{CompiledPlugin, Error, Plugin, PluginBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

const ROUNDS: usize = 41;

#[derive(Deserialize)]
struct Recorded {
    json: String,
    packed: Vec<u8>,
}

fn main() -> Result<(), Error> {
    let [frames, guest] = [1, 2].map(|nth| fs::read(env::args_os().nth(nth).unwrap_or_default()));
    let frames: Vec<Recorded> = serde_json::from_slice(&frames?)?;
    let compiled = CompiledPlugin::new(PluginBuilder::new(guest?).with_cache_disabled())?;
    let mut plugin = Plugin::new_from_compiled(&compiled)?;
    let mut call = |function: &str, input: &[u8]| {
        let output: &[u8] = plugin.call(function, input).expect("the guest decides");
        [0, 1].map(|index| f64::from_le_bytes(output.as_chunks().0[index]))
    };
    let parsed: Vec<logic::Frame> =
        frames.iter().map(|it| serde_json::from_str(&it.json)).collect::<Result<_, _>>()?;
    let rows = [
        time("Extism, JSON", &frames, |frame| call("json", frame.json.as_bytes())),
        time("Extism, ccl's packed frame", &frames, |frame| call("packed", &frame.packed)),
        time("native Rust, no sandbox", &parsed, |frame| logic::decide_on_frame(black_box(frame))),
    ];
    println!("{}", json!(rows));
    Ok(())
}

fn time<T>(name: &str, frames: &[T], mut decide: impl FnMut(&T) -> [f64; 2]) -> Value {
    let mut goals = Vec::new();
    let mut rounds = [0.0; ROUNDS].map(|_| {
        let began = Instant::now();
        goals = frames.iter().map(&mut decide).collect();
        began.elapsed().as_secs_f64() * 1e6 / frames.len() as f64
    });
    rounds.sort_by(f64::total_cmp);
    json!({"name": name, "call_micros": rounds[ROUNDS / 2], "goals": goals})
}
