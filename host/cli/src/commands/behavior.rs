use ccl_game::Role;
use ccl_game::event::Fields;
use ccl_manifest::{Entry, Kind};
use ccl_owner::Request;
use ccl_runtime::{Layer, Start};
use clap::{Args, Subcommand, ValueEnum, value_parser};
use serde_json::{Map, Value, json};

use super::listing::{self, Named};
use super::role::RoleArg;
use super::switches;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::inputs::{self, InputArgs};
use crate::lobby;
use crate::modules::Modules;
use crate::output::Printed;
use crate::settings::Settings;

#[derive(Subcommand)]
pub enum Command {
    /// List the Behaviors, and any that cannot be used
    List,
    /// Show what a Behavior may do, and its inputs
    Info(Named),
    /// Start a Behavior, in place of the one in its layer
    Start(StartArgs),
    /// Show the control stack, and which layer has control
    Status,
    /// End the top Behavior, or the one in a layer
    Cancel {
        /// Which one to end
        #[arg(long, value_enum)]
        layer: Option<AnyLayer>,
    },
    /// Allow a Behavior to run
    Enable(Named),
    /// Keep a Behavior from running, as a reflex too
    Disable(Named),
    /// Set how long to wait for your next command after a short Behavior
    Idle {
        /// In milliseconds; 500 unless you set it
        #[arg(value_parser = value_parser!(u32).range(..=600_000))]
        ms: u32,
    },
    /// Choose what runs when no long Behavior does
    #[command(subcommand)]
    Fallback(Fallback),
}

#[derive(Args)]
pub struct StartArgs {
    #[command(flatten)]
    behavior: Named,
    /// A short is one job, and goes before a long, which runs until it is replaced
    #[arg(long, value_enum)]
    layer: OwnLayer,
    #[command(flatten)]
    inputs: InputArgs,
    /// How long a short may take, in game seconds [default: 60]
    #[arg(long, value_name = "SECS", value_parser = parse_secs_as_ms)]
    timeout: Option<u32>,
    /// Return when a short ends, and tell how it did
    #[arg(long)]
    wait: bool,
    /// After a short, wait this long for your next command, in place of the idle time
    #[arg(long, value_name = "SECS", value_parser = parse_secs_as_ms)]
    hold: Option<u32>,
}

#[derive(Subcommand)]
pub enum Fallback {
    /// Use this Behavior
    Set {
        #[command(flatten)]
        behavior: Named,
        #[command(flatten)]
        roles: Roles,
    },
    /// Use ccl/do-tasks, which never kills
    Default(Roles),
    /// Stand still
    None(Roles),
}

#[derive(Args)]
pub struct Roles {
    /// For this role alone [default: every role]
    #[arg(long, value_enum)]
    role: Option<RoleArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum OwnLayer {
    Short,
    Long,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AnyLayer {
    Reflex,
    Short,
    Long,
}

fn parse_secs_as_ms(text: &str) -> std::result::Result<u32, &'static str> {
    super::parse_secs(text).map(|time| time.as_millis() as u32)
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Behavior),
            Self::Info(Named { id }) => listing::info(context, Kind::Behavior, &id),
            Self::Enable(Named { id }) => switches::enable(context, Kind::Behavior, &id),
            Self::Disable(Named { id }) => switches::disable(context, Kind::Behavior, &id),
            Self::Start(args) => args.run(context),
            Self::Status => {
                let mut status: Map<_, _> = context.owner()?.ask(&Request::Stack)?;
                status.extend(policy(&Settings::read(&lobby::account(context)?.settings_file())?));
                Ok(Printed::json(status))
            }
            Self::Cancel { layer } => {
                let layer = layer.map(|layer| match layer {
                    AnyLayer::Reflex => Layer::Reflex,
                    AnyLayer::Short => Layer::Short,
                    AnyLayer::Long => Layer::Long,
                });
                let command = ccl_runtime::Command::Cancel { layer };
                Ok(Printed::json(context.owner()?.ask::<Value>(&Request::Command { command, wait: false })?))
            }
            Self::Idle { ms } => change_policy(context, |settings| settings.idle_ms = Some(ms)),
            Self::Fallback(fallback) => fallback.run(context),
        }
    }
}

impl StartArgs {
    fn run(self, context: &Context) -> Result<Printed> {
        if self.layer == OwnLayer::Long && (self.wait || self.timeout.is_some() || self.hold.is_some()) {
            return Err(CliError::usage("`--timeout`, `--wait` and `--hold` are for `--layer short`"));
        }
        let modules = Modules::discover(context)?;
        let manifest = enabled(&modules, &self.behavior.id)?.manifest();
        let inputs = self.inputs.read(manifest)?;
        inputs::complete(manifest, inputs.clone())?;
        let layer = if self.layer == OwnLayer::Short { Layer::Short } else { Layer::Long };
        let start = Start {
            timeout_ms: self.timeout,
            hold_ms: self.hold,
            ..Start::new(manifest.id.clone(), layer, inputs)
        };
        let request = Request::Command { command: ccl_runtime::Command::Start(start), wait: self.wait };
        let owner = context.owner()?;
        let mut answer: Fields = match owner.ask(&request) {
            // Its file has come since the Owner last looked.
            Err(failure) if failure.code == "BEHAVIOR_NOT_LOADED" => {
                owner.ask::<Value>(&Request::Reload)?;
                owner.ask(&request)?
            }
            answer => answer?,
        };
        answer.entry("status").or_insert("started".into());
        Ok(Printed::json(answer))
    }
}

impl Fallback {
    fn run(self, context: &Context) -> Result<Printed> {
        let (Self::Set { roles, .. } | Self::Default(roles) | Self::None(roles)) = &self;
        let roles = Role::ALL.into_iter().filter(|&role| roles.role.is_none_or(|only| only.0 == role));
        let choice = match &self {
            Self::Set { behavior, .. } => {
                let modules = Modules::discover(context)?;
                let manifest = enabled(&modules, &behavior.id)?.manifest();
                inputs::complete(manifest, Fields::new()).map_err(|error| {
                    error.hint("A fallback is started with no inputs, so choose one that needs none.")
                })?;
                Some(Some(manifest.id.clone()))
            }
            Self::None(_) => Some(None),
            Self::Default(_) => None,
        };
        change_policy(context, |settings| {
            for role in roles {
                settings.fallbacks.remove(role.id());
                settings.fallbacks.extend(choice.clone().map(|choice| (role.id().into(), choice)));
            }
        })
    }
}

fn enabled<'modules>(modules: &'modules Modules, name: &str) -> Result<&'modules Entry> {
    let entry = modules.catalog.find(name, Some(Kind::Behavior))?;
    let id = &entry.manifest().id;
    let hint = format!("Run `ccl behavior enable {id}`.");
    modules.is_enabled(entry).then_some(entry).ok_or(CliError::new(
        "BEHAVIOR_DISABLED",
        format!("{id} is disabled"),
        hint,
    ))
}

fn change_policy(context: &Context, change: impl FnOnce(&mut Settings)) -> Result<Printed> {
    let settings = switches::save(&lobby::account(context)?, |settings| {
        change(settings);
        Ok(())
    })?;
    Ok(Printed::json(policy(&settings)))
}

fn policy(settings: &Settings) -> Map<String, Value> {
    let policy = settings.policy();
    let fallbacks = Role::ALL.map(|role| (role.id().to_owned(), json!(policy.fallback_for(role.id()))));
    Map::from_iter([
        ("idle_ms".into(), policy.idle_ms.into()),
        ("fallbacks".into(), Map::from_iter(fallbacks).into()),
    ])
}
