use ccl_arena::Overview;
use ccl_game::{Event, Request, Seat, Setup, State, Task};
use ccl_manifest::ModuleId;
use ccl_runtime::{Call, Checkpoint, Epoch, Input, Loaded, Options, Policy, Runtime, StackStatus};
use serde::Serialize;

use crate::diff::PatchWriter;
use crate::field_diff::FieldPatcher;
use crate::line::{EpochLine, Line, View, WorldLine, push_line};
use crate::patch::to_json;
use crate::{AgentMessage, Begin, Decided, Install, Restore};

/// Writes down what one Runtime is told, and what it does.
pub struct Recorder {
    seat: Seat,
    bytes: Vec<u8>,
    /// The line of the epoch whose input has come, and whose result has not.
    open: EpochLine,
    view: FieldPatcher<View>,
    tasks: FieldPatcher<Vec<Task>>,
    stack: PatchWriter<StackStatus>,
    /// One for each install.
    last_calls: Vec<(ModuleId, PatchWriter<Call>)>,
}

/// Writes down the whole of a game, which only an arena knows.
#[derive(Default)]
pub struct WorldRecorder(FieldPatcher<Overview>);

impl Recorder {
    /// `limits` are the sandbox's.
    pub fn new(
        seat: Seat,
        setup: &Setup,
        options: &Options,
        policy: &Policy,
        limits: &impl Serialize,
    ) -> Self {
        let begin = Begin {
            map: setup.map.plan().clone(),
            ranges: setup.ranges,
            names: setup.names.clone(),
            options: options.clone(),
            policy: policy.clone(),
            limits: to_json(limits),
        };
        let (mut bytes, open, view, tasks, stack, last_calls) = Default::default();
        push_line(&mut bytes, &Line::Begin(seat, Box::new(begin)));
        Self { seat, bytes, open, view, tasks, stack, last_calls }
    }

    pub fn install(&mut self, loaded: &Loaded, sha256: &str) {
        let (manifest, sha256) = (loaded.module.manifest().clone(), sha256.to_owned());
        self.last_calls.push((manifest.id.clone(), PatchWriter::default()));
        let install =
            Install { manifest, sha256, grant: loaded.grant.clone(), inputs: loaded.inputs.clone() };
        push_line(&mut self.bytes, &Line::Install(self.seat, Box::new(install)));
    }

    pub fn remove(&mut self, id: &ModuleId) {
        push_line(&mut self.bytes, &Line::Remove(self.seat, id.clone()));
    }

    pub fn set_policy(&mut self, policy: &Policy) {
        push_line(&mut self.bytes, &Line::Policy(self.seat, policy.clone()));
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint, earlier_events: &[Event]) {
        let restore = Restore { checkpoint: to_json(checkpoint), earlier_events: earlier_events.to_vec() };
        push_line(&mut self.bytes, &Line::Restore(self.seat, restore));
    }

    /// Before the Runtime takes it. [`Self::epoch`] must follow.
    pub fn input(&mut self, input: &Input) {
        let frame = match input {
            Input::Command(command) => {
                self.open.command = Some(command.clone());
                return;
            }
            Input::Frame(frame) => frame,
        };
        let State { tick, phase, you, players, bodies, tasks, emergency, task_progress, meeting } =
            &frame.state;
        let without_tasks = State {
            tick: *tick,
            phase: *phase,
            you: you.clone(),
            players: players.clone(),
            bodies: bodies.clone(),
            tasks: Vec::new(),
            emergency: emergency.clone(),
            task_progress: *task_progress,
            meeting: meeting.clone(),
        };
        self.open.tasks = self.tasks.update_from(tasks);
        self.open.view = self.view.update(View { now_ms: frame.now_ms, state: without_tasks });
        self.open.events = frame.events.clone();
        self.open.server_refusals = frame.refusals.clone();
        self.open.catch_up = frame.catch_up;
    }

    /// It goes into the next epoch's line.
    pub fn agent_action(&mut self, request: &Request) {
        self.open.agent_actions.push(request.clone());
    }

    /// They go into the next epoch's line.
    pub fn agent_messages(&mut self, messages: &[AgentMessage]) {
        self.open.agent_messages.extend_from_slice(messages);
    }

    pub fn epoch(&mut self, epoch: &Epoch, runtime: &Runtime) {
        let calls = epoch.calls.iter().map(|call| {
            let install = self.last_calls.iter().rposition(|(id, _)| *id == call.module);
            let install = install.expect("the Recorder is told of every install");
            let mut call = call.clone();
            // Wall time does not compress, so it is kept only where it decided something.
            if !epoch.ran_late {
                call.cost.wall_micros = 0;
            }
            (install, self.last_calls[install].1.update(call))
        });
        let Decided { actions, events, refusals, answer } = epoch.into();
        let line = EpochLine {
            calls: calls.collect(),
            actions,
            derived: events,
            refusals,
            answer,
            logs: epoch.logs.clone(),
            stack: self.stack.update(runtime.stack()),
            late: epoch.ran_late,
            ..std::mem::take(&mut self.open)
        };
        push_line(&mut self.bytes, &Line::Epoch(self.seat, Box::new(line)));
    }

    /// What has been written down since the last time.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// The same, added to `lines`.
    pub fn take_into(&mut self, lines: &mut Vec<u8>) {
        lines.append(&mut self.bytes);
    }
}

impl WorldRecorder {
    /// Adds the tick's line to `lines`.
    pub fn tick(&mut self, overview: Overview, story: &[Event], lines: &mut Vec<u8>) {
        let overview = self.0.update(overview);
        push_line(lines, &Line::World(WorldLine { overview, story: story.to_vec() }));
    }
}
