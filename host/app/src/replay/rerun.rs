//! The recorded frames, given to real modules again.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use ccl_error::{Code, Error, Result};
use ccl_game::Seat;
use ccl_manifest::{Entry, ModuleId};
use ccl_recording::{Compare, Difference, Install, Reader, RecordedEpoch, Replay, unusable};
use ccl_runtime::Loaded;
use ccl_sandbox::{Compiled, Limits};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::outline::Outline;
use crate::modules::lineup::Lineup;
use crate::modules::{Terms, kept, unfit_inputs};
use crate::workspace::Context;

/// Wall time is taken from the recording, so a slower machine must not find faults of its own.
const GENEROUS_TIME_LIMIT_MS: u32 = 30_000;

/// A module that runs in place of a recorded one.
pub(super) struct StandIn {
    entry: Entry,
    replaces: ModuleId,
}

/// How a second run went.
#[derive(Serialize)]
pub struct Rerun {
    pub identical: bool,
    #[serde(serialize_with = "serialize_difference")]
    pub difference: Option<Box<Difference>>,
    /// The recorded module that another ran in place of.
    pub replaced: Option<ModuleId>,
    /// That other.
    #[serde(skip)]
    pub stand_in: Option<ModuleId>,
    /// How many were run.
    #[serde(skip)]
    pub epochs: usize,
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
            Error::new(Code::ModuleNotRecorded, message, "`ccl replay FILE` lists the modules that ran.")
        })?;
        Ok(Self { replaces: replaces.clone(), entry })
    }
}

pub(super) fn run(
    context: &Context,
    reader: Reader<impl Read>,
    outline: &Outline,
    stand_in: Option<StandIn>,
) -> Result<Rerun> {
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
        return Err(super::nothing_recorded());
    }
    Ok(Rerun {
        identical: difference.is_none(),
        difference: difference.map(Box::new),
        replaced,
        stand_in: stand_in.map(|it| it.entry.manifest().id.clone()),
        epochs,
    })
}

fn serialize_difference<S: Serializer>(
    difference: &Option<Box<Difference>>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let side =
        |epoch: &RecordedEpoch| json!({"decided": epoch.decided, "calls": epoch.calls, "logs": epoch.logs});
    let shown = difference.as_deref().map(|Difference { seat, state, recorded, replayed }| {
        json!({
            "seat": seat,
            "tick": state.as_ref().map_or(0, |state| state.tick),
            "input": recorded.input,
            "recorded": side(recorded),
            "replayed": side(replayed),
        })
    });
    shown.serialize(to)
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
                let file =
                    stand_in.map_or_else(|| kept::find(self.context, &install), |it| Ok(it.file.clone()))?;
                let module = limited
                    .sandbox()?
                    .load(&file)
                    .map_err(|error| Error::from(error).about(&file.manifest.id))?;
                compiled.entry(install.sha256.clone()).or_insert(module).clone()
            }
        };
        let is_recorded_build = module.sha256 == install.sha256;
        let Terms { grant, inputs } = match stand_in {
            Some(entry) if !is_recorded_build => {
                Terms::in_place_of(install, entry).map_err(|cause| unfit_inputs(entry.manifest(), &cause))?
            }
            _ => Terms { grant: install.grant, inputs: install.inputs },
        };
        Ok((Loaded { module, grant, inputs }, is_recorded_build))
    }
}

/// Anyone may have written the recording, so it can lower the limits on this machine's memory, and not raise them.
fn with_limits(context: &Context, recorded: &Value) -> Result<Context> {
    let (own, recorded) = (context.config()?.limits, Limits::deserialize(recorded).map_err(unusable)?);
    recorded.check().map_err(unusable)?;
    context.with_limits(Limits {
        call_ms: own.call_ms.max(GENEROUS_TIME_LIMIT_MS),
        start_ms: own.start_ms.max(GENEROUS_TIME_LIMIT_MS),
        memory_mib: own.memory_mib.max(Limits::default().memory_mib).min(recorded.memory_mib),
        compile_secs: own.compile_secs,
        compile_mib: own.compile_mib,
        ..recorded
    })
}
