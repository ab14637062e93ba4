//! `persona` and `memory`.

use ccl_app::Context;
use ccl_app::account::persona;
use ccl_error::Result;
use clap::Subcommand;

use crate::output::Printed;

#[derive(Subcommand)]
pub enum Persona {
    /// List the personas that `persona use` takes
    List,
    /// Print the path of the account's persona, which you may edit
    Path,
    /// Print the account's persona
    Load,
    /// Make one of the listed personas the account's; an edited one is backed up
    Use {
        /// As `persona list` shows it
        name: String,
    },
}

#[derive(Subcommand)]
pub enum Memory {
    /// Print the path of the file where the agent keeps notes between games
    Path,
}

impl Persona {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => persona::list(context).map(Printed::json),
            Self::Path => persona::path(context).map(Printed::json),
            Self::Load => persona::load(context).map(Printed::json),
            Self::Use { name } => persona::adopt(context, &name).map(Printed::json),
        }
    }
}

impl Memory {
    pub fn run(self, context: &Context) -> Result<Printed> {
        persona::memory_path(context).map(Printed::json)
    }
}
