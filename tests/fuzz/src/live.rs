//! What reaches a running Owner: the server's stream, and the local socket.

use ccl_client::{Actions, LinkParams, Order, Session, Update};
use ccl_game::{Action, Point, Seat, Setup};
use ccl_mailbox::{MAX_LINE_UNITS, Monitor};
use ccl_owner::stepwise::{
    CommitWorker, Engine, EngineDeps, EngineRequest, GameStart, Message, Writer, read_request,
};
use ccl_owner::{ChangeSignal, DATABASE_FILE, LoadedModules, Request};
use ccl_recording::Header;
use ccl_runtime::{Command, Layer, Policy, Start};
use ccl_store::Store;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use crate::Rig;
use crate::rig::{options, plot};

const TOKEN: &str = "token";
/// An Owner's writer holds more than these lines can make.
const MAX_LINES: usize = 200;

/// An Owner's parts, from the first byte in to the agent's last line out.
struct Seated {
    session: Session,
    params: LinkParams,
    setup: Option<Setup>,
    deps: Option<EngineDeps>,
    engine: Option<Engine>,
    orders: mpsc::Receiver<Order>,
    storage: Storage,
}

enum Storage {
    Database { worker: Box<CommitWorker>, store: Store, _folder: TempDir },
    None { _queue: Box<dyn Send> },
}

impl Storage {
    fn open(has_database: bool) -> (Writer, Self) {
        if !has_database {
            let (writer, _queue) = Writer::without_store();
            return (writer, Self::None { _queue });
        }
        let folder = tempfile::tempdir().unwrap();
        let (writer, worker) = Writer::new(folder.path(), ChangeSignal::default()).unwrap();
        let store = Store::open(&folder.path().join(DATABASE_FILE)).unwrap();
        (writer, Self::Database { worker: Box::new(worker), store, _folder: folder })
    }
}

impl Seated {
    fn new(rig: &Rig, setup: Setup, resumes: bool, has_database: bool) -> Self {
        let ((writer, storage), (actions, orders)) = (Storage::open(has_database), Actions::channel());
        let policy = Policy { fallback: "ccl/autoplay".parse().ok(), ..Policy::default() };
        let (modules, limits, problems) = (rig.starters.clone(), json!({}), Vec::new());
        let modules = LoadedModules { modules, policy, options: options(), limits, problems };
        Self {
            session: Session::new(None),
            params: LinkParams {
                server: None,
                game_id: resumes.then(|| "g".into()),
                resumes,
                setup: Some(setup),
            },
            setup: None,
            deps: Some(EngineDeps { modules, actions, writer, remembers_ids: resumes, seed: 1 }),
            engine: None,
            orders,
            storage,
        }
    }

    fn hear(&mut self, message: &[u8]) {
        if self.session.on_message(message, &self.params, str::to_owned).is_err() {
            self.session.on_link_closed(&self.params);
            self.session.on_outage(ccl_client::Error::Closed);
        }
        for update in self.session.take_updates() {
            match &update {
                Update::Joined { setup, .. } => self.setup = Some(setup.clone()),
                Update::Frame(frame) if self.engine.is_none() => self.begin(frame.state.you.seat),
                _ => {}
            }
            self.handle(Message::Update(update));
        }
    }

    fn begin(&mut self, seat: Seat) {
        let setup = self.setup.clone().unwrap();
        if let Storage::Database { store, .. } = &self.storage {
            store.begin_game("g", seat, &setup).unwrap();
        }
        let start = GameStart { game: 1, seat, setup, saved: None, earlier_events: Vec::new() };
        self.engine = Some(Engine::new(start, self.deps.take().unwrap()));
    }

    fn handle(&mut self, message: Message) {
        let Some(engine) = &mut self.engine else { return };
        engine.handle(message).unwrap();
        while let Ok(order) = self.orders.try_recv() {
            self.session.take_order(order, Instant::now());
        }
        self.session.take_unsent(&self.params, Instant::now());
    }

    /// Whether it had a game. All that it stored must be fit to show, and to go on from.
    fn show(&mut self) -> bool {
        let Storage::Database { worker, store, .. } = &mut self.storage else { return self.engine.is_some() };
        while worker.has_work() {
            worker.write(usize::MAX).unwrap();
        }
        let mut lines = Vec::new();
        Monitor::open(store).unwrap().finish(store, 0, &mut lines).unwrap();
        for line in String::from_utf8(lines).unwrap().lines() {
            assert!(
                line.encode_utf16().count() <= MAX_LINE_UNITS && !line.contains(char::is_control),
                "{line}"
            );
            serde_json::from_str::<Value>(line).unwrap();
        }
        ccl_mailbox::events::since(store, 0).unwrap();
        ccl_mailbox::brief(store).unwrap();
        ccl_owner::stepwise::unfinished(store).unwrap();
        self.engine.is_some()
    }
}

fn lines(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|&byte| byte == b'\n').take(MAX_LINES)
}

