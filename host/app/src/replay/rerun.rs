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

use super::limits::LimitCap;
use super::outline::Outline;
use crate::modules::lineup::Lineup;
use crate::modules::{Terms, kept, unfit_inputs};
use crate::workspace::Context;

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
    /// The recorded limits that were lowered, if the run differed.
    pub warnings: Vec<String>,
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
    compiled: Option<CompiledModules>,
}

/// A sandbox's limits are fixed, so other limits need a new one.
struct CompiledModules {
    limits: Limits,
    context: Context,
    by_sha256: BTreeMap<String, Arc<Compiled>>,
}

impl StandIn {
    pub fn new(
        context: &Context,
        name: &str,
        in_place_of: Option<String>,
        outline: &Outline,
    ) -> Result<Self> {
        let entry = Lineup::of_workspace(context)?.find(name)?.entry;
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
    let compare = if stand_in.is_some() { Compare::Decisions } else { Compare::all_of(&reader.header) };
    let mut replay = Replay::new(compare);
    let mut loader = Loader { context, stand_in: stand_in.as_ref(), compiled: None };
    let mut cap = LimitCap::new(context.config()?.limits);
    let (mut epochs, mut difference) = (0, None);
    for mut entry in reader.filter(|entry| entry.seat().is_some_and(is_rerun)) {
        match &mut entry {
            ccl_recording::Entry::Begin(_, begin) => cap.apply(begin)?,
            ccl_recording::Entry::Epoch(..) => epochs += 1,
            _ => {}
        }
        difference = replay.follow(entry, |install, limits| loader.load(install, limits))?;
        if difference.is_some() {
            break;
        }
    }
    if epochs == 0 {
        return Err(super::nothing_recorded());
    }
    Ok(Rerun {
        identical: difference.is_none(),
        warnings: if difference.is_some() { cap.warnings() } else { Vec::new() },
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
        let limits = Limits::deserialize(limits).map_err(unusable)?;
        let compiled = match self.compiled.take() {
            Some(compiled) if compiled.limits == limits => compiled,
            _ => CompiledModules {
                limits,
                context: self.context.with_limits(limits)?,
                by_sha256: BTreeMap::new(),
            },
        };
        let compiled = self.compiled.insert(compiled);
        let stand_in = self.stand_in.filter(|it| it.replaces == install.manifest.id).map(|it| &it.entry);
        if !compiled.by_sha256.contains_key(&install.sha256) {
            let file = match stand_in {
                Some(entry) => entry.file.clone(),
                None => kept::find(self.context, &install)?,
            };
            let module = compiled.context.sandbox()?.load(&file);
            let module = module.map_err(|error| Error::from(error).about(&file.manifest.id))?;
            compiled.by_sha256.insert(install.sha256.clone(), module);
        }
        let module = compiled.by_sha256[&install.sha256].clone();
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
