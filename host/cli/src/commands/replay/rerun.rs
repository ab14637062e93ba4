//! `--verify` and `--with`: the recorded frames, given to real modules again.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use ccl_game::{Seat, Sighting};
use ccl_manifest::{Entry, Kind, ModuleId};
use ccl_recording::{Compare, Difference, Install, Moment, Reader, Replay, ReplayError};
use ccl_runtime::Loaded;
use ccl_sandbox::{Compiled, Limits};
use serde::Deserialize;
use serde_json::{Value, json};

use super::outline::Outline;
use super::timeline;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup::Lineup;
use crate::recordings;
use crate::text::{counted, grouped, plain};

/// Wall time is taken from the recording, so a slower machine must not find faults of its own.
const PATIENT_MS: u32 = 30_000;

pub struct StandIn {
    entry: Entry,
    replaces: ModuleId,
}

pub struct Verdict {
    pub difference: Option<Value>,
    pub replaced: Option<ModuleId>,
    pub text: String,
}

/// Compiles each module once, under the limits that it was recorded with.
struct Loader<'run> {
    context: &'run Context,
    stand_in: Option<&'run StandIn>,
    limited: Option<(Value, Context, BTreeMap<String, Arc<Compiled>>)>,
}

impl StandIn {
    pub fn new(
        context: &Context,
        name: &str,
        in_place_of: Option<String>,
        outline: &Outline,
    ) -> Result<Self> {
        let entry = Lineup::of_workspace(context)?.find(name)?;
        let (own, kind) = (&entry.manifest().id, entry.manifest().kind);
        let recorded =
            outline.seats.iter().flat_map(|(seat, it)| it.modules.iter().map(move |module| (seat, module)));
        let is_named = |id: &ModuleId| {
            in_place_of.as_ref().is_none_or(|name| [id.as_str(), id.name()].contains(&&**name))
        };
        let candidates =
            recorded.filter(|(_, (id, it))| it.kind == kind && it.calls + it.faults > 0 && is_named(id));
        let best = candidates.min_by_key(|(seat, (id, module))| {
            (*id != own, id.publisher() == ModuleId::BUILT_IN, **seat, Reverse(module.calls))
        });
        let (_, (replaces, _)) = best.ok_or_else(|| {
            let named = in_place_of.as_ref().map(|name| format!(" named {name:?}")).unwrap_or_default();
            let message = format!("no {kind}{named} ran in the recording, so {own} has none to replace");
            CliError::new("MODULE_NOT_RECORDED", message, "`ccl replay FILE` lists the modules that ran.")
        })?;
        Ok(Self { replaces: replaces.clone(), entry })
    }
}

pub fn run(
    context: &Context,
    reader: Reader<impl Read>,
    outline: &Outline,
    stand_in: Option<StandIn>,
) -> Result<Verdict> {
    let replaced = stand_in.as_ref().map(|it| it.replaces.clone());
    let is_rerun = |seat: Seat| {
        outline
            .seats
            .get(&seat)
            .is_some_and(|seat| replaced.as_ref().is_none_or(|id| seat.modules.contains_key(id)))
    };
    let mut replay = Replay::new(if stand_in.is_some() { Compare::Decisions } else { Compare::Everything });
    let mut loader = Loader { context, stand_in: stand_in.as_ref(), limited: None };
    let mut epochs = 0;
    let mut differences = reader.filter(|entry| entry.seat().is_some_and(is_rerun)).map(|entry| {
        epochs += usize::from(matches!(entry, ccl_recording::Entry::Epoch(..)));
        replay.follow(entry, |install, limits| loader.load(install, limits))
    });
    let difference = differences.find_map(Result::transpose).transpose()?;

    if epochs == 0 {
        let hint = "Give a recording that holds some of a game.";
        return Err(CliError::new("NOTHING_RECORDED", "the recording ends before its game begins", hint));
    }
    let mut text = match &stand_in {
        Some(StandIn { entry, replaces }) if entry.manifest().id != *replaces => {
            format!("With {} in place of {replaces}:\n", entry.manifest().id)
        }
        Some(StandIn { replaces, .. }) => format!("With this build of {replaces}:\n"),
        None => String::new(),
    };
    match &difference {
        Some(difference) => text += &describe(difference, outline),
        None => text += &format!("Identical: every decision in {} is as recorded.", counted(epochs, "epoch")),
    }
    if difference.is_some() && outline.ccl_version != env!("CARGO_PKG_VERSION") {
        text += &format!(
            "\nccl {} made this recording, and only that version is sure to repeat it.",
            plain(&outline.ccl_version)
        );
    }
    let side =
        |moment: &Moment| json!({"decided": moment.decided, "calls": moment.calls, "logs": moment.logs});
    let difference = difference.map(|Difference { seat, state, recorded, replayed }| {
        let tick = state.as_ref().map_or(0, |state| state.tick);
        json!({"seat": seat, "tick": tick, "input": recorded.input, "recorded": side(&recorded), "replayed": side(&replayed)})
    });
    Ok(Verdict { difference, replaced, text })
}

