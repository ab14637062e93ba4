//! A seat that modules play alone.

use std::collections::BTreeMap;

use ccl_game::event::Fields;
use ccl_game::{Event, Request, Setup, State};
use ccl_manifest::ModuleId;
use ccl_runtime::{
    Command, Epoch, Frame, Input, Loaded, Options, Outgoing, Policy, Refused, Runtime, Source, Start,
};

use crate::SeatAgent;

/// The modules of one seat, and the Behaviors that it starts with.
#[derive(Clone, Default)]
pub struct SeatModules {
    /// Each with its file's SHA-256.
    pub modules: Vec<(Loaded, String)>,
    /// At most one for each layer.
    pub starts: Vec<Start>,
    pub policy: Policy,
    /// What the user chose, without the defaults. It tells two seats with the same modules apart.
    pub chosen_inputs: BTreeMap<ModuleId, Fields>,
    pub agent: Option<SeatAgent>,
}

pub struct Player {
    runtime: Runtime,
    tick_ms: u32,
    starts: Vec<Start>,
    refusals: Vec<Refused>,
}

/// One tick at an arena in this process, which answers each Action at once.
struct Turn<'turn, Act> {
    input: Option<Input>,
    act: Act,
    refusals: &'turn mut Vec<Refused>,
}

impl Player {
    pub fn new(seat: &SeatModules, setup: Setup, options: Options) -> Self {
        let tick_ms = setup.ranges.tick_ms;
        let mut runtime = Runtime::new(setup, options, seat.policy.clone());
        seat.modules.iter().for_each(|(module, _)| runtime.install(module.clone()));
        Self { runtime, tick_ms, starts: seat.starts.clone(), refusals: Vec::new() }
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// False once it has seen its own death or the game's end.
    pub fn is_in_play(&self) -> bool {
        self.runtime.state().is_none_or(State::is_in_play)
    }

    /// What the Runtime is to be given for one tick. The first tick begins with the seat's starts.
    pub fn inputs(&mut self, state: State, events: Vec<Event>) -> impl Iterator<Item = Input> + use<> {
        let (now_ms, refusals) = (state.tick * self.tick_ms, std::mem::take(&mut self.refusals));
        let frame = Input::Frame(Box::new(Frame { now_ms, state, events, refusals, catch_up: false }));
        let starts = std::mem::take(&mut self.starts).into_iter();
        starts.map(|start| Input::Command(Command::Start(start))).chain([frame])
    }

    pub fn play(&mut self, input: Input, act: impl FnMut(&Request) -> Result<(), &'static str>) -> Epoch {
        let mut turn = Turn { input: Some(input), act, refusals: &mut self.refusals };
        self.runtime.step(&mut turn).unwrap_or_default()
    }
}

impl<Act: FnMut(&Request) -> Result<(), &'static str>> Source for Turn<'_, Act> {
    fn poll_input(&mut self) -> Option<Input> {
        self.input.take()
    }

    fn submit(&mut self, action: &Outgoing) {
        if let Err(reason) = (self.act)(&action.request) {
            self.refusals.push(Refused { id: action.id, reason: reason.into() });
        }
    }
}
