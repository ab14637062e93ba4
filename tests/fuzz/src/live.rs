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
    worker: CommitWorker,
    store: Store,
    _folder: TempDir,
}

impl Seated {
    fn new(rig: &Rig, setup: Setup, resumes: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let ((writer, worker), (actions, orders)) =
            (Writer::new(folder.path(), ChangeSignal::default()).unwrap(), Actions::channel());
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
            worker,
            store: Store::open(&folder.path().join(DATABASE_FILE)).unwrap(),
            _folder: folder,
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
        let game = self.store.begin_game("g", seat, &setup).unwrap();
        let start = GameStart::new(&self.store, game, seat, setup, None).unwrap();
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
        while self.worker.has_work() {
            self.worker.write(usize::MAX).unwrap();
        }
        let mut lines = Vec::new();
        Monitor::open(&self.store).unwrap().finish(&self.store, 0, &mut lines).unwrap();
        for line in String::from_utf8(lines).unwrap().lines() {
            assert!(
                line.encode_utf16().count() <= MAX_LINE_UNITS && !line.contains(char::is_control),
                "{line}"
            );
            serde_json::from_str::<Value>(line).unwrap();
        }
        ccl_mailbox::events::since(&self.store, 0).unwrap();
        ccl_mailbox::brief(&self.store).unwrap();
        ccl_owner::stepwise::unfinished(&self.store).unwrap();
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
    let map = lines(input).next().map(parse).filter(|first| first.get("type").is_none());
    let setup = map.and_then(|map| ccl_wire::from_value::<ccl_wire::GameMap>(map).ok()?.to_setup().ok());
    let resumes = lines(input).any(|line| parse(line).get("last_seq").is_some());
    let mut seated = Seated::new(rig, setup.unwrap_or_else(|| game.setup()), resumes);
    for line in lines(input) {
        seated.hear(line);
        if let Ok(action) = ccl_wire::from_value::<ccl_wire::Action>(parse(line)["data"].clone()) {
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
    streams.map(|stream| stream.join("\n").into_bytes()).into()
}

/// Each line is a request, and a tick passes after it.
pub fn socket(rig: &Rig, input: &[u8]) -> bool {
    let (mut seated, mut is_taken) = (Seated::new(rig, rig.game().setup(), true), false);
    for (state, line) in states(rig, 4, true).iter().zip(lines(input)) {
        seated.hear(state.as_bytes());
        let question = match read_request(&String::from_utf8_lossy(line), TOKEN) {
            Ok(Request::Command { command, wait }) => EngineRequest::Command { command, wait },
            Ok(Request::Act { id, meeting, request }) => {
                EngineRequest::Act(Order { id, request, meeting: Some(meeting) })
            }
            Ok(_) => EngineRequest::Stack,
            Err(_) => continue,
        };
        is_taken = true;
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
    vec![requests.map(|request| json!({"token": TOKEN, "request": request}).to_string()).join("\n").into()]
}

pub(crate) fn recording(rig: &Rig) -> Vec<u8> {
    let mut seated = Seated::new(rig, rig.game().setup(), true);
    states(rig, 4, true).iter().for_each(|state| seated.hear(state.as_bytes()));
    seated.show();
    let mut writer = ccl_recording::Writer::new(Vec::new(), &Header::live("g")).unwrap();
    seated.store.log(1).unwrap().iter().for_each(|part| writer.append(part).unwrap());
    writer.finish().unwrap()
}
