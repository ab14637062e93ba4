//! `hub`: find, install and publish modules.

mod browse;
mod install;
mod loadout;
mod publish;
pub mod shown;

use std::time::Duration;

use ccl_hub::{Fetcher, Hub, Source};
use ccl_manifest::ModuleFile;

use super::listing::Named;
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;
use crate::{config, modules};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Search the indexes for modules
    Search(browse::Search),
    /// Show a module's releases, and what it may do
    Info(Named),
    /// Check a module, and add it to the account's loadout
    Install(install::Install),
    /// Install the newer releases of installed modules
    Update(install::Update),
    /// Go back to the version that a module replaced
    Rollback(Named),
    /// Remove a module from the account's loadout
    Uninstall(Named),
    /// List the account's loadout
    Installed,
    /// Sign a module, and add it to an index
    Publish(publish::Publish),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let result = match self {
            Self::Search(search) => search.run(context),
            Self::Info(Named { id }) => browse::info(context, &id),
            Self::Install(install) => install.run(context),
            Self::Update(update) => update.run(context),
            Self::Rollback(Named { id }) => loadout::rollback(context, &id),
            Self::Uninstall(Named { id }) => loadout::uninstall(context, &id),
            Self::Installed => loadout::installed(context),
            Self::Publish(publish) => publish.run(context),
        };
        result.map(Printed::json)
    }
}

pub fn fetcher(context: &Context) -> Result<Fetcher> {
    Ok(Fetcher { time_limit: Duration::from_secs(context.config()?.hub.download_secs.get().into()) })
}

fn sources(context: &Context) -> Result<Vec<Source>> {
    let sources = context.config()?.hub.sources(context.workspace.root());
    sources.map_err(|cause| config::invalid("`hub.sources`", cause))
}

fn open(context: &Context) -> Result<Hub> {
    Ok(Hub::open(&modules::starter_files(), &sources(context)?, &fetcher(context)?)?)
}

fn link_check(context: &Context) -> impl Fn(&ModuleFile) -> ccl_hub::Result<()> {
    |file| {
        let load = || Ok(context.sandbox()?.load(file).map(drop)?);
        load().map_err(into_hub_error)
    }
}

pub fn into_hub_error(error: crate::error::CliError) -> ccl_hub::Error {
    ccl_hub::Error { code: error.code, message: error.message, hint: error.hint }
}
