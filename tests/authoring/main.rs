//! The author's tools and replay, with real toolchains: cargo with `wasm32-unknown-unknown`, and Node.

mod async_behaviors;
mod doctor;
mod faults;
mod forks;
mod installs;
mod javascript_engine;
mod javascript_fuel;
mod live;
mod mistakes;
mod packing;
mod recordings;
mod scenarios;
mod speech;
mod support;
mod templates;
mod tutorials;
