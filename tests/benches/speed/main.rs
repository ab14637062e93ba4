//! The benchmarks behind `docs/performance.md`. `tests/benches/run.sh [PART…]` runs them.

#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark reports, and stops at any failure"
)]

mod commands;
mod frames;
mod games;
mod javascript;
mod live;
mod peers;
mod rig;
mod search;
mod serve;
mod starters;

const PARTS: [(&str, fn()); 9] = [
    ("peers", peers::run),
    ("javascript", javascript::run),
    ("starters", starters::run),
    ("games", games::run),
    ("commands", commands::run),
    ("search", search::run),
    ("answers", live::answers),
    ("memory", live::memory),
    ("serve", serve::run),
];

fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let known = PARTS.map(|(name, _)| name);
    assert!(named.iter().all(|name| known.contains(&name.as_str())), "the parts are {known:?}");
    for (name, run) in
        PARTS.into_iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        let thread = std::thread::Builder::new().stack_size(ccl_sandbox::THREAD_STACK_BYTES);
        thread.spawn(run).unwrap().join().unwrap();
    }
}
