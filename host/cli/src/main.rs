//! The `ccl` executable: parses a command, calls `ccl-app`, and prints the result.

mod args;
mod cli;
mod commands;
mod costs;
mod output;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Commands run modules on their own thread, and the main thread's stack is small on Windows.
    let command = std::thread::Builder::new().stack_size(ccl_sandbox::THREAD_STACK_BYTES).spawn(cli::run);
    command.expect("the first thread can start").join().unwrap_or(ExitCode::FAILURE)
}
