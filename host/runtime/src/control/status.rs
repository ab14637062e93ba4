//! The stack as the agent sees it, and as it is saved.

use std::sync::Arc;

use ccl_game::Phase;
use ccl_game::event::Fields;
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};

use super::Control;
use super::job::{Job, JobEnd, JobSpec};
use crate::Layer;
use crate::runtime::EpochContext;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StackStatus {
    pub in_control: Option<Layer>,
    /// Why no layer has control: `not_in_play`, `meeting`, `idle` or `nothing_to_run`.
    pub why_none: Option<String>,
    /// From the top down.
    pub layers: Vec<JobStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobStatus {
    pub layer: Layer,
    pub behavior: ModuleId,
    pub run: u32,
    pub inputs: Arc<Fields>,
    pub trigger: Option<ModuleId>,
    pub remaining_secs: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedStack {
    #[serde(rename = "orders")]
    jobs: Vec<JobSpec>,
    runs: u32,
    idle_until_ms: u32,
}

impl Control {
    pub fn status(&self, context: &EpochContext) -> StackStatus {
        let in_control = self.top(context);
        let why_none = match context.state() {
            state if !state.is_in_play() => "not_in_play",
            state if state.phase == Phase::Meeting => "meeting",
            _ if context.now_ms() < self.idle_until_ms => "idle",
            _ => "nothing_to_run",
        };
        let layers = self.jobs.iter().flatten().map(|job| status_of(&job.spec, context.now_ms()));
        StackStatus {
            in_control,
            why_none: in_control.is_none().then(|| why_none.into()),
            layers: layers.collect(),
        }
    }

    pub fn save(&self) -> SavedStack {
        let jobs = self.jobs.iter().flatten().map(|job| job.spec.clone()).collect();
        SavedStack { jobs, runs: self.runs, idle_until_ms: self.idle_until_ms }
    }

    pub fn restore(&mut self, saved: SavedStack, context: &mut EpochContext) {
        (self.runs, self.idle_until_ms) = (saved.runs, saved.idle_until_ms);
        for spec in saved.jobs {
            let reason =
                match (spec.layer, context.modules.prepare(&spec.behavior, Fields::clone(&spec.inputs))) {
                    (Layer::Reflex, _) => "owner_restarted".into(),
                    (_, Err(error)) => error.to_string(),
                    (layer, Ok((slot, inputs))) => {
                        self.jobs[layer as usize] =
                            Some(Job::new(JobSpec { inputs: inputs.into(), ..spec }, slot, context));
                        continue;
                    }
                };
            context.epoch.events.push(spec.end_event(JobEnd::cancelled(&reason), context));
        }
    }
}

fn status_of(spec: &JobSpec, now_ms: u32) -> JobStatus {
    let remaining_ms =
        spec.deadline_ms.map(|deadline_ms| deadline_ms.saturating_sub(now_ms)).or(spec.timeout_ms);
    let JobSpec { layer, behavior, run, inputs, trigger, .. } = spec.clone();
    let remaining_secs = remaining_ms.map(|ms| f64::from(ms) / 1000.0);
    JobStatus { layer, behavior, run, inputs, trigger, remaining_secs }
}
