//! A Runtime, and a server that shows whatever state a test gives it.

use std::sync::{Arc, mpsc};

use ccl_game::map::{Plan, RoomPlan};
use ccl_game::{Action, Map, Meeting, Point, Ranges, Setup, Sighting, State, You};
use serde_json::Value;

use super::*;

pub const TICK_MS: u32 = 100;
pub const WATCHER_FUEL: u64 = 1000;
pub const WATCHER_MICROS: u64 = 500;

pub struct Rig {
    pub runtime: Runtime,
    /// The next frame. Its state stays, and the rest is used once.
    pub frame: Frame,
    /// Every event for the agent so far.
    pub told: Vec<Event>,
}

impl Rig {
    /// Seat 1 of 6 is a crab who may kill. There is no fallback, and the first frame has come.
    pub fn new(modules: &[&Fake]) -> Self {
        let mut rig = Self::before_the_game(modules);
        rig.tick();
        rig
    }

    pub fn before_the_game(modules: &[&Fake]) -> Self {
        let polygon = vec![[0.0, 0.0], [1000.0, 0.0], [1000.0, 100.0], [0.0, 100.0]];
        let map = Map::new(Plan { rooms: vec![RoomPlan { id: "lab".into(), polygon, tasks: Vec::new() }] });
        let ranges = Ranges {
            task_secs: None,
            tick_ms: TICK_MS,
            speed: 120.0,
            vision_radius: 300.0,
            audio_radius: 450.0,
            kill_range: 110.0,
            task_range: 110.0,
            kill_cooldown_secs: 25.0,
        };
        let names = (1..=6).map(|seat| format!("bot-{seat}")).collect();
        let options = Options {
            seed: 7,
            watcher_fuel: WATCHER_FUEL,
            watcher_wall_micros: WATCHER_MICROS,
            trace: false,
        };
        let policy = Policy { fallback: None, ..Policy::default() };
        let mut runtime = Runtime::new(Setup { map: Arc::new(map.unwrap()), ranges, names }, options, policy);
        modules.iter().for_each(|module| runtime.install(module.loaded()));
        let you = You {
            seat: 1,
            role: "crab_generic".into(),
            faction: "crab".into(),
            alive: true,
            room: "lab".into(),
            kill_cooldown_secs: Some(0.0),
            ..You::default()
        };
        let frame = Frame { state: State { you, ..State::default() }, ..Frame::default() };
        Self { runtime, frame, told: Vec::new() }
    }

    /// With the first module as long.
    pub fn running(modules: &[&Fake]) -> Self {
        let mut rig = Self::new(modules);
        rig.start(modules[0], Long);
        rig
    }

    pub fn fall_back_on(&mut self, behavior: &Fake) {
        self.runtime.set_policy(Policy { fallback: Some(behavior.id()), ..Policy::default() });
    }

    pub fn tick(&mut self) -> Epoch {
        self.frame.now_ms += TICK_MS;
        self.frame.state.tick += 1;
        let next = Frame { now_ms: self.frame.now_ms, state: self.frame.state.clone(), ..Frame::default() };
        let frame = std::mem::replace(&mut self.frame, next);
        self.handle(Input::Frame(Box::new(frame)))
    }

    pub fn pass_ms(&mut self, ms: u32) {
        (0..ms / TICK_MS).for_each(|_| drop(self.tick()));
    }

    /// One frame, in which a module gives this answer.
    pub fn answer(&mut self, module: &Fake, answer: Output) -> Epoch {
        module.will(answer);
        self.tick()
    }

    /// One frame, in which a module looks at what it can reach.
    pub fn ask<T: Send + 'static>(&mut self, module: &Fake, look: fn(&mut Api) -> T) -> T {
        let (sender, found) = mpsc::channel();
        module.will_run(move |api| {
            sender.send(look(api)).unwrap();
            Ok(Output::default())
        });
        self.tick();
        found.try_recv().unwrap()
    }

    pub fn send(&mut self, event: Event) -> Epoch {
        self.frame.events.push(event);
        self.tick()
    }

    pub fn start(&mut self, behavior: &Fake, layer: Layer) -> Epoch {
        self.start_with(behavior, layer, |_| ())
    }

    pub fn start_with(&mut self, behavior: &Fake, layer: Layer, change: impl FnOnce(&mut Start)) -> Epoch {
        let mut start = Start::new(behavior.id(), layer, Default::default());
        change(&mut start);
        self.handle(Input::Command(Command::Start(start)))
    }

    pub fn cancel(&mut self, layer: Option<Layer>) -> Epoch {
        self.handle(Input::Command(Command::Cancel { layer }))
    }

    /// The player is moving from a `move` until a `stop`.
    fn handle(&mut self, input: Input) -> Epoch {
        let epoch = self.runtime.handle(input);
        for sent in &epoch.actions {
            let moving = &mut self.frame.state.you.moving;
            *moving =
                sent.request.action.kind() == "move" || (*moving && sent.request.action != Action::Stop);
        }
        self.told.extend(epoch.events.iter().cloned());
        epoch
    }

    pub fn meet(&mut self, sub_phase: SubPhase, speaker: Option<u32>) {
        let state = &mut self.frame.state;
        (state.phase, state.you.moving) = (Phase::Meeting, false);
        state.meeting =
            Some(Meeting { sub_phase, speaker, alive: vec![1, 2, 3, 4, 5], remaining_secs: None });
    }

    pub fn wander(&mut self) {
        (self.frame.state.phase, self.frame.state.meeting) = (Phase::Wandering, None);
    }

    pub fn in_control(&self) -> Option<Layer> {
        self.runtime.stack().in_control
    }

    pub fn why_none(&self) -> String {
        self.runtime.stack().why_none.unwrap()
    }

    pub fn stats(&self, module: &Fake) -> &Stats {
        self.runtime.stats().find(|(id, _)| **id == module.id()).unwrap().1
    }

    pub fn told_of(&self, kind: &str) -> Vec<Value> {
        self.told
            .iter()
            .filter(|event| event.kind.as_str() == kind)
            .map(|event| json!(event.fields))
            .collect()
    }

    /// Each as `layer status reason`.
    pub fn endings(&self) -> Vec<String> {
        let words =
            |ended: &Value| ["layer", "status", "reason"].map(|key| ended[key].as_str().unwrap()).join(" ");
        self.told_of("behavior_ended").iter().map(words).collect()
    }
}

/// The Actions sent, each as `kind`, or `move X`.
pub fn sent(epoch: &Epoch) -> Vec<String> {
    let name = |sent: &Outgoing| match &sent.request.action {
        Action::Move { to, .. } => format!("move {}", to.x),
        action => action.kind().into(),
    };
    epoch.actions.iter().map(name).collect()
}

pub fn reasons(epoch: &Epoch) -> Vec<&str> {
    epoch.refusals.iter().map(|refusal| refusal.reason.as_str()).collect()
}

pub fn sighting(seat: u32) -> Sighting {
    Sighting { seat, at: Point::new(10.0 * f64::from(seat), 50.0), room: "lab".into() }
}

pub fn event(kind: &str) -> Event {
    Event::new(kind, 0)
}
