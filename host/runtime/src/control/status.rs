//! The stack as the agent sees it, and as it is saved.

use ccl_game::Phase;
use ccl_game::event::Fields;
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};

use super::Control;
use super::job::{Ending, Job, Order};
use crate::Layer;
use crate::runtime::Pass;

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
    pub inputs: Fields,
    pub trigger: Option<ModuleId>,
    pub remaining_secs: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedStack {
    orders: Vec<Order>,
    runs: u32,
    idle_until_ms: u32,
}

impl Control {
    pub fn status(&self, pass: &Pass) -> StackStatus {
        let in_control = self.top(pass);
        let why_none = match pass.state() {
            state if !state.is_in_play() => "not_in_play",
            state if state.phase == Phase::Meeting => "meeting",
            _ if pass.now_ms() < self.idle_until_ms => "idle",
            _ => "nothing_to_run",
        };
        let layers = self.jobs.iter().flatten().map(|Job { order, .. }| {
            let remaining_ms =
                order.deadline_ms.map(|ms| ms.saturating_sub(pass.now_ms())).or(order.timeout_ms);
            let Order { layer, behavior, run, inputs, trigger, .. } = order.clone();
            let remaining_secs = remaining_ms.map(|ms| f64::from(ms) / 1000.0);
            JobStatus { layer, behavior, run, inputs, trigger, remaining_secs }
        });
        StackStatus {
            in_control,
            why_none: in_control.is_none().then(|| why_none.into()),
            layers: layers.collect(),
        }
    }

    pub fn save(&self) -> SavedStack {
        let orders = self.jobs.iter().flatten().map(|job| job.order.clone()).collect();
        SavedStack { orders, runs: self.runs, idle_until_ms: self.idle_until_ms }
    }

    pub fn restore(&mut self, saved: SavedStack, pass: &mut Pass) {
        (self.runs, self.idle_until_ms) = (saved.runs, saved.idle_until_ms);
        for order in saved.orders {
            match (order.layer, pass.roster.prepare(&order.behavior, order.inputs.clone())) {
                (Layer::Reflex, _) => order.report(Ending::cancelled("owner_restarted"), pass),
                (_, Err(error)) => order.report(Ending::cancelled(&error.to_string()), pass),
                (layer, Ok((slot, inputs))) => {
                    self.jobs[layer as usize] = Some(Job::new(Order { inputs, ..order }, slot, pass))
                }
            }
        }
    }
}
