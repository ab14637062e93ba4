//! Running the author's tools.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::ProjectError;

/// Where a compiler's messages go.
pub enum Console {
    /// Straight to stderr, as they come.
    Live,
    /// Into the error if it fails, and otherwise here.
    Kept(String),
}

pub(crate) fn command(program: &str, arguments: &[&str], folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).stdin(Stdio::null());
    command
}

/// Runs a tool to ask about itself, and returns its output. A failure is reported as a fault of the
/// toolchain.
pub(crate) fn query(mut command: Command, fix: &'static str) -> Result<String, ProjectError> {
    let program = command.get_program().display().to_string();
    let cause = match command.output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).trim().into());
        }
        Ok(output) => {
            format!("`{program}` does not work: {}", String::from_utf8_lossy(&output.stderr).trim())
        }
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            format!("`{program}` is not on the PATH")
        }
        Err(error) => format!("`{program}` cannot start: {error}"),
    };
    Err(ProjectError::Toolchain { cause, fix })
}

/// Finds the version in an answer such as `v20.1.0` or `cargo 1.95.0 (…)`.
pub(crate) fn require_version(
    tool: &str,
    answer: &str,
    min_version: (u64, u64),
    fix: &'static str,
) -> Result<String, ProjectError> {
    let version =
        answer.split(' ').find_map(|word| semver::Version::parse(word.trim_start_matches('v')).ok());
    let cause = match version {
        Some(found) if (found.major, found.minor) >= min_version => return Ok(format!("{tool} {found}")),
        Some(found) => {
            format!("{tool} is {found}, and modules need {}.{} or later", min_version.0, min_version.1)
        }
        None => format!("{tool} gives its version as {answer:?}"),
    };
    Err(ProjectError::Toolchain { cause, fix })
}

impl Console {
    pub(crate) fn is_live(&self) -> bool {
        matches!(self, Self::Live)
    }

    /// Runs a tool, and returns its stdout.
    pub(crate) fn run(
        &mut self,
        command: &mut Command,
        failure: fn(String) -> ProjectError,
    ) -> Result<String, ProjectError> {
        let output = command.stderr(if self.is_live() { Stdio::inherit() } else { Stdio::piped() }).output();
        let output = output.map_err(ProjectError::at(command.get_program().as_ref()))?;
        let messages = String::from_utf8_lossy(&output.stderr).replace('\t', "    ");
        if !output.status.success() {
            return Err(failure(format!("\n\n{messages}").trim_end().to_owned()));
        }
        if let Self::Kept(kept) = self {
            *kept += &messages;
        }
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }
}
