use ccl_app::Context;
use ccl_app::workspace::configure;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the workspace's path
    Workspace,
    /// Show each setting, with where its value comes from
    Show,
    /// Save a setting in the workspace's config.toml
    Set {
        /// As `config show` names it, such as `arena.speed`
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Workspace => Ok(Printed::json(configure::workspace(context))),
            Self::Show => configure::show(context).map(Printed::json),
            Self::Set { key, value } => configure::set(context, &key, &value).map(Printed::json),
        }
    }
}
