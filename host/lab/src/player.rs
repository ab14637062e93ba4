//! A seat that modules play alone.

use ccl_game::{Event, Request, Setup, State};
use ccl_runtime::{
    Command, Epoch, Frame, Input, Loaded, Options, Outgoing, Policy, Refused, Runtime, Source, Start,
};

/// The modules of one seat, and the Behavior that it starts with.
#[derive(Clone)]
pub struct SeatModules {
    /// Each with its file's SHA-256.
    pub modules: Vec<(Loaded, String)>,
    pub start: Option<Start>,
    pub policy: Policy,
}

pub struct Player {
    runtime: Runtime,
    tick_ms: u32,
    start: Option<Start>,
    refusals: Vec<Refused>,
}

/// One tick at an arena in this process, which answers each Action at once.
struct Turn<'turn, Act> {
    input: Option<Input>,
    act: Act,
    refusals: &'turn mut Vec<Refused>,
}

impl Player {
    pub fn new(kit: &SeatModules, setup: Setup, options: Options) -> Self {
        let tick_ms = setup.ranges.tick_ms;
        let mut runtime = Runtime::new(setup, options, kit.policy.clone());
        kit.modules.iter().for_each(|(module, _)| runtime.install(module.clone()));
        Self { runtime, tick_ms, start: kit.start.clone(), refusals: Vec::new() }
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// False once it has seen its own death or the game's end.
    pub fn is_in_play(&self) -> bool {
        self.runtime.state().is_none_or(State::is_in_play)
    }

    /// What the Runtime is to be given for one tick. The first tick begins with the kit's command.
    pub fn inputs(&mut self, state: State, events: Vec<Event>) -> impl Iterator<Item = Input> + use<> {
        let (now_ms, refusals) = (state.tick * self.tick_ms, std::mem::take(&mut self.refusals));
        let frame = Input::Frame(Box::new(Frame { now_ms, state, events, refusals, catch_up: false }));
        self.start.take().map(|start| Input::Command(Command::Start(start))).into_iter().chain([frame])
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
