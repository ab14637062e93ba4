//! The control stack: reflex over short over long, with one layer in control at a time.

mod job;
mod status;

use ccl_game::event::Fields;
use ccl_game::{EventType, Phase};
use ccl_manifest::Binding;

use self::job::{Ending, Job, Order};
pub(crate) use self::status::SavedStack;
pub use self::status::{JobStatus, StackStatus};
use crate::checks::Wanted;
use crate::runner::Runner;
use crate::runtime::{EpochPlugin, Pass, Refusable};
use crate::{Command, CommandError, Layer, Start};

const DEFAULT_SHORT_TIMEOUT_MS: u32 = 60_000;
/// A fallback that has nothing to do would otherwise start and end on every frame.
const FALLBACK_REST_MS: u32 = 3_000;

pub(crate) struct ReflexRequest {
    /// Its place in the roster.
    pub trigger: usize,
    pub inputs: String,
}

#[derive(Default)]
pub(crate) struct Control {
    /// By [`Layer`].
    jobs: [Option<Job>; 4],
    runs: u32,
    /// The run that had control last, unless none has it now.
    in_control: Option<u32>,
    idle_until_ms: u32,
    fallback_rests_until_ms: u32,
}

impl EpochPlugin for Control {
    fn run(&mut self, pass: &mut Pass) {
        if let Some(command) = pass.command.take() {
            pass.epoch.answer = Some(self.obey(command, pass));
        }
        if pass.knowledge.memory.has_state {
            self.end_what_cannot_go_on(pass);
            self.start_reflex(pass);
            self.start_fallback(pass);
            self.give_control(pass);
        }
    }
}

impl Control {
    fn obey(&mut self, command: Command, pass: &mut Pass) -> Result<u32, CommandError> {
        match command {
            Command::Start(Start { layer: Layer::Reflex | Layer::Fallback, .. }) => {
                Err(CommandError::ReservedLayer)
            }
            Command::Start(_) if pass.knowledge.memory.has_state && !pass.state().is_in_play() => {
                Err(CommandError::NotInPlay)
            }
            Command::Start(mut start) => {
                let is_short = start.layer == Layer::Short;
                start.timeout_ms = is_short.then(|| start.timeout_ms.unwrap_or(DEFAULT_SHORT_TIMEOUT_MS));
                let run = self.start(start, None, pass)?;
                // The agent has spoken, so there is nothing more to wait for.
                self.idle_until_ms = 0;
                Ok(run)
            }
            Command::Cancel { layer } => {
                let mut orders = self.jobs[..Layer::Fallback as usize].iter().flatten().map(|job| &job.order);
                let order = orders.find(|order| layer.is_none_or(|layer| layer == order.layer));
                let &Order { layer, run, .. } = order.ok_or(CommandError::NothingToCancel)?;
                self.end(layer, Ending::cancelled("by_command"), pass);
                Ok(run)
            }
        }
    }

    fn start(&mut self, start: Start, trigger: Option<usize>, pass: &mut Pass) -> Result<u32, CommandError> {
        let Start { behavior, layer, inputs, timeout_ms, hold_ms } = start;
        let (slot, inputs) = pass.roster.prepare(&behavior, inputs)?;
        self.end(layer, Ending::cancelled("replaced"), pass);
        self.runs += 1;
        let (run, by) = (self.runs, trigger.map(|slot| pass.roster[slot].id.clone()));
        let order =
            Order { run, behavior, layer, inputs, trigger: by, timeout_ms, hold_ms, deadline_ms: None };
        pass.epoch.events.push(order.event(EventType::BehaviorStarted, pass));
        self.jobs[layer as usize] = Some(Job { trigger, ..Job::new(order, slot, pass) });
        Ok(run)
    }

    fn end(&mut self, layer: Layer, ending: Ending, pass: &mut Pass) {
        let Some(job) = self.jobs[layer as usize].take() else { return };
        let after = |ms: u32| pass.knowledge.memory.now_ms.saturating_add(ms);
        match (layer, job.trigger) {
            (Layer::Short, _) => self.idle_until_ms = after(job.order.hold_ms.unwrap_or(pass.policy.idle_ms)),
            (Layer::Fallback, _) if ending.status != "cancelled" => {
                self.fallback_rests_until_ms = after(FALLBACK_REST_MS);
            }
            (_, Some(trigger)) => {
                pass.roster[trigger].ready_at_ms =
                    after(binding(trigger, pass).map_or(0, |it| it.cooldown_ms));
            }
            _ => {}
        }
        job.order.report(ending, pass);
    }

    fn end_what_cannot_go_on(&mut self, pass: &mut Pass) {
        let is_meeting = pass.state().phase == Phase::Meeting;
        // In a catch-up a whole meeting may have come and gone.
        let met = is_meeting || pass.server_sent(&EventType::MeetingStart);
        let has_long = self.jobs[Layer::Long as usize].is_some();
        for layer in Layer::ALL {
            let Some(job) = &mut self.jobs[layer as usize] else { continue };
            let (state, deadline_ms, inputs_fit) =
                (pass.state(), job.order.deadline_ms, job.refit_inputs(pass));
            let is_unwanted =
                || has_long || pass.policy.fallback_for(&state.you.role) != Some(&job.order.behavior);
            let ending = if !state.is_in_play() {
                Ending::cancelled(if state.you.alive { "game_over" } else { "dead" })
            } else if !job.is_loaded(pass) {
                Ending::cancelled("disabled")
            } else if pass.roster[job.runner.slot].stats.quarantined {
                Ending::cancelled("quarantined")
            } else if !inputs_fit {
                Ending::cancelled("invalid_inputs")
            } else if met && deadline_ms.is_some() {
                Ending::cancelled("meeting")
            } else if deadline_ms.is_some_and(|deadline_ms| deadline_ms <= pass.now_ms()) {
                Ending::new("timed_out", "timeout")
            } else if layer == Layer::Fallback && is_unwanted() {
                Ending::cancelled("replaced")
            } else {
                job.was_suspended |= met && !job.takes_part_in_meetings(pass);
                if !is_meeting {
                    job.begin_timeout(pass);
                }
                continue;
            };
            self.end(layer, ending, pass);
        }
    }

