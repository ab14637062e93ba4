use clap_complete::Shell;
use serde_json::json;

use crate::output::Printed;

pub fn run(shell: Shell, mut table: clap::Command) -> Printed {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut table, "ccl", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Printed::json(json!({"shell": shell.to_string(), "script": script})).or_text(script)
}
