//! `speak`, `vote` and `aside`.

use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::play::act;
use ccl_app::play::values::Ballot;
use ccl_app::workspace::files;
use ccl_error::{Error, Result};
use clap::Args;

use crate::output::Printed;

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Text {
    /// What to say; `-` reads it from stdin
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    /// After `--`, words are said as they are, even if they look like an option.
    #[arg(last = true, hide = true, value_name = "-- TEXT")]
    literal: Option<String>,
    /// A file that holds the text, for shells that mangle quotes or Chinese; `-` is stdin
    #[arg(long, value_name = "FILE")]
    text_file: Option<PathBuf>,
    /// Read the text from stdin
    #[arg(long)]
    stdin: bool,
}

#[derive(Args)]
pub struct Vote {
    /// A seat's number, or `skip`
    #[arg(value_name = "SEAT|skip")]
    seat: Ballot,
}

impl Text {
    pub fn speak(self, context: &Context) -> Result<Printed> {
        act::speak(context, &self.read()?).map(Printed::json)
    }

    pub fn aside(self, context: &Context) -> Result<Printed> {
        act::aside(context, &self.read()?).map(Printed::json)
    }

    fn read(self) -> Result<String> {
        match (self.text, self.text_file) {
            (_, Some(file)) => files::read_text(&file),
            (Some(text), _) if looks_like_option(&text) => {
                let hint = "Give the text itself, or `--text-file FILE`. To say those very words, put `--` before them.";
                Err(Error::usage(format!("there is no option {text:?}, so nothing was said")).hint(hint))
            }
            (Some(text), _) if text != files::STDIN => Ok(text),
            _ => self.literal.map_or_else(|| files::read_text(files::STDIN.as_ref()), Ok),
        }
    }
}

/// Such as `-f`, `--file` or `--text=hello`. A sentence that begins with a dash does not.
fn looks_like_option(text: &str) -> bool {
    let name = text.split('=').next().unwrap_or_default();
    let word = name.strip_prefix("--").or(name.strip_prefix('-')).unwrap_or_default();
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

impl Vote {
    pub fn run(self, context: &Context) -> Result<Printed> {
        act::vote(context, self.seat).map(Printed::json)
    }
}
