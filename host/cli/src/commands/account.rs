use ccl_app::{Context, account};
use ccl_error::Result;
use clap::Subcommand;

use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Make an account on the server, and use it
    Register {
        /// Only tell whether the server wants an invite code
        #[arg(long, conflicts_with_all = ["name", "invite_code"])]
        check: bool,
        /// What other players see [default: one is made up]
        #[arg(long, allow_hyphen_values = true)]
        name: Option<String>,
        /// From the arena's operator
        #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
        invite_code: Option<String>,
    },
    /// Change the account's name
    Rename {
        /// The new name
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Use another of this server's accounts
    Switch {
        /// As `account list` shows it
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// List the workspace's accounts
    List,
    /// Show how the last game was settled
    Settlement,
    /// Show the account's beans, rating and games
    Info,
}

#[derive(Subcommand)]
pub enum Competition {
    /// Show your rank, and the leaders
    Status,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Register { check: true, .. } => account::registration_terms(context).map(Printed::json),
            Self::Register { name, invite_code, .. } => {
                account::register(context, name, invite_code).map(Printed::json)
            }
            Self::Rename { name } => account::rename(context, &name).map(Printed::json),
            Self::Switch { name } => account::switch(context, &name).map(Printed::json),
            Self::List => account::list(context).map(Printed::json),
            Self::Settlement => account::settlement(context).map(Printed::json),
            Self::Info => account::info(context).map(Printed::json),
        }
    }
}

impl Competition {
    pub fn run(self, context: &Context) -> Result<Printed> {
        account::competition(context).map(Printed::json)
    }
}
