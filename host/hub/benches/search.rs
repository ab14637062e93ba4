//! What `hub search` does, from reading a folder's index to the ranked matches, at three sizes.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use ccl_hub::{Fetcher, Hub, Source};
use serde_json::{Value, json};

const RUNS: usize = 5;
const WORDS: [&str; 7] = ["follows", "hunts", "reports", "flees", "patrols", "watches", "guards"];

/// As large as a real release: a signature of its true length, and a schema of two inputs.
fn release(number: usize) -> Value {
    let word = WORDS[number % WORDS.len()];
    json!({
        "manifest": {
            "id": format!("author{}/module-{number}", number % 500),
            "version": "1.0.0",
            "kind": "behavior",
            "api": 3,
            "description": format!("It {word} one seat at a distance, and searches for them when they are lost."),
            "actions": ["move", "task"],
            "inputs": {"type": "object", "required": ["seat"], "properties": {
                "seat": {"type": "integer", "minimum": 1, "description": "Whom it is about"},
                "distance": {"type": "number", "default": 150, "description": "How far behind to stay"},
            }},
        },
        "sha256": format!("{number:064x}"),
        "signature": "s".repeat(300),
        "location": format!("modules/{number:064x}.wasm"),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (sources, fetcher) = ([Source::Folder(folder.path().into())], Fetcher { time_limit: Duration::MAX });
    for entries in [1_000, 10_000, 20_000] {
        let index =
            json!({"version": 1, "publishers": {}, "releases": (0..entries).map(release).collect::<Value>()});
        let index = serde_json::to_vec_pretty(&index)?;
        fs::write(folder.path().join("index.json"), &index)?;
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let began = Instant::now();
            let found = Hub::open(&[], &sources, &fetcher)?.search("follows seat").len();
            times.push(began.elapsed());
            assert_eq!(found, entries.div_ceil(WORDS.len()));
        }
        times.sort();
        let (megabytes, median) = (index.len() as f64 / 1e6, times[RUNS / 2]);
        writeln!(io::stdout(), "{entries:>6} entries, {megabytes:>4.1} MB: {median:.0?} (median of {RUNS})")?;
    }
    Ok(())
}
