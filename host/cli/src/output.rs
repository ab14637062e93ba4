//! The one place where a command's result is printed.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ccl_app::text::plain_lines;
use ccl_error::{AtPath, Code, Error, Result};
use serde::Serialize;
use serde_json::json;

/// What a shell reports for a command that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;
const PLAIN_DATA: &str = "results are plain data, with text for keys";

/// A command's result.
pub struct Printed {
    /// None for a command that has printed as it went.
    json: Option<String>,
    text: Option<String>,
    /// For stderr, beside the text. The JSON has its own.
    warnings: Vec<String>,
    status: u8,
}

impl Printed {
    pub fn json(value: impl Serialize) -> Self {
        Self::large_json(serde_json::to_value(value).expect(PLAIN_DATA))
    }

    /// Its keys are not sorted, which would take many times the memory of its text.
    pub fn large_json(value: impl Serialize) -> Self {
        Self { json: Some(serde_json::to_string(&value).expect(PLAIN_DATA)), ..Self::nothing() }
    }

    /// The result so far, of a command that was told to stop.
    pub fn interrupted(self) -> Self {
        Self { status: INTERRUPTED, ..self }
    }

    /// A result that is printed as usual, and may still exit with 1.
    pub fn succeeding_if(self, succeeded: bool) -> Self {
        Self { status: u8::from(!succeeded), ..self }
    }

    pub fn nothing() -> Self {
        Self { json: None, text: None, warnings: Vec::new(), status: 0 }
    }

    /// The same for people, unless they ask for JSON.
    pub fn or_text(self, text: String) -> Self {
        Self { text: Some(text), ..self }
    }

    pub fn with_warnings(self, warnings: &[String]) -> Self {
        Self { warnings: warnings.to_vec(), ..self }
    }

    /// For a command that prints as it goes.
    pub fn print_now(&self, wants_json: bool) -> Result<()> {
        self.write(wants_json).at(Path::new("stdout"))
    }

    fn write(&self, wants_json: bool) -> io::Result<()> {
        match (&self.text, &self.json) {
            (Some(text), _) if !wants_json => {
                self.warnings.iter().try_for_each(|warning| print_warning(warning))?;
                writeln!(io::stdout(), "{}", plain_lines(text.trim_end()))
            }
            (_, Some(json)) => print_json(json),
            (_, None) => Ok(()),
        }
    }
}

pub fn print_warning(warning: &str) -> io::Result<()> {
    writeln!(io::stderr(), "warning: {}", plain_lines(warning))
}

pub fn finish(result: Result<Printed>, wants_json: bool) -> ExitCode {
    let (written, status) = match result {
        Ok(printed) => (printed.write(wants_json), printed.status),
        Err(error) if wants_json => (print_json(&json!({"error": error}).to_string()), exit_code(&error)),
        Err(error) => {
            let text = format!("error: {} [{}]\n hint: {}", error.message, error.code, error.hint);
            (writeln!(io::stderr(), "{}", plain_lines(&text)), exit_code(&error))
        }
    };
    match written {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => status.into(),
    }
}

fn exit_code(error: &Error) -> u8 {
    if error.code == Code::Usage { 2 } else { 1 }
}

fn print_json(json: &str) -> io::Result<()> {
    io::stdout().write_all((ccl_mailbox::safe_json_text(json) + "\n").as_bytes())
}
