//! Headless games, the sandbox and discovery, through the real executable.

mod cache;
mod conventions;
mod crate_graph;
mod discovery;
mod frame_layout;
mod fuel;
mod games;
mod limits;
mod manual;
mod output_limits;
mod refusals;
mod speech;
mod starters;
mod trial;
mod wasi;
