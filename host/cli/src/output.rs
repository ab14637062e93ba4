//! The one place where a command's result is printed.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::text::plain_lines;

/// A command's result.
pub struct Printed {
    /// None for a command that has printed as it went.
    json: Option<Value>,
    text: Option<String>,
    succeeded: bool,
}

impl Printed {
    pub fn json(value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).expect("results are plain data, with text for keys");
        Self { json: Some(value), text: None, succeeded: true }
    }

    /// A result that is printed as usual, and may still exit with 1.
    pub fn succeeding_if(self, succeeded: bool) -> Self {
        Self { succeeded, ..self }
    }

    pub fn nothing() -> Self {
        Self { json: None, text: None, succeeded: true }
    }

    /// The same for people, unless they ask for JSON.
    pub fn or_text(self, text: String) -> Self {
        Self { text: Some(text), ..self }
    }
}

pub fn finish(result: Result<Printed>, wants_json: bool) -> ExitCode {
    let (written, status) = match result {
        Ok(Printed { text: Some(text), succeeded, .. }) if !wants_json => {
            (writeln!(io::stdout(), "{}", plain_lines(text.trim_end())), u8::from(!succeeded))
        }
        Ok(Printed { json, succeeded, .. }) => {
            (json.as_ref().map_or(Ok(()), print_json), u8::from(!succeeded))
        }
        Err(error) if wants_json => (print_json(&json!({"error": error})), error.exit_code()),
        Err(error) => {
            let text = format!("error: {} [{}]\n hint: {}", error.message, error.code, error.hint);
            (writeln!(io::stderr(), "{}", plain_lines(&text)), error.exit_code())
        }
    };
    match written {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => status.into(),
    }
}

pub fn print_json(value: &Value) -> io::Result<()> {
    io::stdout().write_all((ccl_mailbox::safe_json(value) + "\n").as_bytes())
}
