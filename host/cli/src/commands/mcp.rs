use ccl_app::Context;
use ccl_app::tools::ToolSet;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// Which tools to serve. None installs, publishes, builds, or reads a file by name
    #[arg(long, value_enum, value_name = "SET", default_value_t = Set::Play)]
    tools: Set,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Set {
    /// Look, speak, vote and move in a game that is under way
    Turn,
    /// Also begin, wait for and leave games
    Play,
    /// Also set up accounts, personas, Triggers, Perceptions and fallbacks
    Setup,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let set = match self.tools {
            Set::Turn => ToolSet::Turn,
            Set::Play => ToolSet::Play,
            Set::Setup => ToolSet::Setup,
        };
        ccl_mcp::play::serve(context, set).map(|()| Printed::nothing())
    }
}
