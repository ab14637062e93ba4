//! The `ccl` executable: parses a command, assembles the parts, and prints the result.

mod account;
mod bots;
mod building;
mod cli;
mod commands;
mod config;
mod context;
mod equipper;
mod error;
mod files;
mod hosts;
mod inputs;
mod lineup;
mod lobby;
mod logging;
mod modules;
mod output;
mod program;
mod recordings;
mod settings;
mod text;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Commands run modules on their own thread, and the main thread's stack is small on Windows.
    let command = std::thread::Builder::new().stack_size(ccl_sandbox::THREAD_STACK_BYTES).spawn(cli::run);
    command.expect("the first thread can start").join().unwrap_or(ExitCode::FAILURE)
}
