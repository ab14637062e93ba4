//! `load`: the one read before playing.

use ccl_client::{Participation, Status};
use ccl_manifest::{Entry, Kind};
use serde_json::{Map, Value, json};

use super::hub::shown::{MAX_SUMMARY_CHARS, NOTICE, add_description, is_a_strangers};
use super::persona;
use crate::account::Account;
use crate::context::Context;
use crate::error::Result;
use crate::lobby;
use crate::modules::Modules;
use crate::output::Printed;

pub fn run(context: &Context) -> Result<Printed> {
    let account = match lobby::account(context) {
        Err(error) if error.code == "ACCOUNT_REQUIRED" => None,
        account => Some(account?),
    };
    let mut loaded = json!({
        "account": null,
        "persona": null,
        "memory": null,
        "participation": {"status": Status::Idle},
        "what_to_do_next": "Run `ccl account register --check`, then `ccl account register --name NAME`.",
    });
    if let Some(account) = &account {
        // A file that cannot be read should not keep the agent from its game.
        let read = |file: &std::path::Path| {
            persona::read(file).unwrap_or_else(|error| json!({"path": file, "error": error}))
        };
        loaded["persona"] = read(&account.persona_file());
        loaded["memory"] = read(&account.memory_file());
        add_standing(&mut loaded, account)?;
    }
    let modules = Modules::listed(context, account.as_ref())?;
    for kind in [Kind::Behavior, Kind::Perception, Kind::Trigger] {
        let is_usable = |entry: &&Entry| {
            modules.terms(entry).is_ok() && (kind == Kind::Trigger || modules.is_enabled(entry))
        };
        let usable = modules.catalog.of_kind(kind).filter(is_usable).map(|entry| summary(&modules, entry));
        loaded[format!("{}s", kind.id())] = usable.collect();
    }
    if modules.catalog.entries().any(is_a_strangers) {
        loaded["notice"] = NOTICE.into();
    }
    loaded["unusable_modules"] = modules.catalog.unusable().len().into();
    super::skill::upkeep::add_to(&mut loaded, context);
    Ok(Printed::json(loaded))
}

fn add_standing(loaded: &mut Value, account: &Account) -> Result<()> {
    let has_owner = account.owner()?.is_some();
    let standing = lobby::visit(account, async |lobby| Ok((lobby.me().await?, lobby.participation().await?)));
    let next = match standing {
        Ok((profile, participation)) => {
            (loaded["account"], loaded["participation"]) = (json!(profile), json!(participation));
            advice(&participation, has_owner).to_owned()
        }
        Err(error) => {
            loaded["account"] = json!({ "name": account.name });
            loaded["participation"] = json!({"status": "unknown", "error": error});
            error.hint
        }
    };
    loaded["what_to_do_next"] = next.into();
    loaded["account"]["server"] = json!(account.server);
    loaded["participation"]["owner_running"] = has_owner.into();
    Ok(())
}

fn advice(participation: &Participation, has_owner: bool) -> &'static str {
    match (participation.status, has_owner) {
        (Status::Room, true) if participation.room.as_ref().is_some_and(|room| room.is_owner) => {
            "Run `ccl game start-room` to begin a round, or `ccl game quit` to leave the room."
        }
        (_, true) => "An Owner is running: go on reading its lines. If you cannot, run `ccl join --force`.",
        (Status::Idle, false) => {
            "Run `ccl start match`, or `ccl start training` to practise. It runs for the whole game: \
             keep it in the background, and read each line that it prints."
        }
        (_, false) => "Run `ccl join` in the background to go on, and read each line that it prints.",
    }
}

/// Shorter than `list` gives, since an agent reads it before every game.
fn summary(modules: &Modules, entry: &Entry) -> Value {
    let manifest = entry.manifest();
    let mut summary = json!({"id": manifest.id});
    add_description(&mut summary, entry, MAX_SUMMARY_CHARS);
    let inputs: Map<_, _> =
        manifest.inputs.properties().map(|(name, it)| (name.clone(), it["type"].clone())).collect();
    if !inputs.is_empty() {
        summary["inputs"] = inputs.into();
    }
    match (manifest.kind, &manifest.trigger) {
        (_, Some(binding)) => {
            (summary["behavior"], summary["enabled"]) =
                (json!(binding.behavior), modules.is_enabled(entry).into());
        }
        (Kind::Perception, _) => summary["events"] = json!(Vec::from_iter(manifest.events.keys())),
        _ => summary["actions"] = json!(entry.grant),
    }
    summary
}
