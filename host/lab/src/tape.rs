//! Records a headless game.

use ccl_arena::{DealError, Game, Overview};
use ccl_game::{Event, Seat};
use ccl_recording::{Chronicler, Header, Recorder, Writer};
use ccl_runtime::{Epoch, Input, Options, Runtime};
use serde::Serialize;

use crate::{Observer, PlayedGame, Table};

const IN_MEMORY: &str = "writing to memory cannot fail";

struct Tape<'table, Limits> {
    table: &'table Table,
    limits: &'table Limits,
    writer: Writer<Vec<u8>>,
    /// By seat, from seat 1.
    recorders: Vec<Recorder>,
    chronicler: Chronicler<Overview>,
}

impl Table {
    /// Like [`Self::play`], and gives the recording's bytes too. `limits` are the sandbox's.
    pub fn record<O: Observer>(
        &self,
        seed: u64,
        limits: &impl Serialize,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O, Vec<u8>), DealError> {
        let table = &Self { options: Options { trace: true, ..self.options.clone() }, ..self.clone() };
        let new_tape = || Tape {
            table,
            limits,
            writer: Writer::new(Vec::new(), &Header::headless(seed, &self.rules)).expect(IN_MEMORY),
            recorders: Vec::new(),
            chronicler: Chronicler::default(),
        };
        let (played, (tape, observer)) = table.play(seed, || (new_tape(), new_observer()))?;
        Ok((played, observer, tape.writer.finish().expect(IN_MEMORY)))
    }
}

impl<Limits: Serialize> Observer for Tape<'_, Limits> {
    fn begin(&mut self, game: &Game, options: &[Options]) {
        for ((seat, kit), options) in (1..).zip(&self.table.kits).zip(options) {
            let mut recorder = Recorder::new(seat, &game.setup(), options, &kit.policy, self.limits);
            kit.modules.iter().for_each(|(module, sha256)| recorder.install(module, sha256));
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

    fn tick(&mut self, game: &Game, story: &[Event]) {
        // In the seats' order, not that of their turns, since a fixed order compresses better.
        let mut lines: Vec<u8> = self.recorders.iter_mut().flat_map(Recorder::take).collect();
        lines.extend(self.chronicler.tick(game.overview(), story));
        self.writer.append(&lines).expect(IN_MEMORY);
    }
}
