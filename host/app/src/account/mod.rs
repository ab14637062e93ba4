//! The accounts of a workspace, and what their server says of them.

pub(crate) mod lobby;
pub mod persona;

use ccl_client::{Lobby, Registration};
use ccl_error::{Code, Error, Result};
use ccl_wire::{Competition, Profile, Settlement};
use serde::Serialize;

pub use self::lobby::account_in_use as in_use;
use crate::workspace::Context;
use crate::workspace::accounts::{self, Account};
use crate::workspace::config::EMBEDDED;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub name: String,
    pub server: String,
}

#[derive(Debug, Serialize)]
pub struct RegistrationTerms {
    pub server: String,
    pub registration_invite_required: bool,
}

#[derive(Debug, Serialize)]
pub struct AccountList {
    pub accounts: Vec<ListedAccount>,
}

#[derive(Debug, Serialize)]
pub struct ListedAccount {
    #[serde(flatten)]
    pub identity: Identity,
    pub active: bool,
}

#[derive(Debug, Serialize)]
pub struct AccountInfo {
    #[serde(flatten)]
    pub profile: Profile,
    pub server: String,
}

impl From<&Account> for Identity {
    fn from(account: &Account) -> Self {
        Self { name: account.name.clone(), server: account.server.clone() }
    }
}

pub fn registration_terms(context: &Context) -> Result<RegistrationTerms> {
    let server = context.server()?;
    let discover = async {
        let lobby = Lobby::new(server)?;
        Ok::<_, Error>(lobby.discover().await?.registration_invite_required)
    };
    let registration_invite_required = server != EMBEDDED && lobby::runtime()?.block_on(discover)?;
    Ok(RegistrationTerms { server: server.to_owned(), registration_invite_required })
}

/// Makes an account and puts it in use. With no `name`, one is made up.
pub fn register(context: &Context, name: Option<String>, invite_code: Option<String>) -> Result<Identity> {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let name = name.unwrap_or_else(|| format!("player-{:04}", now.subsec_micros() % 10_000));
    let _lock = accounts::lock(&context.workspace)?;
    refuse_taken_name(context, &name, None)?;
    let account = lobby::register(context, &Registration { name, invite_code, ..Registration::default() })?;
    Ok(Identity::from(&account))
}

pub fn rename(context: &Context, name: &str) -> Result<Identity> {
    let mut account = in_use(context)?;
    refuse_taken_name(context, name, Some(&account))?;
    account.name = lobby::visit(&account, async |lobby| Ok(lobby.rename(name).await?))?.name;
    account.save()?;
    Ok(Identity::from(&account))
}

pub fn list(context: &Context) -> Result<AccountList> {
    let in_use = context.existing_account()?;
    let listed = |account: &Account| ListedAccount {
        identity: account.into(),
        active: in_use.as_ref().is_some_and(|in_use| in_use.id() == account.id()),
    };
    Ok(AccountList { accounts: Account::all(&context.workspace)?.iter().map(listed).collect() })
}

pub fn info(context: &Context) -> Result<AccountInfo> {
    let account = in_use(context)?;
    let profile = lobby::visit(&account, async |lobby| Ok(lobby.me().await?))?;
    Ok(AccountInfo { profile, server: account.server })
}

/// That of the last game.
pub fn settlement(context: &Context) -> Result<Settlement> {
    lobby::visit(&in_use(context)?, async |lobby| Ok(lobby.settlement().await?))
}

pub fn competition(context: &Context) -> Result<Competition> {
    lobby::visit(&in_use(context)?, async |lobby| Ok(lobby.competition_status().await?))
}

pub fn switch(context: &Context, name: &str) -> Result<Identity> {
    let server = context.server()?;
    let _lock = accounts::lock(&context.workspace)?;
    let named: Vec<_> = Account::all(&context.workspace)?.into_iter().filter(|it| it.name == name).collect();
    match (named.iter().find(|account| account.server == server), named.first()) {
        (Some(account), _) => account.put_in_use(&context.workspace).map(|()| account.into()),
        (None, Some(other)) => Err(Error::new(
            Code::AccountOfAnotherServer,
            format!("{name:?} belongs to {}, and the server in use is {server}", other.server),
            "Run `ccl config set server URL` with the account's server, then switch.",
        )),
        (None, None) => Err(Error::new(
            Code::AccountNotFound,
            format!("there is no account {name:?}"),
            "Run `ccl account list`.",
        )),
    }
}

/// Each embedded account has an arena of its own, so no server keeps their names apart.
fn refuse_taken_name(context: &Context, name: &str, own: Option<&Account>) -> Result<()> {
    let server = context.server()?;
    let has_the_name = |other: &Account| {
        other.server == server
            && other.name == name.trim()
            && own.is_none_or(|own| own.folder() != other.folder())
    };
    if Account::all(&context.workspace)?.iter().any(has_the_name) {
        let hint = "Choose another name, or use that account with `ccl account switch NAME`.";
        return Err(Error::new(
            Code::NameTaken,
            format!("this workspace already has an account {name:?}"),
            hint,
        ));
    }
    Ok(())
}