impl Loader<'_> {
    fn load(&mut self, install: Install, limits: &Value) -> Result<(Loaded, bool)> {
        let (_, limited, compiled) = match self.limited.take().filter(|(known, ..)| known == limits) {
            Some(same) => self.limited.insert(same),
            None => {
                self.limited.insert((limits.clone(), with_limits(self.context, limits)?, BTreeMap::new()))
            }
        };
        let stand_in = self.stand_in.filter(|it| it.replaces == install.manifest.id).map(|it| &it.entry);
        let module = match compiled.get(&install.sha256) {
            Some(module) => module.clone(),
            None => {
                let file = stand_in.map_or_else(
                    || recordings::find_module(self.context, &install),
                    |it| Ok(it.file.clone()),
                )?;
                let module = limited
                    .sandbox()?
                    .load(&file)
                    .map_err(|error| CliError::from(error).about(&file.manifest.id))?;
                compiled.entry(install.sha256.clone()).or_insert(module).clone()
            }
        };
        let Install { mut grant, mut inputs, sha256, manifest } = install;
        let is_recorded_build = module.sha256 == sha256;
        match stand_in.filter(|_| !is_recorded_build) {
            Some(entry) if entry.manifest().kind == Kind::Behavior => grant = entry.grant.clone(),
            Some(entry) => {
                // It gets what the player chose and it knows of, and its own defaults for the rest.
                inputs.retain(|key, value| {
                    !manifest
                        .inputs
                        .properties()
                        .any(|(name, schema)| name == key && schema["default"] == *value)
                        && entry.manifest().inputs.properties().any(|(name, _)| name == key)
                });
                inputs = crate::inputs::complete(entry.manifest(), inputs)?;
            }
            None => {}
        }
        Ok((Loaded { module, grant, inputs }, is_recorded_build))
    }
}

/// Anyone may have written the recording, so it can lower the limits on this machine's memory, and not raise them.
fn with_limits(context: &Context, recorded: &Value) -> Result<Context> {
    let (own, recorded) = (context.config()?.limits, Limits::deserialize(recorded).map_err(unusable)?);
    recorded.check().map_err(unusable)?;
    context.with_limits(Limits {
        call_ms: own.call_ms.max(PATIENT_MS),
        start_ms: own.start_ms.max(PATIENT_MS),
        memory_mib: own.memory_mib.max(Limits::default().memory_mib).min(recorded.memory_mib),
        compile_secs: own.compile_secs,
        compile_mib: own.compile_mib,
        ..recorded
    })
}

fn describe(Difference { seat, state, recorded, replayed }: &Difference, outline: &Outline) -> String {
    let tick = state.as_ref().map_or(0, |state| state.tick);
    let mut text = format!("The first different decision is seat {seat}'s, at {}.\n", outline.time(tick));
    if let Some(state) = state {
        let seats = |seen: &[Sighting]| Vec::from_iter(seen.iter().map(|it| it.seat));
        let (you, players, bodies) = (&state.you, seats(&state.players), seats(&state.bodies));
        let (role, room) = (plain(&you.role), plain(&you.room));
        text += &format!(
            "It is a {role} in {room} at ({}, {}), and sees players {players:?} and bodies {bodies:?}.\n",
            you.at.x, you.at.y
        );
    }
    let effects = |moment: &Moment| {
        let mut lines = timeline::effects(moment);
        // They came to the same, by different outputs or at a different cost.
        if recorded.decided == replayed.decided {
            let calls = moment.calls.iter();
            lines.extend(calls.map(|it| {
                ("call", format!("{}, {} fuel: {}", it.module, grouped(it.cost.fuel), json!(it.result)))
            }));
        }
        if lines.is_empty() { vec![("nothing", String::new())] } else { lines }
    };
    for (title, lines) in [
        ("It was told", timeline::cause(recorded)),
        ("Recorded", effects(recorded)),
        ("Now", effects(replayed)),
    ] {
        text += &if lines.is_empty() { String::new() } else { format!("\n{title}:\n") };
        text.extend(lines.iter().map(|(what, detail)| {
            format!("  {what:<8} {}", timeline::shown(detail)).trim_end().to_owned() + "\n"
        }));
    }
    text
}

fn unusable(cause: impl std::fmt::Display) -> CliError {
    let hint = "Use the version of ccl that made it. `ccl replay FILE` still shows it.";
    CliError::new("RECORDING_UNUSABLE", format!("the recording cannot be run again: {cause}"), hint)
}

impl From<ReplayError> for CliError {
    fn from(error: ReplayError) -> Self {
        unusable(error)
    }
}
