use ccl_app::Context;
use ccl_app::authoring::diagnostics;
use ccl_app::text::plain;
use ccl_error::Result;
use ccl_owner::LoggedLine;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A module's id, file or project folder
    #[arg(value_name = "ID")]
    module: String,
    /// How many of the newest lines to show
    #[arg(long, value_name = "N", default_value_t = 100)]
    last: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let log = diagnostics::log(context, &self.module, self.last)?;
        let (id, lines) = (&log.id, log.lines.as_slice());
        let text = match lines {
            [] => format!(
                "{id} has logged nothing in a live game. `ccl module test` shows its log from headless ones."
            ),
            _ => lines.iter().map(|line| describe(line) + "\n").collect(),
        };
        Ok(Printed::json(log).or_text(text))
    }
}

pub fn describe(LoggedLine { game, tick, level, message, .. }: &LoggedLine) -> String {
    plain(&format!("game {game}, tick {tick}  {level}: {message}"))
}
