//! A file for each command or group of commands.

pub mod arena;
pub mod behavior;
pub mod config;
mod costs;
pub mod demo;
mod listing;
pub mod module;
pub mod perception;
pub mod trigger;
