//! A file for each command or group of commands.

pub mod account;
pub mod act;
mod adapter;
pub mod agent;
pub mod arena;
pub mod behavior;
pub mod completions;
pub mod config;
mod costs;
pub mod data;
pub mod demo;
pub mod doctor;
pub mod events;
pub mod game;
pub mod hub;
mod listing;
pub mod load;
pub mod look;
pub mod mcp;
pub mod module;
pub mod perception;
pub mod persona;
pub mod play;
pub mod replay;
mod role;
pub mod skill;
mod switches;
pub mod trigger;
mod watch;

fn parse_secs(text: &str) -> Result<std::time::Duration, &'static str> {
    let secs = text.parse().ok().filter(|secs| (0.0..=86_400.0).contains(secs));
    secs.map(std::time::Duration::from_secs_f64).ok_or("give seconds, from 0 to 86400")
}
