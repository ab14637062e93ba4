//! `speak`, `vote` and `aside`.

use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::play::act;
use ccl_app::play::values::Ballot;
use ccl_app::workspace::files;
use ccl_error::Result;
use clap::Args;

use crate::output::Printed;

#[derive(Args)]
pub struct Text {
    /// What to say; it may begin with `-`
    #[arg(allow_hyphen_values = true, required_unless_present = "text_file")]
    text: Option<String>,
    /// A file that holds the text, for shells that mangle quotes or Chinese
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    text_file: Option<PathBuf>,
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
        self.text_file.as_deref().map_or(Ok(self.text.unwrap_or_default()), files::read_text)
    }
}

impl Vote {
    pub fn run(self, context: &Context) -> Result<Printed> {
        act::vote(context, self.seat).map(Printed::json)
    }
}
