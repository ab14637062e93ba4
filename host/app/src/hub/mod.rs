//! Finding, installing and publishing modules.

pub mod browse;
pub mod install;
pub mod loadout;
pub mod publish;
pub mod shown;
pub(crate) mod visit;

use std::time::Duration;

use ccl_error::Result;
use ccl_hub::{Fetcher, Hub, Loadout, Source, Store};
use ccl_manifest::ModuleFile;

use crate::modules;
use crate::workspace::{Context, config};

pub(crate) fn fetcher(context: &Context) -> Result<Fetcher> {
    let time_limit = Duration::from_secs(context.config()?.hub.download_secs.get().into());
    Ok(Fetcher { time_limit, login: login() })
}

fn login() -> Option<ccl_hub::Login> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let host_of = |text: String| text.split("://").last()?.split('/').next().map(str::to_owned);
    Some(ccl_hub::Login {
        registry: variable("CLAWCLAW_OCI_REGISTRY").and_then(host_of),
        username: variable("CLAWCLAW_OCI_USERNAME")?,
        // Some registries take a token as the name, with an empty password.
        password: std::env::var("CLAWCLAW_OCI_PASSWORD").ok()?,
    })
}

fn sources(context: &Context) -> Result<Vec<Source>> {
    let sources = context.config()?.hub.sources(context.workspace.root());
    sources.map_err(|cause| config::invalid("`hub.sources`", cause))
}

fn open(context: &Context) -> Result<Hub> {
    Hub::open(&modules::starter_files(), &sources(context)?, &fetcher(context)?)
}

fn link_check(context: &Context) -> impl Fn(&ModuleFile) -> Result<()> {
    |file| Ok(context.sandbox()?.load(file).map(drop)?)
}

/// It makes no account: a workspace without one has an empty loadout.
fn read_loadout(context: &Context) -> Result<Loadout> {
    let Some(account) = context.existing_account()? else { return Ok(Loadout::default()) };
    Store::new(account.folder()).loadout()
}
