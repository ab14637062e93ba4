//! The one read before playing.

use std::panic::resume_unwind;

use ccl_error::{Code, Error, Result};
use ccl_game::Name;
use ccl_game::event::Fields;
use ccl_manifest::{Entry, Grant, Kind, ModuleId};
use ccl_wire::{Participation, Profile, Status};
use serde::Serialize;

use crate::account::persona::{self, Notes};
use crate::account::{self, lobby};
use crate::modules::Modules;
use crate::modules::description::{Description, MAX_SUMMARY_CHARS, NOTICE, is_from_stranger};
use crate::skills::upkeep::{self, ReleaseNews, SkillNews};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

#[derive(Debug, Serialize)]
pub struct Overview {
    pub account: Option<KnownAccount>,
    /// A file that cannot be read is told here, so that it does not keep the agent from its game.
    pub persona: Option<Notes>,
    pub memory: Option<Notes>,
    pub participation: KnownParticipation,
    pub what_to_do_next: String,
    pub behaviors: Vec<ModuleSummary>,
    pub perceptions: Vec<ModuleSummary>,
    pub triggers: Vec<ModuleSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<&'static str>,
    pub unusable_modules: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<SkillNews>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<ReleaseNews>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum KnownAccount {
    FromServer {
        #[serde(flatten)]
        profile: Profile,
        server: String,
    },
    /// The server did not answer.
    FromFile { name: String, server: String },
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum KnownParticipation {
    FromServer {
        #[serde(flatten)]
        participation: Participation,
        owner_running: bool,
    },
    /// The server did not answer.
    Unknown {
        status: &'static str,
        error: Error,
        owner_running: bool,
    },
    NoAccount {
        status: Status,
    },
}

/// Shorter than a listing gives, since an agent reads it before every game.
#[derive(Debug, Serialize)]
pub struct ModuleSummary {
    pub id: ModuleId,
    #[serde(flatten)]
    pub description: Description,
    /// The type of each.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub inputs: Fields,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Effect {
    Behavior { actions: Grant },
    Perception { events: Vec<Name> },
    Trigger { behavior: ModuleId, enabled: bool },
}

pub fn load(context: &Context) -> Result<Overview> {
    let account = match account::in_use(context) {
        Err(Error { code: Code::AccountRequired, .. }) => None,
        account => Some(account?),
    };
    let (answer, lists) = std::thread::scope(|scope| {
        // The manifests are read while the server answers.
        let asking = account.as_ref().map(|account| scope.spawn(|| ask_server(account)));
        let lists = Modules::listed(context, account.as_ref()).map(|modules| {
            ([Kind::Behavior, Kind::Perception, Kind::Trigger].map(|kind| summaries(&modules, kind)), modules)
        });
        (asking.map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))), lists)
    });
    let (known_account, participation) = match answer.transpose()? {
        Some((known, participation)) => (Some(known), participation),
        None => (None, KnownParticipation::NoAccount { status: Status::Idle }),
    };
    let ([behaviors, perceptions, triggers], modules) = lists?;
    Ok(Overview {
        account: known_account,
        persona: account.as_ref().map(|account| persona::read(&account.persona_file())),
        memory: account.as_ref().map(|account| persona::read(&account.memory_file())),
        what_to_do_next: next_step(&participation).to_owned(),
        participation,
        behaviors,
        perceptions,
        triggers,
        notice: modules.catalog.entries().any(is_from_stranger).then_some(NOTICE),
        unusable_modules: modules.catalog.unusable().len(),
        skills: upkeep::refresh_skills(context),
        release: upkeep::check_release(context),
    })
}

fn ask_server(account: &Account) -> Result<(KnownAccount, KnownParticipation)> {
    let (server, owner_running) = (account.server.clone(), account.owner()?.is_some());
    let answer = lobby::visit(account, async |lobby| Ok((lobby.me().await?, lobby.participation().await?)));
    Ok(match answer {
        Ok((profile, participation)) => (
            KnownAccount::FromServer { profile, server },
            KnownParticipation::FromServer { participation, owner_running },
        ),
        Err(error) => (
            KnownAccount::FromFile { name: account.name.clone(), server },
            KnownParticipation::Unknown { status: "unknown", error, owner_running },
        ),
    })
}

fn next_step(known: &KnownParticipation) -> &str {
    match known {
        KnownParticipation::FromServer { participation, owner_running } => {
            advice(participation, *owner_running)
        }
        KnownParticipation::Unknown { error, .. } => &error.hint,
        KnownParticipation::NoAccount { .. } => {
            "Run `ccl account register --check`, then `ccl account register --name NAME`."
        }
    }
}

fn advice(participation: &Participation, has_owner: bool) -> &'static str {
    match (participation.status, has_owner) {
        (Status::Room, true) if participation.room.as_ref().is_some_and(|room| room.is_owner) => {
            "Run `ccl game start-room` to begin a game, or `ccl game quit` to leave the room."
        }
        (_, true) => "An Owner is running: go on reading its lines. If you cannot, run `ccl join --force`.",
        (Status::Idle, false) => {
            "Run `ccl start match`, or `ccl start training` to practise. It runs for the whole game: \
             keep it in the background, and read each line that it prints."
        }
        (_, false) => "Run `ccl join` in the background to go on, and read each line that it prints.",
    }
}

/// A Trigger that is off is listed, since the agent may enable it.
fn summaries(modules: &Modules, kind: Kind) -> Vec<ModuleSummary> {
    let is_listed = |entry: &&Entry| kind == Kind::Trigger || modules.is_enabled(entry);
    let usable = modules.catalog.of_kind(kind).filter(|entry| modules.terms(entry).is_ok());
    usable.filter(is_listed).map(|entry| summary(modules, entry)).collect()
}

fn summary(modules: &Modules, entry: &Entry) -> ModuleSummary {
    let manifest = entry.manifest();
    let effect = match (manifest.kind, &manifest.trigger) {
        (_, Some(binding)) => {
            Effect::Trigger { behavior: binding.behavior.clone(), enabled: modules.is_enabled(entry) }
        }
        (Kind::Perception, _) => Effect::Perception { events: manifest.events.keys().cloned().collect() },
        _ => Effect::Behavior { actions: entry.grant.clone() },
    };
    ModuleSummary {
        id: manifest.id.clone(),
        description: Description::of(entry, MAX_SUMMARY_CHARS),
        inputs: manifest
            .inputs
            .properties()
            .map(|(name, schema)| (name.clone(), schema["type"].clone()))
            .collect(),
        effect,
    }
}
