//! A native module that answers as a test tells it to, and remembers what it was given.

use std::sync::{Arc, Mutex, MutexGuard};

use ccl_manifest::{Manifest, ModuleId};

use crate::*;

pub type Answer = Result<Output, Fault>;
type Script = Box<dyn FnMut(&mut Api) -> Answer + Send>;

#[derive(Clone)]
pub struct Fake {
    manifest: Manifest,
    mind: Arc<Mutex<Mind>>,
}

#[derive(Default)]
pub struct Mind {
    usual: Output,
    once: Option<Script>,
    pub start_fault: Option<Fault>,
    pub start_cost: Cost,
    pub cost: Cost,
    pub seeds: Vec<u64>,
    /// The inputs and layer of each start.
    pub starts: Vec<(String, String)>,
    pub frames: Vec<Seen>,
}

#[derive(Clone)]
pub struct Seen {
    pub numbers: Vec<f64>,
    pub events: Vec<String>,
    pub resumed: bool,
}

impl Fake {
    /// Walks to `x` on every frame.
    pub fn walker(name: &str, x: f64) -> Self {
        Self::behavior(name, "actions = ['move']").always(acts([walk(x)]))
    }

    pub fn behavior(name: &str, toml: &str) -> Self {
        Self::new(name, "behavior", 3, toml)
    }

    pub fn perception(name: &str) -> Self {
        Self::new(name, "perception", 2, "[events.'visual.seen']\npayload.properties.seat.type = 'integer'")
    }

    pub fn trigger(name: &str, behavior: &Self, toml: &str) -> Self {
        Self::new(name, "trigger", 4, &format!("[trigger]\nbehavior = '{}'\n{toml}", behavior.id()))
    }

    fn new(name: &str, kind: &str, api: u32, toml: &str) -> Self {
        let heading = format!("id = 'local/{name}'\nversion = '1.0.0'\nkind = '{kind}'\napi = {api}");
        let manifest = Manifest::from_toml(&format!("{heading}\ndescription = ''\n{toml}")).unwrap();
        Self { manifest, mind: Arc::default() }
    }

    pub fn always(self, usual: Output) -> Self {
        self.mind().usual = usual;
        self
    }

    /// For its next frame only.
    pub fn will(&self, answer: Output) {
        self.will_run(move |_| Ok(answer.clone()));
    }

    pub fn will_trap(&self) {
        self.will_run(|_| Err(trap()));
    }

    pub fn will_run(&self, script: impl FnMut(&mut Api) -> Answer + Send + 'static) {
        self.mind().once = Some(Box::new(script));
    }

    pub fn id(&self) -> ModuleId {
        self.manifest.id.clone()
    }

    pub fn mind(&self) -> MutexGuard<'_, Mind> {
        self.mind.lock().unwrap()
    }

    pub fn calls(&self) -> usize {
        self.mind().frames.len()
    }

    pub fn starts(&self) -> usize {
        self.mind().starts.len()
    }

    pub fn last(&self) -> Seen {
        self.mind().frames.last().unwrap().clone()
    }

    pub fn saw(&self, event: &str) -> bool {
        self.last().events.iter().any(|seen| seen == event)
    }

    /// A Trigger's reflex may move, and no more.
    pub fn loaded(&self) -> Loaded {
        let mut grant = self.manifest.actions.clone();
        grant.extend(self.manifest.trigger.as_ref().map(|_| ccl_game::Permission::Move));
        Loaded { module: Arc::new(self.clone()), grant, inputs: Default::default() }
    }
}

impl Module for Fake {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        self.mind().seeds.push(seed);
        Box::new(self.clone())
    }
}

impl Instance for Fake {
    fn call(&mut self, invocation: Invocation<'_>, mut api: Api) -> Reply {
        let mut mind = self.mind();
        let (cost, result) = match invocation {
            Invocation::Start { inputs, layer } => {
                mind.starts.push((inputs.into(), layer.into()));
                (mind.start_cost, mind.start_fault.clone().map_or(Ok(Output::default()), Err))
            }
            Invocation::Frame { bytes, resumed } => {
                let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
                let rows = numbers[numbers.len() - 5 * numbers[27] as usize..].chunks(5);
                let events = rows.map(|row| api.name(row[1] as u32).unwrap().to_owned()).collect();
                mind.frames.push(Seen { numbers, events, resumed });
                (mind.cost, mind.once.take().map_or(Ok(mind.usual.clone()), |mut script| script(&mut api)))
            }
        };
        Reply { api, cost, result }
    }
}

pub fn action(kind: &str, seat: u32, text: &str) -> RawAction {
    RawAction { kind: kind.into(), seat, text: Some(text.into()), ..RawAction::default() }
}

pub fn walk(x: f64) -> RawAction {
    RawAction { at: Some([x, 50.0]), ..action("move", 0, "") }
}

pub fn acts(actions: impl IntoIterator<Item = RawAction>) -> Output {
    Output { actions: Vec::from_iter(actions), ..Output::default() }
}

pub fn ends(status: &str, result: &str) -> Output {
    let outcome =
        BehaviorResult { status: status.into(), reason: Some("why".into()), result: Some(result.into()) };
    Output { outcome: Some(outcome), ..Output::default() }
}

pub fn completes() -> Output {
    ends("completed", "null")
}

pub fn emits(count: usize, kind: &str, payload: &str) -> Output {
    Output {
        events: vec![RawEvent { kind: kind.into(), payload: payload.into() }; count],
        ..Output::default()
    }
}

pub fn fires(inputs: &str) -> Output {
    Output { fire: Some(inputs.into()), ..Output::default() }
}

pub fn sleeps(until_ms: Option<u32>, events: &[&str]) -> Output {
    let events = events.iter().map(ToString::to_string).collect();
    Output { sleep: Some(Sleep { until_ms, events }), ..Output::default() }
}

pub fn trap() -> Fault {
    Fault::new(Cause::Trap, "it broke").at(Some("src/lib.rs:7"))
}
