//! Starting and ending Behaviors, and choosing what runs when none was asked for.

use std::collections::BTreeMap;

use ccl_error::{Code, Error, Result};
use ccl_game::event::Fields;
use ccl_game::{Permission, Role};
use ccl_manifest::{Entry, Kind, ModuleId};
use ccl_owner::Request;
use ccl_runtime::{Command, Layer, StackStatus, Start};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::values::Secs;
use crate::account;
use crate::modules::settings::Settings;
use crate::modules::{Inputs, Modules, complete_inputs, switches};
use crate::workspace::Context;

pub const MAX_IDLE_MS: u32 = 600_000;

// These comments are also what an agent reads of the tool's arguments.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct StartBehavior {
    /// The module's id, or its name alone if no other has it
    pub id: String,
    /// `short` does one job and has priority; `long` runs until it is replaced; `meeting` only speaks and votes
    pub layer: StartLayer,
    /// The inputs, as a JSON object
    #[serde(default)]
    #[schemars(with = "Fields")]
    pub input: Inputs,
    /// How long a short may take, in game seconds [default: 60]
    pub timeout: Option<Secs>,
    /// Return when a short ends, and tell how it did
    #[serde(default)]
    pub wait: bool,
    /// After a short, wait this long for your next command, in place of the idle time
    pub hold: Option<Secs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StartLayer {
    Short,
    Long,
    Meeting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CancelLayer {
    Reflex,
    Short,
    Long,
    Meeting,
}

pub enum Fallback {
    /// By its id or name.
    Behavior(String),
    Default,
    None,
}

#[derive(Debug, Serialize)]
pub struct ControlStatus {
    #[serde(flatten)]
    pub stack: StackStatus,
    #[serde(flatten)]
    pub policy: ControlPolicy,
}

/// What happens when the agent asks for nothing.
#[derive(Debug, Serialize)]
pub struct ControlPolicy {
    pub idle_ms: u32,
    pub fallbacks: BTreeMap<Role, Option<ModuleId>>,
}

/// A start that has been checked against the modules, for an Owner or a headless seat.
pub(crate) struct PreparedStart {
    pub command: Command,
    pub wait: bool,
    pub warnings: Vec<String>,
}

/// Gives the fields of its `behavior_started`, or with `wait`, of its `behavior_ended`.
pub fn start(context: &Context, request: StartBehavior) -> Result<Fields> {
    let start = PreparedStart::new(&Modules::discover(context)?, request)?;
    let request = Request::Command { command: start.command.clone(), wait: start.wait };
    let owner = context.owner()?;
    let fields = match owner.ask(&request) {
        // Its file has come since the Owner last looked.
        Err(Error { code: Code::BehaviorNotLoaded, .. }) => {
            owner.ask::<IgnoredAny>(&Request::Reload)?;
            owner.ask(&request)?
        }
        answer => answer?,
    };
    Ok(start.answer(fields))
}

impl PreparedStart {
    pub fn new(modules: &Modules, request: StartBehavior) -> Result<Self> {
        let StartBehavior { id, layer, input, timeout, wait, hold } = request;
        if layer != StartLayer::Short && (wait || timeout.is_some() || hold.is_some()) {
            return Err(Error::usage("`--timeout`, `--wait` and `--hold` are for `--layer short`"));
        }
        let entry = find_enabled(modules, &id)?;
        let manifest = entry.manifest();
        let inputs = input.read(manifest)?;
        complete_inputs(manifest, inputs.clone())?;
        let layer = match layer {
            StartLayer::Short => Layer::Short,
            StartLayer::Long => Layer::Long,
            StartLayer::Meeting => Layer::Meeting,
        };
        let start = Start {
            timeout_ms: timeout.map(Secs::ms),
            hold_ms: hold.map(Secs::ms),
            ..Start::new(manifest.id.clone(), layer, inputs)
        };
        let may_speak_or_vote =
            [Permission::Speech, Permission::Vote].iter().any(|it| entry.grant.contains(it));
        let warning = (layer == Layer::Meeting && !may_speak_or_vote).then(|| {
            format!("{} may neither speak nor vote, so it can do nothing in this layer.", manifest.id)
        });
        Ok(Self { command: Command::Start(start), wait, warnings: warning.into_iter().collect() })
    }

    /// `fields` are those of the event that answered the command.
    pub fn answer(self, mut fields: Fields) -> Fields {
        fields.entry("status").or_insert("started".into());
        if !self.warnings.is_empty() {
            fields.insert("warnings".into(), self.warnings.into());
        }
        fields
    }
}

/// Ends the Behavior in a layer, or the top one, and gives the fields of its `behavior_ended`.
pub fn cancel(context: &Context, layer: Option<CancelLayer>) -> Result<Option<Fields>> {
    context.owner()?.ask(&Request::Command { command: cancellation(layer), wait: false })
}

pub(crate) fn cancellation(layer: Option<CancelLayer>) -> Command {
    let layer = layer.map(|layer| match layer {
        CancelLayer::Reflex => Layer::Reflex,
        CancelLayer::Short => Layer::Short,
        CancelLayer::Long => Layer::Long,
        CancelLayer::Meeting => Layer::Meeting,
    });
    Command::Cancel { layer }
}

pub fn status(context: &Context) -> Result<ControlStatus> {
    let stack = context.owner()?.ask(&Request::Stack)?;
    let settings = Settings::read(&account::in_use(context)?.settings_file())?;
    Ok(ControlStatus { stack, policy: ControlPolicy::of(&settings) })
}

/// Sets how long to wait for the agent's next command after a short.
pub fn set_idle(context: &Context, ms: u32) -> Result<ControlPolicy> {
    if ms > MAX_IDLE_MS {
        return Err(Error::usage(format!("the idle time must be at most {MAX_IDLE_MS} ms")));
    }
    change_policy(context, |settings| settings.idle_ms = Some(ms))
}

/// For one role, or with none, for all.
pub fn set_fallback(context: &Context, fallback: Fallback, role: Option<Role>) -> Result<ControlPolicy> {
    // The settings have no entry for a role with the default.
    let entry = match fallback {
        Fallback::Behavior(name) => {
            let modules = Modules::discover(context)?;
            let manifest = find_enabled(&modules, &name)?.manifest();
            let hint = "A fallback is started with no inputs, so choose one that needs none.";
            complete_inputs(manifest, Fields::new()).map_err(|error| error.hint(hint))?;
            Some(Some(manifest.id.clone()))
        }
        Fallback::None => Some(None),
        Fallback::Default => None,
    };
    change_policy(context, |settings| {
        for role in role.map_or(Role::ALL.to_vec(), |role| vec![role]) {
            match &entry {
                Some(entry) => settings.fallbacks.insert(role.id().into(), entry.clone()),
                None => settings.fallbacks.remove(role.id()),
            };
        }
    })
}

fn find_enabled<'modules>(modules: &'modules Modules, name: &str) -> Result<&'modules Entry> {
    let entry = modules.catalog.find(name, Some(Kind::Behavior))?;
    if modules.is_enabled(entry) {
        return Ok(entry);
    }
    let id = &entry.manifest().id;
    Err(Error::new(
        Code::BehaviorDisabled,
        format!("{id} is disabled"),
        format!("Run `ccl behavior enable {id}`."),
    ))
}

fn change_policy(context: &Context, change: impl FnOnce(&mut Settings)) -> Result<ControlPolicy> {
    let settings = switches::save(&account::in_use(context)?, |settings| {
        change(settings);
        Ok(())
    })?;
    Ok(ControlPolicy::of(&settings))
}

impl ControlPolicy {
    pub(crate) fn of(settings: &Settings) -> Self {
        let policy = settings.policy();
        let fallbacks = Role::ALL.map(|role| (role, policy.fallback_for(role.id()).cloned()));
        Self { idle_ms: policy.idle_ms, fallbacks: fallbacks.into() }
    }
}
