use ccl_client::{Lobby, Registration};
use clap::Subcommand;
use serde_json::{Value, json};

use crate::account::{self, Account};
use crate::config::EMBEDDED;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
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
        let json = match self {
            Self::Register { check: true, .. } => {
                json!({"server": context.server()?, "registration_invite_required": wants_invite(context)?})
            }
            Self::Register { name, invite_code, .. } => register(context, name, invite_code)?,
            Self::Rename { name } => {
                let mut account = lobby::account(context)?;
                refuse_namesake(context, &name, Some(&account))?;
                account.name = lobby::visit(&account, async |lobby| Ok(lobby.rename(&name).await?))?.name;
                account.save()?;
                identity(&account)
            }
            Self::Switch { name } => switch(context, &name)?,
            Self::List => {
                let in_use = context.existing_account()?.map(|account| account.home.folder);
                let accounts = Account::all(&context.workspace)?.into_iter().map(|account| {
                    json!({"name": account.name, "server": account.server, "active": Some(account.home.folder) == in_use})
                });
                json!({ "accounts": accounts.collect::<Value>() })
            }
            Self::Settlement => {
                json!(lobby::visit(&lobby::account(context)?, async |it| Ok(it.settlement().await?))?)
            }
            Self::Info => {
                let account = lobby::account(context)?;
                let mut info = json!(lobby::visit(&account, async |lobby| Ok(lobby.me().await?))?);
                info["server"] = json!(account.server);
                info
            }
        };
        Ok(Printed::json(json))
    }
}

impl Competition {
    pub fn run(self, context: &Context) -> Result<Printed> {
        lobby::visit(&lobby::account(context)?, async |lobby| {
            Ok(Printed::json(lobby.competition_status().await?))
        })
    }
}

fn identity(account: &Account) -> Value {
    json!({"name": account.name, "server": account.server})
}

fn wants_invite(context: &Context) -> Result<bool> {
    match context.server()? {
        EMBEDDED => Ok(false),
        url => lobby::runtime()?
            .block_on(async { Ok(Lobby::new(url)?.discover().await?.registration_invite_required) }),
    }
}

fn register(context: &Context, name: Option<String>, invite_code: Option<String>) -> Result<Value> {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let name = name.unwrap_or_else(|| format!("player-{:04}", now.subsec_micros() % 10_000));
    let _turn = account::lock(&context.workspace)?;
    refuse_namesake(context, &name, None)?;
    Ok(identity(&lobby::register(context, &Registration { name, invite_code, ..Registration::default() })?))
}

/// Each embedded account has an arena of its own, so no server keeps their names apart.
fn refuse_namesake(context: &Context, name: &str, own: Option<&Account>) -> Result<()> {
    let server = context.server()?;
    let is_namesake = |other: &Account| {
        other.server == server
            && other.name == name.trim()
            && own.is_none_or(|own| own.folder() != other.folder())
    };
    if Account::all(&context.workspace)?.iter().any(is_namesake) {
        let hint = "Choose another name, or use that account with `ccl account switch NAME`.";
        return Err(CliError::new(
            "NAME_TAKEN",
            format!("this workspace already has an account {name:?}"),
            hint,
        ));
    }
    Ok(())
}

fn switch(context: &Context, name: &str) -> Result<Value> {
    let (server, _turn) = (context.server()?, account::lock(&context.workspace)?);
    let named: Vec<_> = Account::all(&context.workspace)?.into_iter().filter(|it| it.name == name).collect();
    match (named.iter().find(|account| account.server == server), named.first()) {
        (Some(account), _) => account.put_in_use(&context.workspace).map(|()| identity(account)),
        (None, Some(other)) => Err(CliError::new(
            "ACCOUNT_OF_ANOTHER_SERVER",
            format!("{name:?} belongs to {}, and the server in use is {server}", other.server),
            "Run `ccl config set server URL` with the account's server, then switch.",
        )),
        (None, None) => Err(CliError::new(
            "ACCOUNT_NOT_FOUND",
            format!("there is no account {name:?}"),
            "Run `ccl account list`.",
        )),
    }
}
