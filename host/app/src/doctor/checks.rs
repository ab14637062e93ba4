//! Each check does the real thing, on a small scale. None makes an account.

use std::path::Path;

use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_owner::{Listener, Lock, Request};
use ccl_project::Toolchain;

use super::Finding;
use super::Status::{Problem, Warning};
use crate::account::lobby;
use crate::modules::Modules;
use crate::modules::lineup::Lineup;
use crate::text::{self, bytes, counted};
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, files, rules};

pub(super) fn all(context: &Context) -> Vec<Finding> {
    let mut findings = vec![
        Finding::of("workspace", Problem, workspace(context)),
        Finding::of("config", Problem, config(context)),
    ];
    // The rest would only repeat what those two found.
    if findings.iter().all(|finding| finding.status != Problem) {
        findings.extend([
            super::storage::disk(context),
            Finding::of("cache", Warning, cache(context)),
            Finding::of("sandbox", Problem, sandbox(context)),
            Finding::of("socket", Problem, socket(context)),
            Finding::of("server", Problem, server(context)),
        ]);
        findings.extend(super::storage::games(context));
        findings.extend(modules(context));
    }
    for (check, language, toolchain) in
        [("rust", "Rust", Toolchain::Rust), ("node", "TypeScript or JavaScript", Toolchain::Node)]
    {
        let found = toolchain.check(Path::new(".")).map_err(Error::from);
        findings.push(Finding::of(
            check,
            Warning,
            found.map_err(|error| error.about(format!("to write modules in {language}"))),
        ));
    }
    findings
}

fn try_writing(folder: &Path, hint: &str) -> Result<()> {
    let write = || tempfile::tempfile_in(folder).map(drop).at(folder);
    files::create_private_folder(folder).and_then(|()| write()).map_err(|error| error.hint(hint))
}

fn workspace(context: &Context) -> Result<String> {
    let root = context.workspace.root();
    try_writing(
        &context.workspace.state(),
        "Make it a folder that you can write to, or pass `--workspace-dir DIR`.",
    )?;
    Ok(root.display().to_string())
}

fn config(context: &Context) -> Result<String> {
    let file = context.workspace.config_file();
    context.config().map(|_| {
        if file.exists() { file.display().to_string() } else { "no file; the defaults apply".into() }
    })
}

fn cache(context: &Context) -> Result<String> {
    let folder = context.workspace.root().join(&context.config()?.cache_dir);
    try_writing(
        &folder,
        "Modules are compiled on every start until you run `ccl config set cache_dir DIR`.",
    )?;
    let entries = folder.read_dir().at(&folder)?;
    let size = entries.filter_map(|entry| entry.ok()?.metadata().ok()).map(|file| file.len()).sum();
    Ok(format!("{}, {}; it is safe to delete", folder.display(), bytes(size)))
}

fn sandbox(context: &Context) -> Result<String> {
    let lineup = Lineup::of_starters(context);
    let rules = ccl_arena::Rules::parse("game_secs = 1").expect("the rules are fixed");
    let (played, ()) = lineup.table(rules.into(), Vec::new())?.play(1, || ())?;
    played.faults.first().map_or(Ok("the starter modules compile and run".into()), |fault| {
        let message = format!("{}: {}", fault.module, text::fault(fault));
        Err(Error::new(Code::ModuleFault, message, "Raise or remove the `[limits]` in config.toml."))
    })
}

fn socket(context: &Context) -> Result<String> {
    if let Some(owner) = context.existing_account()?.map_or(Ok(None), |account| account.owner())? {
        let status: ccl_owner::Status = owner.ask(&Request::Status)?;
        return Ok(format!("the Owner with PID {} answers", status.pid));
    }
    let state = context.workspace.state();
    let folder = tempfile::tempdir_in(&state).at(&state)?;
    let lock = Lock::take(folder.path())?;
    lobby::runtime()?.block_on(async { Listener::bind(&lock).map(drop) })?;
    Ok("no Owner is running, and one could listen here".into())
}

fn server(context: &Context) -> Result<String> {
    let server = context.server()?;
    if server == EMBEDDED {
        rules::of_embedded_arena(context)?;
    }
    match context.existing_account()? {
        Some(account) => {
            account.store()?;
            lobby::visit(&account, async |lobby| {
                lobby.me().await?;
                Ok(lobby.health().await?)
            })?;
            Ok(format!("{server} knows you as {}", account.name))
        }
        None if server == EMBEDDED => {
            Ok("embedded, which needs no network; the first game makes an account".into())
        }
        None => {
            lobby::runtime()?.block_on(async {
                let lobby = Lobby::new(server)?;
                lobby.check_address().await?;
                lobby.health().await
            })?;
            Ok(format!("{server} answers; `ccl account register --name NAME` makes an account there"))
        }
    }
}

fn modules(context: &Context) -> Vec<Finding> {
    let modules = match Modules::discover(context) {
        Ok(modules) => modules,
        Err(error) => return vec![Finding::of("modules", Problem, Err(error))],
    };
    let enabled: Vec<_> = modules.catalog.entries().filter(|entry| modules.is_enabled(entry)).collect();
    let unfit: Vec<_> =
        enabled.iter().filter_map(|entry| modules.terms(entry).err()).map(|why| *why).collect();
    let usable = Ok(format!("{} enabled and usable", counted(enabled.len() - unfit.len(), "module")));
    let unusable = modules.catalog.unusable().iter().chain(&unfit).map(|why| {
        let name = why
            .path
            .as_ref()
            .map(|path| path.display().to_string())
            .or(why.id.as_ref().map(ToString::to_string));
        Err(Error::new(why.code.clone(), &why.reason, &why.hint).about(name.unwrap_or_default()))
    });
    [usable].into_iter().chain(unusable).map(|result| Finding::of("modules", Warning, result)).collect()
}
