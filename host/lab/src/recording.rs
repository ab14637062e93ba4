//! Records a headless game.

use ccl_arena::{DealError, Game};
use ccl_game::{Event, Request, Seat};
use ccl_recording::{AgentMessage, Header, Recorder, WorldRecorder, Writer};
use ccl_runtime::{Epoch, Input, Options, Runtime};
use serde::Serialize;

use crate::{Agents, Observer, PlayedGame, Table};

const IN_MEMORY: &str = "writing to memory cannot fail";

struct RecordingObserver<'table, Limits> {
    table: &'table Table,
    limits: &'table Limits,
    writer: Writer<Vec<u8>>,
    /// By seat, from seat 1.
    recorders: Vec<Recorder>,
    world: WorldRecorder,
    /// One tick's. It keeps its memory for the next.
    lines: Vec<u8>,
}

impl Table {
    /// Like [`Self::play`], and gives the recording's bytes too. `limits` are the sandbox's.
    pub fn record<O: Observer>(
        &self,
        seed: u64,
        limits: &impl Serialize,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O, Vec<u8>), DealError> {
        self.record_with(seed, &(), limits, new_observer)
    }

    pub(crate) fn record_with<O: Observer, A: Agents>(
        &self,
        seed: u64,
        agents: &A,
        limits: &impl Serialize,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O, Vec<u8>), A::Error> {
        let table = &Self { options: Options { trace: true, ..self.options.clone() }, ..self.clone() };
        let mut header = Header::headless(seed, &self.rules);
        header.focus = self.focus;
        let new_recording = || RecordingObserver {
            table,
            limits,
            writer: Writer::new(Vec::new(), &header).expect(IN_MEMORY),
            recorders: Vec::new(),
            world: WorldRecorder::default(),
            lines: Vec::new(),
        };
        let (played, (recording, observer)) =
            table.play_with(seed, agents, || (new_recording(), new_observer()))?;
        Ok((played, observer, recording.writer.finish().expect(IN_MEMORY)))
    }
}

impl<Limits: Serialize> Observer for RecordingObserver<'_, Limits> {
    fn begin(&mut self, game: &Game, options: &[Options]) {
        for ((seat, own), options) in (1..).zip(&self.table.seats).zip(options) {
            let mut recorder = Recorder::new(seat, &game.setup(), options, &own.policy, self.limits);
            own.modules.iter().for_each(|(module, sha256)| recorder.install(module, sha256));
            self.writer.append(&recorder.take()).expect(IN_MEMORY);
            self.recorders.push(recorder);
        }
    }

    fn input(&mut self, seat: Seat, input: &Input) {
        self.recorders[seat as usize - 1].input(input);
    }

    fn epoch(&mut self, seat: Seat, epoch: &Epoch, runtime: &Runtime) {
        self.recorders[seat as usize - 1].epoch(epoch, runtime);
    }

    fn agent_action(&mut self, seat: Seat, request: &Request) {
        self.recorders[seat as usize - 1].agent_action(request);
    }

    fn agent_messages(&mut self, seat: Seat, messages: &[AgentMessage]) {
        self.recorders[seat as usize - 1].agent_messages(messages);
    }

    fn tick(&mut self, game: &Game, story: &[Event]) {
        // In the seats' order, not that of their turns, since a fixed order compresses better.
        self.recorders.iter_mut().for_each(|recorder| recorder.take_into(&mut self.lines));
        self.world.tick(game.overview(), story, &mut self.lines);
        self.writer.append(&self.lines).expect(IN_MEMORY);
        self.lines.clear();
    }
}
