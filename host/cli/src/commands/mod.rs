//! A file for each command or group of commands. Each parses, calls `ccl-app`, and prints.

pub mod account;
pub mod act;
pub mod adapter;
pub mod agent;
pub mod arena;
pub mod behavior;
pub mod completions;
pub mod config;
pub mod data;
pub mod demo;
pub mod doctor;
pub mod events;
pub mod game;
pub mod hub;
pub mod mcp;
pub mod module;
pub mod next;
pub mod persona;
pub mod play;
pub mod replay;
pub mod review;
pub mod schema;
pub mod skill;
pub mod watchers;
