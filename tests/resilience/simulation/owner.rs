//! One Owner's parts, each stepped in turn. To drop it is to kill it.

use std::collections::VecDeque;
use std::io::{self, Write};

use ccl_client::{Actions, LinkParams, Order, Position, Session, Update};
use ccl_error::{Error, Result};
use ccl_game::Action;
use ccl_mailbox::{Feed, Monitor};
use ccl_owner::stepwise::{
    CommitWorker, Engine, EngineDeps, EngineRequest, GameStart, Message, Writer, unfinished,
};
use ccl_owner::{ChangeSignal, DATABASE_FILE, LoadedModules};
use ccl_runtime::StackStatus;
use ccl_store::Store;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::server::{GAME_ID, SEAT};
use super::{World, fuse, ledger};

const TICKS_TO_SILENCE: u32 = 10;

type Stage = fn(&mut Owner, &mut World) -> Result<()>;

/// Each can stall alone, and a kill can come after any.
pub const STAGES: [Stage; 6] =
    [Owner::receive, Owner::decide, Owner::send, Owner::commit, Owner::print, Owner::feed];

pub struct Owner {
    session: Session,
    params: LinkParams,
    /// Until the game is joined.
    deps: Option<EngineDeps>,
    engine: Option<Engine>,
    inbox: VecDeque<Message>,
    orders: mpsc::Receiver<Order>,
    worker: CommitWorker,
    store: Store,
    monitor: Monitor,
    feed: Feed,
    has_read_the_end: bool,
    silent_ticks: u32,
}

impl Owner {
    pub fn start(world: &mut World, modules: &LoadedModules) -> Result<Self> {
        let (writer, worker) = Writer::new(world.folder.path(), ChangeSignal::default())?;
        let store = Store::open(&world.folder.path().join(DATABASE_FILE))?;
        let position = unfinished(&store)?.and_then(|(_, saved)| Some(saved?.position));
        let ((actions, orders), seed) = (Actions::channel(), world.dice.rng.u64(..));
        let resumes = !world.server.is_published;
        let setup = Some(world.server.setup.clone());
        Ok(Self {
            has_read_the_end: position.as_ref().is_some_and(Position::is_over),
            session: Session::new(position),
            params: LinkParams { server: None, game_id: resumes.then(|| GAME_ID.into()), resumes, setup },
            deps: Some(EngineDeps {
                modules: modules.clone(),
                actions,
                writer,
                remembers_ids: resumes,
                seed,
            }),
            engine: None,
            silent_ticks: 0,
            inbox: VecDeque::new(),
            orders,
            worker,
            monitor: Monitor::open(&store)?,
            feed: Feed::open(&store, "simulated")?,
            store,
        })
    }

    pub fn is_done(&self) -> bool {
        self.has_read_the_end
            && self.inbox.is_empty()
            && !self.worker.has_work()
            && !self.feed.has_unread(&self.store).unwrap()
    }

    pub fn finish(self, world: &mut World) {
        let now_ms = u64::from(world.tick) * 100;
        self.monitor.finish(&self.store, now_ms, &mut Stdout(world)).unwrap();
    }