    fn start_reflex(&mut self, pass: &mut Pass) {
        let mut requests = std::mem::take(&mut pass.reflex_requests);
        if pass.state().phase != Phase::Wandering {
            return;
        }
        let priority = |trigger, pass: &Pass| binding(trigger, pass).map(|binding| binding.priority);
        requests.sort_by_key(|request| (std::cmp::Reverse(priority(request.trigger, pass)), request.trigger));
        for ReflexRequest { trigger, inputs } in requests {
            let running = self.jobs[Layer::Reflex as usize].as_ref().and_then(|job| job.trigger);
            let outranks = running.is_none_or(|running| priority(trigger, pass) > priority(running, pass));
            let is_ready = outranks && pass.roster[trigger].ready_at_ms <= pass.now_ms();
            let Some(Binding { behavior, timeout_ms, .. }) =
                binding(trigger, pass).filter(|_| is_ready).cloned()
            else {
                continue;
            };
            let started = serde_json::from_str(&inputs).ok().map(|inputs| {
                let start = Start::new(behavior.clone(), Layer::Reflex, inputs);
                self.start(Start { timeout_ms: Some(timeout_ms), ..start }, Some(trigger), pass)
            });
            match started {
                Some(Ok(_)) => pass.roster[trigger].stats.reflexes += 1,
                None | Some(Err(CommandError::InvalidInputs { .. })) => {
                    pass.refuse(trigger, Refusable::Reflex, &behavior, "invalid_inputs");
                }
                Some(Err(_)) => pass.refuse(trigger, Refusable::Reflex, &behavior, "behavior_unavailable"),
            }
        }
        self.jobs[Layer::Reflex as usize].iter_mut().for_each(|job| job.begin_timeout(pass));
    }

    fn start_fallback(&mut self, pass: &mut Pass) {
        let is_due = self.jobs.iter().all(Option::is_none)
            && pass.state().is_in_play()
            && self.idle_until_ms.max(self.fallback_rests_until_ms) <= pass.now_ms();
        if is_due
            && let Some(behavior) = pass.policy.fallback_for(&pass.state().you.role).cloned()
            && self.start(Start::new(behavior, Layer::Fallback, Fields::new()), None, pass).is_err()
        {
            // It is disabled or quarantined, which the player has been told, and may come back.
            self.fallback_rests_until_ms = pass.now_ms().saturating_add(FALLBACK_REST_MS);
        }
    }

    fn top(&self, pass: &Pass) -> Option<Layer> {
        let may_run = |job: &&Job| match pass.state().phase {
            Phase::Meeting => job.takes_part_in_meetings(pass),
            _ => job.order.layer <= Layer::Short || self.idle_until_ms <= pass.now_ms(),
        };
        self.jobs.iter().flatten().find(may_run).map(|job| job.order.layer)
    }

    fn give_control(&mut self, pass: &mut Pass) {
        let top = self.top(pass);
        for job in self.jobs.iter_mut().flatten().filter(|job| Some(job.order.layer) != top) {
            job.was_suspended = true;
        }
        let Some((layer, job)) = top.and_then(|layer| Some((layer, self.jobs[layer as usize].as_mut()?)))
        else {
            pass.wanted = self.in_control.take().map(|_| Wanted::Stop);
            return;
        };
        let is_new = self.in_control.replace(job.order.run) != Some(job.order.run);
        if job.was_suspended && job.runner.has_started() {
            pass.epoch.events.push(job.order.event(EventType::BehaviorResumed, pass));
            if layer == Layer::Short {
                // Its plan was for a world that the reflex has changed.
                job.runner = Runner::new(job.runner.slot, pass);
            }
        }
        let previous = pass.arrival.as_ref().and_then(|arrival| arrival.previous.as_ref());
        if is_new
            || job.was_suspended
            || previous.is_some_and(|previous| previous.phase != pass.state().phase)
        {
            job.runner.wake();
        } else if pass.arrival.is_none() {
            return;
        }
        if !job.runner.is_awake(pass) {
            return;
        }
        let (actions, ending) = job.decide(pass);
        if !actions.is_empty() {
            pass.wanted =
                Some(Wanted::Actions { slot: job.runner.slot, layer, grant: job.grant(pass), actions });
        }
        if let Some(ending) = ending {
            self.end(layer, ending, pass);
            // A Behavior's last Action is left to run its course.
            self.in_control.take_if(|_| pass.wanted.is_some());
        }
    }
}

fn binding(trigger: usize, pass: &Pass) -> Option<&Binding> {
    pass.roster[trigger].manifest().trigger.as_ref()
}
