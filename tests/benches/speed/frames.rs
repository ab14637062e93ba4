//! Busy frames from a real game, and the timing of a module on them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use ccl_arena::Game;
use ccl_game::{Event, Seat, Setup};
use ccl_lab::Observer;
use ccl_manifest::{Manifest, ModuleFile};
use ccl_runtime::{
    Api, Command, Cost, Frame, Input, Instance, Invocation, Layer, Loaded, Module, Options, Output, Policy,
    Reply, Runtime, Start,
};
use serde_json::{Value, json};

use crate::rig::{self, micros, percentile};

const SEATS: usize = 12;
const EVENTS: usize = 20;
const ROUNDS: usize = 41;

/// The states in which a seat saw all eleven others, each with the last twenty events that it got.
#[derive(Default)]
pub struct Busy {
    setup: Option<Setup>,
    frames: Vec<Frame>,
    events: BTreeMap<Seat, Vec<Event>>,
}

pub struct Timing {
    pub call_micros: f64,
    pub fuel: u64,
    pub outputs: Vec<Output>,
}

impl Observer for Busy {
    fn begin(&mut self, game: &Game, _: &[Options]) {
        self.setup = Some(game.setup());
    }

    fn input(&mut self, seat: Seat, input: &Input) {
        let Input::Frame(frame) = input else { return };
        // The game's end would end the module that is given it.
        let events = frame.events.iter().filter(|it| !["game_over", "you_died"].contains(&it.kind.as_str()));
        self.events.entry(seat).or_default().extend(events.cloned());
        if frame.state.players.len() == SEATS - 1 {
            self.frames.push((**frame).clone());
        }
    }
}

impl Busy {
    pub fn record() -> Self {
        let table = rig::table(&format!("seats = {SEATS}"), vec![rig::load(&rig::starter_file("autoplay"))]);
        let (_, mut busy) = table.play(1, Self::default).unwrap();
        busy.frames.retain_mut(|frame| {
            frame.events =
                busy.events[&frame.state.you.seat].iter().rev().take(EVENTS).rev().cloned().collect();
            frame.events.len() == EVENTS
        });
        busy
    }

    /// As a server sends them, with each event's actor named in one way.
    pub fn as_json(&self) -> impl Iterator<Item = String> {
        self.frames.iter().map(|frame| {
            let mut json = ccl_mailbox::state_json(&frame.state, &self.setup.as_ref().unwrap().names);
            let events =
                frame.events.iter().map(|event| json!(event.clone().with("actor", event.parties().0)));
            json["events"] = events.collect::<Value>();
            json.to_string()
        })
    }

    /// Has a real Runtime pack the frames, then lends `work` those and its read API.
    pub fn lend<T: Send + 'static>(
        &self,
        work: impl FnOnce(&[Vec<u8>], Api) -> (T, Api) + Send + 'static,
    ) -> T {
        let result = Arc::new(Mutex::new(None));
        let (count, done) = (self.frames.len(), result.clone());
        let (mut packed, mut work) = (Vec::new(), Some(work));
        let on_frame = move |bytes: &[u8], api| {
            packed.push(bytes.to_vec());
            let Some(work) = work.take_if(|_| packed.len() == count) else { return api };
            let (value, api) = work(&packed, api);
            *done.lock().unwrap() = Some(value);
            api
        };
        let manifest = ModuleFile::open(&rig::starter_file("autoplay")).unwrap().manifest;
        let start = Start::new(manifest.id.clone(), Layer::Long, Default::default());
        let module = Arc::new(Probe { manifest, on_frame: Arc::new(Mutex::new(on_frame)) });
        let mut runtime = Runtime::new(self.setup.clone().unwrap(), rig::options(), Policy::default());
        runtime.install(Loaded { module, grant: Default::default(), inputs: Default::default() });
        runtime.handle(Input::Command(Command::Start(start)));
        self.frames.iter().for_each(|frame| drop(runtime.handle(Input::Frame(Box::new(frame.clone())))));
        result.lock().unwrap().take().unwrap()
    }

    /// The median round, of many over all the frames.
    pub fn time(&self, module: Arc<dyn Module>) -> Timing {
        self.lend(move |frames, api| {
            let (mut instance, api) = start(&*module, api);
            let (mut api, mut outputs, mut fuel) = (Some(api), Vec::new(), 0);
            let rounds = [(); ROUNDS].map(|()| {
                (outputs, fuel) = (Vec::with_capacity(frames.len()), 0);
                micros(|| {
                    for bytes in frames {
                        let reply =
                            instance.call(Invocation::Frame { bytes, resumed: false }, api.take().unwrap());
                        (api, fuel) = (Some(reply.api), fuel + reply.cost.fuel);
                        outputs.push(reply.result.unwrap());
                    }
                })
            });
            let call_micros = percentile(rounds.into(), 50) / frames.len() as f64;
            (Timing { call_micros, fuel: fuel / frames.len() as u64, outputs }, api.unwrap())
        })
    }
}

pub fn start(module: &dyn Module, api: Api) -> (Box<dyn Instance>, Api) {
    let inputs = json!(module.manifest().inputs.complete(Default::default()).unwrap()).to_string();
    let mut instance = module.instantiate(1);
    let reply = instance.call(Invocation::Start { inputs: &inputs, layer: "long" }, api);
    reply.result.unwrap();
    (instance, reply.api)
}

type OnFrame = dyn FnMut(&[u8], Api) -> Api + Send;

/// Stands where a Behavior would, to see what one is given.
#[derive(Clone)]
struct Probe {
    manifest: Arc<Manifest>,
    on_frame: Arc<Mutex<OnFrame>>,
}

impl Module for Probe {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn instantiate(&self, _: u64) -> Box<dyn Instance> {
        Box::new(self.clone())
    }
}

impl Instance for Probe {
    fn call(&mut self, invocation: Invocation<'_>, mut api: Api) -> Reply {
        if let Invocation::Frame { bytes, .. } = invocation {
            api = self.on_frame.lock().unwrap()(bytes, api);
        }
        Reply { api, cost: Cost::default(), result: Ok(Output::default()) }
    }
}