/// The first line may be the map. Each line goes to the client as a message, and to the arena as an Action.
pub fn wire(rig: &Rig, input: &[u8]) -> bool {
    let parse = |line| ccl_wire::parse(&String::from_utf8_lossy(line)).unwrap_or_default();
    let mut game = rig.game();
    let map = lines(input).next().filter(|first| !first.starts_with(b"{\"type\"")).map(parse);
    let setup = map.and_then(|map| ccl_wire::from_value::<ccl_wire::GameMap>(map).ok()?.to_setup().ok());
    let resumes = String::from_utf8_lossy(input).contains("\"last_seq\"");
    let mut seated = Seated::new(rig, setup.unwrap_or_else(|| game.setup()), resumes, rig.stores(input));
    for line in lines(input) {
        seated.hear(line);
        if !line.starts_with(b"{\"type\":\"state\"")
            && let Ok(action) = ccl_wire::from_value::<ccl_wire::Action>(parse(line)["data"].clone())
        {
            action.into_request(&game.setup()).map(|request| game.act(1, &request)).ok();
            game.advance();
        }
    }
    seated.show()
}

fn states(rig: &Rig, seat: Seat, resumes: bool) -> Vec<String> {
    let (mut game, mut seq) = (rig.game(), 0);
    let state_after = |(actor, action): (Seat, Action)| {
        game.act(actor, &action.into()).ok();
        game.advance();
        let (mut view, events) =
            (json!(ccl_wire::State::new(&game.view(seat), &game.setup())), game.take_events(seat));
        view["new_events"] = json!(events);
        let mut message = json!({"type": "state", "data": view});
        if resumes {
            message["after"] = seq.into();
            seq += events.len();
            message["last_seq"] = seq.into();
        }
        message.to_string()
    };
    plot().map(state_after).collect()
}

pub fn streams(rig: &Rig) -> Vec<Vec<u8>> {
    let setup = rig.game().setup();
    let actions = [Action::move_to(Point::new(900.0, 500.0)), Action::Task { name: "x".into() }];
    let actions = actions.into_iter().chain(plot().map(|(_, action)| action).take(4)).map(|action| {
        json!({"type": "action", "data": ccl_wire::Action::new(&action.into(), &setup, Point::default()).unwrap()})
    });
    let others = [
        json!({"type": "event_batch", "data": [{"type": "wandering_speech", "speaker": "p2", "text": "hi"}]}),
        json!({"type": "action_result", "success": false, "error": {"message": "no"}}),
    ];
    let others: Vec<_> = actions.chain(others).map(|message| message.to_string()).collect();
    let map = vec![json!(ccl_wire::GameMap::new(&setup, &[])).to_string()];
    let opening = states(rig, 3, false)[..3].to_vec();
    let streams = [
        states(rig, 1, true),
        states(rig, 3, false),
        [map, opening.clone()].concat(),
        [others, opening].concat(),
    ];
    // A fuzzer prefers the short ones, and so tries many more.
    let singles = Vec::from_iter(streams[..2].iter().flatten().map(|state| vec![as_first(state)]));
    streams.into_iter().chain(singles).map(|stream| stream.join("\n").into_bytes()).collect()
}

/// A client takes a numbered state only if it follows on from the events that it has.
fn as_first(state: &str) -> String {
    let mut state: Value = serde_json::from_str(state).unwrap();
    if let Some(after) = state["after"].as_u64() {
        state["last_seq"] = (state["last_seq"].as_u64().unwrap() - after).into();
        state["after"] = 0.into();
    }
    state.to_string()
}

/// Each line is a request, and a tick passes before each that is taken.
pub fn socket(rig: &Rig, input: &[u8]) -> bool {
    let (mut seated, mut is_taken) = (Seated::new(rig, rig.game().setup(), true, rig.stores(input)), false);
    for (state, line) in rig.states.get_or_init(|| states(rig, 4, true)).iter().zip(lines(input)) {
        let question = match read_request(&String::from_utf8_lossy(line), TOKEN) {
            Ok(Request::Command { command, wait }) => EngineRequest::Command { command, wait },
            Ok(Request::Act { id, meeting, request }) => {
                EngineRequest::Act(Order { id, request, meeting: Some(meeting) })
            }
            Ok(_) => EngineRequest::Stack,
            Err(_) => continue,
        };
        is_taken = true;
        seated.hear(state.as_bytes());
        seated.handle(Message::Ask(question, oneshot::channel().0));
    }
    seated.show() && is_taken
}

pub fn requests(_: &Rig) -> Vec<Vec<u8>> {
    let inputs = json!({"x": 900, "y": 500}).as_object().cloned().unwrap();
    let start = Start::new("ccl/goto".parse().unwrap(), Layer::Short, inputs);
    let command = |command| Request::Command { command, wait: true };
    let act = |action: Action| Request::Act { id: "a".into(), meeting: 0, request: action.into() };
    let requests = [
        command(Command::Start(Start { timeout_ms: Some(100), hold_ms: Some(100), ..start.clone() })),
        command(Command::Start(Start { layer: Layer::Long, ..start })),
        act(Action::speech("hello")),
        act(Action::Vote { seat: Some(1) }),
        command(Command::Cancel { layer: Some(Layer::Long) }),
        Request::Stack,
    ];
    let lines = requests.map(|request| json!({"token": TOKEN, "request": request}).to_string());
    [lines.join("\n")].into_iter().chain(lines).map(String::into_bytes).collect()
}

pub(crate) fn recording(rig: &Rig) -> Vec<u8> {
    let mut seated = Seated::new(rig, rig.game().setup(), true, true);
    states(rig, 4, true).iter().for_each(|state| seated.hear(state.as_bytes()));
    seated.show();
    let mut writer = ccl_recording::Writer::new(Vec::new(), &Header::live("g")).unwrap();
    let Storage::Database { store, .. } = &seated.storage else { unreachable!("it was given one") };
    store.log(1).unwrap().iter().for_each(|part| writer.append(part).unwrap());
    writer.finish().unwrap()
}
