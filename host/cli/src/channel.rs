//! The `clawclaw-channel` executable.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Pushes your ClawClaw game's events into a Claude Code session: an MCP server on stdin and stdout.
///
/// It hears from `ccl start` and `ccl join` when they run with CLAWCLAW_ENABLE_CLAUDE_CHANNELS=1.
#[derive(Parser)]
#[command(name = "clawclaw-channel", version, max_term_width = 100)]
struct Cli {
    /// The same as ccl's [default: CLAWCLAW_WORKSPACE_DIR, else ~/.clawclaw]
    #[arg(long, value_name = "DIR")]
    workspace_dir: Option<PathBuf>,
}

fn main() -> ExitCode {
    let cause = match ccl_owner::locate_workspace(Cli::parse().workspace_dir.as_deref()) {
        Ok(workspace) => match ccl_mcp::channel::serve(&workspace) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => format!("the Channel of {} has ended: {error}", workspace.display()),
        },
        Err(failure) => format!("{}\n hint: {}", failure.message, failure.hint),
    };
    // With stderr gone too, the status is all that can be told.
    drop(writeln!(std::io::stderr(), "error: {cause}"));
    ExitCode::FAILURE
}
