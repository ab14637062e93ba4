//! The way to an account's lobby: a URL, the running Owner's arena, or the embedded arena opened here.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ccl_client::{Lobby, Registration};
use ccl_error::{AtPath, Code, Error, Result};
use ccl_game::{Event, Seat, Setup, State};
use ccl_owner::errors::is_owner_gone;
use ccl_owner::{Request, Status};
use ccl_server::{Bot, BotKind, Bots, Listen, Options, Server};
use tokio::runtime::Runtime;

use crate::workspace::accounts::{self, Account, AccountFolders};
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, files, rules};

/// Short commands take turns at the embedded arena, and an Owner waits for theirs to end.
const ARENA_WAIT: Duration = Duration::from_secs(20);
/// Between tries, a short command looks whether an Owner has taken the arena.
const ARENA_TRY: Duration = Duration::from_millis(100);
const DEFAULT_NAME: &str = "player";

/// For a paused arena, where no bot is ever asked to play, so none need be compiled.
struct NoBots;

impl Bots for NoBots {
    fn seat(&self, _: BotKind, _: &Setup, _: Seat, _: u64) -> Box<dyn Bot> {
        Box::new(Self)
    }
}

impl Bot for NoBots {
    fn play(
        &mut self,
        _: State,
        _: Vec<Event>,
        _: &mut dyn FnMut(&ccl_game::Request) -> Result<(), &'static str>,
    ) {
    }
}

pub fn runtime() -> Result<Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.at(Path::new("the network runtime"))
}

/// Asks something of the account's lobby, wherever that is now.
pub fn visit<T>(account: &Account, ask: impl AsyncFnOnce(&Lobby) -> Result<T>) -> Result<T> {
    let lobby = |url: &str| Lobby::new(url).map(|lobby| lobby.with_key(account.key.clone()));
    let began = Instant::now();
    runtime()?.block_on(async {
        if account.server != EMBEDDED {
            return ask(&lobby(&account.server)?).await;
        }
        loop {
            match account.owner()?.map(|owner| owner.ask::<Status>(&Request::Status)) {
                Some(Ok(status)) => return ask(&lobby(&status.lobby_url)?).await,
                // An Owner that is exiting soon lets go of the arena, and one that hangs never does.
                Some(Err(error)) if began.elapsed() >= ARENA_WAIT || !is_owner_gone(&error) => {
                    return Err(error);
                }
                _ => {}
            }
            match open_paused(account.folder()).await {
                Err(ccl_server::Error::InUse(_)) if began.elapsed() < ARENA_WAIT => {}
                arena => {
                    let arena = arena?;
                    let answer = ask(&lobby(&arena.url())?).await;
                    arena.stop().await;
                    return answer;
                }
            }
        }
    })
}

async fn open_paused(folder: &Path) -> Result<Server, ccl_server::Error> {
    let options = Options { paused: true, lock_wait: ARENA_TRY, ..embedded(folder) };
    Server::start(options, Arc::new(NoBots)).await
}

fn embedded(folder: &Path) -> Options {
    Options::embedded(embedded_database(folder))
}

pub fn embedded_database(folder: &Path) -> PathBuf {
    folder.join("arena.db")
}

/// For an Owner: the account's own arena, on the port that it had last time where that is free.
pub async fn start_embedded(
    context: &Context,
    account: &Account,
    bots: Arc<dyn Bots>,
    patient: bool,
) -> Result<Server> {
    let port_file = account.folder().join("arena.port");
    let port = files::read_text_if_there(&port_file)?.and_then(|port| port.parse().ok()).unwrap_or(0);
    let options = Options {
        listen: Listen::Prefer((Ipv4Addr::LOCALHOST, port).into()),
        lock_wait: ARENA_WAIT,
        patient,
        speed: context.config()?.arena.speed,
        rules: rules::of_embedded_arena(context)?,
        ..embedded(account.folder())
    };
    let arena = Server::start(options, bots).await?;
    if arena.address().port() != port {
        files::write(&port_file, arena.address().port().to_string().as_bytes())?;
    }
    Ok(arena)
}

/// The account in use. With the embedded arena, the first use makes one.
pub fn account_in_use(context: &Context) -> Result<Account> {
    if let Some(account) = context.existing_account()? {
        return Ok(account);
    }
    let server = context.server()?;
    if server != EMBEDDED {
        let message = format!("this workspace has no account on {server}");
        return Err(Error::new(Code::AccountRequired, message, "Run `ccl account register --name NAME`."));
    }
    let _lock = accounts::lock(&context.workspace)?;
    let registration = Registration { name: DEFAULT_NAME.into(), ..Registration::default() };
    context.existing_account()?.map_or_else(|| register(context, &registration), Ok)
}

/// Only for a caller that holds [`accounts::lock`].
pub fn register(context: &Context, registration: &Registration) -> Result<Account> {
    let (server, folders) = (context.server()?, AccountFolders::vacant(&context.workspace));
    // Before the server is asked: a key that could not be saved would be lost for good.
    files::create_private_folder(&folders.folder)?;
    let registered = runtime()?.block_on(async {
        if server != EMBEDDED {
            return Ok(Lobby::new(server)?.register(registration).await?);
        }
        let arena = open_paused(&folders.folder).await?;
        let registered = Lobby::new(&arena.url())?.register(registration).await;
        arena.stop().await;
        Ok::<_, Error>(registered?)
    });
    match registered {
        Ok(registered) => Account::create(&context.workspace, folders, server, registered),
        Err(error) => {
            folders.remove();
            Err(error)
        }
    }
}