    fn receive(&mut self, world: &mut World) -> Result<()> {
        if self.has_read_the_end {
            return Ok(());
        }
        let after = self.session.position().map_or(0, Position::seq);
        let messages = world.link.get_or_insert_with(|| world.server.open_link(after)).down.receive();
        let is_broken = messages.iter().any(|message| {
            !self.session.position().is_some_and(Position::is_over)
                && self.session.on_message(message.as_bytes(), &self.params, str::to_owned).is_err()
        });
        self.has_read_the_end = self.session.position().is_some_and(Position::is_over);
        if is_broken || world.dice.strikes("cut link", 0.01) {
            world.link = None;
            self.session.on_link_closed(&self.params);
            self.session.on_outage(ccl_client::Error::Closed);
        }
        for update in self.session.take_updates() {
            match update {
                Update::Joined { game_id, setup } => {
                    let (game, saved) = match unfinished(&self.store)? {
                        Some((game, saved)) => (game.id, saved),
                        None => (self.store.begin_game(&game_id, SEAT, &setup)?, None),
                    };
                    let start = GameStart::new(&self.store, game, SEAT, setup, saved)?;
                    self.engine = self.deps.take().map(|deps| Engine::new(start, deps));
                }
                update if self.engine.is_some() => self.post(Message::Update(update)),
                _ => {}
            }
        }
        self.silent_ticks = if messages.is_empty() { self.silent_ticks + 1 } else { 0 };
        if self.silent_ticks > 0
            && self.silent_ticks.is_multiple_of(TICKS_TO_SILENCE)
            && self.engine.is_some()
        {
            self.post(Message::Silence);
        }
        world.agent.collect(&mut world.ledger);
        if self.engine.is_some() && !self.has_read_the_end && world.link.is_some() {
            world
                .agent
                .ask(world.server.meeting(), &mut world.dice.rng)
                .into_iter()
                .for_each(|it| self.post(it));
        }
        Ok(())
    }

    fn post(&mut self, message: Message) {
        let unmerged = match self.inbox.back_mut() {
            Some(waiting) => waiting.absorb(message),
            None => Some(message),
        };
        self.inbox.extend(unmerged);
    }

    fn decide(&mut self, world: &mut World) -> Result<()> {
        let Some(engine) = &mut self.engine else { return Ok(()) };
        for message in self.inbox.drain(..) {
            engine.handle(message)?;
            while let Ok(order) = self.orders.try_recv() {
                match &order.request.thinking {
                    Some(signature) => {
                        ledger::check_control(signature, &stack(engine)?, &mut world.dice.tally)
                    }
                    None => assert!(order.id.starts_with("agent-") || order.request.action == Action::Stop),
                }
                self.session.take_order(order, Instant::now());
            }
        }
        Ok(())
    }

    fn send(&mut self, world: &mut World) -> Result<()> {
        if let Some(link) = &mut world.link {
            let messages = self.session.take_unsent(&self.params, Instant::now());
            messages.iter().for_each(|message| link.up.send(message, &mut world.dice));
        }
        Ok(())
    }

    fn commit(&mut self, world: &mut World) -> Result<()> {
        if self.worker.has_work() {
            self.worker.write(world.dice.rng.usize(1..12))?;
        }
        Ok(())
    }

    fn print(&mut self, world: &mut World) -> Result<()> {
        let (now_ms, lines) = (u64::from(world.tick) * 100, world.ledger.lines.len());
        let pumped = self.monitor.pump(&self.store, now_ms, &mut Stdout(world));
        if pumped.is_err() {
            world.ledger.note_failed_line(&self.store);
        }
        if let (Err(_), Some(line)) = (&pumped, world.ledger.lines[lines..].last()) {
            world.ledger.interrupted_lines.push(line.clone());
        }
        pumped.map(drop).map_err(|error| Error::new(ccl_error::Code::OwnerFailed, error.to_string(), ""))
    }

    fn feed(&mut self, world: &mut World) -> Result<()> {
        let Some(batch) = self.feed.next_batch(&self.store)? else { return Ok(()) };
        if world.dice.strikes("lost batch", 0.05) {
            return Ok(());
        }
        world.ledger.take_batch(&batch);
        if world.dice.strikes("lost receipt", 0.05) {
            return Ok(());
        }
        Ok(self.feed.acknowledge(&self.store, batch.last_seq)?)
    }
}

fn stack(engine: &mut Engine) -> Result<StackStatus> {
    let (reply, mut answer) = oneshot::channel();
    engine.handle(Message::Ask(EngineRequest::Stack, reply))?;
    Ok(serde_json::from_value(answer.try_recv().unwrap()?).unwrap())
}

/// Can fail just before a line is out, or just after.
struct Stdout<'world>(&'world mut World);

impl Write for Stdout<'_> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.0.ledger.lines.push(String::from_utf8(line.into()).unwrap());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.0.dice.strikes("kill in a line", 0.02) { Err(io::Error::other(fuse::BLOWN)) } else { Ok(()) }
    }
}
