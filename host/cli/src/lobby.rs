//! The way to an account's lobby: a URL, the running Owner's arena, or the embedded arena opened here.

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ccl_client::{Lobby, Registration};
use ccl_owner::{Failure, Request, Status};
use ccl_server::{Listen, Options, Server};
use tokio::runtime::Runtime;

use crate::account::{self, Account, Home};
use crate::bots::StarterBots;
use crate::config::EMBEDDED;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::{files, lineup};

/// Short commands take turns at the embedded arena, and an Owner waits for theirs to end.
const ARENA_WAIT: Duration = Duration::from_secs(20);
/// Between tries, a short command looks whether an Owner has taken the arena.
const ARENA_TRY: Duration = Duration::from_millis(100);
const DEFAULT_NAME: &str = "player";

pub fn runtime() -> Result<Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| CliError::io("the network runtime".as_ref(), &error))
}

/// For a short command.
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
                Some(Err(failure))
                    if began.elapsed() >= ARENA_WAIT
                        || ![Failure::NOT_RUNNING, Failure::LOST].contains(&failure.code.as_str()) =>
                {
                    return Err(failure.into());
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

async fn open_paused(folder: &Path) -> std::result::Result<Server, ccl_server::Error> {
    let options = Options { paused: true, lock_wait: ARENA_TRY, ..embedded(folder) };
    Server::start(options, Arc::new(StarterBots::unused())).await
}

fn embedded(folder: &Path) -> Options {
    Options::embedded(embedded_database(folder))
}

pub fn embedded_database(folder: &Path) -> std::path::PathBuf {
    folder.join("arena.db")
}

pub fn embedded_rules(context: &Context) -> Result<Arc<ccl_arena::Rules>> {
    let file = Some(&context.config()?.arena.rules).filter(|file| !file.as_os_str().is_empty());
    lineup::read_rules(file.map(|file| context.workspace.root().join(file)).as_deref())
}

/// For an Owner: the account's own arena, on the port that it had last time where that is free.
pub async fn start_embedded(context: &Context, account: &Account, bots: StarterBots) -> Result<Server> {
    let port_file = account.folder().join("arena.port");
    let port = files::read_text_if_there(&port_file)?.and_then(|port| port.parse().ok()).unwrap_or(0);
    let options = Options {
        listen: Listen::Prefer((Ipv4Addr::LOCALHOST, port).into()),
        lock_wait: ARENA_WAIT,
        speed: context.config()?.arena.speed,
        rules: embedded_rules(context)?,
        ..embedded(account.folder())
    };
    let arena = Server::start(options, Arc::new(bots)).await?;
    if arena.address().port() != port {
        files::write(&port_file, arena.address().port().to_string().as_bytes())?;
    }
    Ok(arena)
}

/// The account in use. With the embedded arena, the first use makes one.
pub fn account(context: &Context) -> Result<Account> {
    if let Some(account) = context.existing_account()? {
        return Ok(account);
    }
    let server = context.server()?;
    if server != EMBEDDED {
        let message = format!("this workspace has no account on {server}");
        return Err(CliError::new("ACCOUNT_REQUIRED", message, "Run `ccl account register --name NAME`."));
    }
    let _turn = account::lock(&context.workspace)?;
    let registration = Registration { name: DEFAULT_NAME.into(), ..Registration::default() };
    context.existing_account()?.map_or_else(|| register(context, &registration), Ok)
}

/// Only for a caller that holds [`account::lock`].
pub fn register(context: &Context, registration: &Registration) -> Result<Account> {
    let (server, home) = (context.server()?, Home::vacant(&context.workspace));
    // Before the server is asked: a key that could not be saved would be lost for good.
    files::create_private_folder(&home.folder)?;
    let registered = runtime()?.block_on(async {
        if server != EMBEDDED {
            return Ok(Lobby::new(server)?.register(registration).await?);
        }
        let arena = open_paused(&home.folder).await?;
        let registered = Lobby::new(&arena.url())?.register(registration).await;
        arena.stop().await;
        Ok::<_, CliError>(registered?)
    });
    match registered {
        Ok(registered) => Account::create(&context.workspace, home, server, registered),
        Err(error) => {
            home.abandon();
            Err(error)
        }
    }
}
