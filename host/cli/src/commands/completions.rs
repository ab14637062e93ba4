use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::cli::Cli;
use crate::output::Printed;

pub fn run(shell: Shell) -> Printed {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ccl", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Printed::json(json!({"shell": shell.to_string(), "script": script})).or_text(script)
}
