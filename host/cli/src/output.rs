//! The one place where a command's result is printed.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ccl_app::arena::Progress;
use ccl_app::text::plain_lines;
use ccl_error::{AtPath, Code, Error, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};

/// A command's result.
pub struct Printed {
    /// None for a command that has printed as it went.
    json: Option<Value>,
    text: Option<String>,
    /// For stderr, beside the text. The JSON has its own.
    warnings: Vec<String>,
    succeeded: bool,
}

impl Printed {
    pub fn json(value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).expect("results are plain data, with text for keys");
        Self { json: Some(value), text: None, warnings: Vec::new(), succeeded: true }
    }

    /// A result that is printed as usual, and may still exit with 1.
    pub fn succeeding_if(self, succeeded: bool) -> Self {
        Self { succeeded, ..self }
    }

    pub fn nothing() -> Self {
        Self { json: None, text: None, warnings: Vec::new(), succeeded: true }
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

/// The progress of a run of games. It is drawn on stderr, and only if that is a terminal.
pub struct GamesBar {
    bar: ProgressBar,
    /// The result then has the warnings, and stderr stays empty for job runners that merge the two.
    prints_json: bool,
}

impl GamesBar {
    pub fn new(prints_json: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is fixed"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), prints_json }
    }
}

impl Progress for GamesBar {
    fn begin(&self, games: u64) {
        self.bar.set_length(games);
        self.bar.reset();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
    }

    fn warn(&self, warning: &str) {
        if !self.prints_json {
            // A closed stderr is no reason to lose the games.
            self.bar.suspend(|| print_warning(warning)).ok();
        }
    }
}

fn print_warning(warning: &str) -> io::Result<()> {
    writeln!(io::stderr(), "warning: {}", plain_lines(warning))
}

pub fn finish(result: Result<Printed>, wants_json: bool) -> ExitCode {
    let (written, status) = match result {
        Ok(printed) => (printed.write(wants_json), u8::from(!printed.succeeded)),
        Err(error) if wants_json => (print_json(&json!({"error": error})), exit_code(&error)),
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

fn print_json(value: &Value) -> io::Result<()> {
    io::stdout().write_all((ccl_mailbox::safe_json(value) + "\n").as_bytes())
}
