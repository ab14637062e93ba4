//! An arena for several players.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ccl_error::{AtPath, Error, Result};
use ccl_server::{Listen, Options, Pruned, Server};
use serde::Serialize;
use url::Url;

use super::table::read_rules;
use crate::modules::bots::StarterBots;
use crate::workspace::{Context, files, logging};

pub struct Serve {
    pub listen: SocketAddr,
    /// Where players reach it, behind a reverse proxy.
    pub public_url: Option<Url>,
    pub trusted_proxies: Vec<IpAddr>,
    /// Game seconds in a real second.
    pub speed: f64,
    /// How long the first in the queue waits before bots fill the match.
    pub fill_after: Duration,
    pub invite_code: Option<String>,
    pub rules: Option<PathBuf>,
    /// Each game gets a map of its own.
    pub random_map: bool,
    /// Whether to serve more than the published protocol.
    pub extensions: bool,
    /// How many finished games to keep. `None` keeps them all.
    pub keep_games: Option<usize>,
    pub seed: Option<u64>,
    /// A JSON file that stages every game.
    pub deal: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ServeEvent {
    /// Players can come. It is the first event.
    Listening {
        url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        public_url: Option<String>,
        log: PathBuf,
    },
    Warning {
        warning: String,
    },
}

/// Paths are appended to it and every player sees it, so it has no query, fragment or login.
pub fn public_url(text: &str) -> Result<Url, String> {
    let url = ccl_hub::web_url(text)?;
    if url.as_str() != url.origin().ascii_serialization() + url.path() {
        return Err("it may have only a host, a port and a path, as in https://arena.example/clawclaw".into());
    }
    Ok(url)
}

pub(crate) fn database(context: &Context) -> PathBuf {
    context.workspace.state().join("arena").join("arena.db")
}

/// Prunes the games of an arena that is not running.
pub fn prune(context: &Context, keep_games: usize) -> Result<Pruned> {
    let database = database(context);
    database
        .metadata()
        .at(&database)
        .map_err(|error| error.hint("Use the `--workspace-dir` of `ccl arena serve`."))?;
    ccl_server::prune(&database, keep_games).map_err(|error| match error {
        ccl_server::Error::InUse(_) => {
            Error::from(error).hint("Stop the arena first, or serve it with `--keep-games N`.")
        }
        error => error.into(),
    })
}

/// Serves until Ctrl-C.
pub fn serve(
    context: &Context,
    request: Serve,
    mut tell: impl FnMut(ServeEvent) -> Result<()>,
) -> Result<()> {
    let database = database(context);
    let folder = database.parent().expect("it is in a folder");
    let deal = request.deal.as_deref().map(files::read_text).transpose()?;
    let public_url = request.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/').to_owned());
    let options = Options {
        listen: Listen::At(request.listen),
        public_url: request.public_url,
        trusted_proxies: request.trusted_proxies,
        speed: request.speed,
        fill_after: request.fill_after,
        invite_code: request.invite_code,
        rules: read_rules(request.rules.as_deref(), request.random_map)?,
        random_map: request.random_map,
        extensions: request.extensions,
        seed: request.seed,
        deal: deal.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::usage)?,
        keep_games: request.keep_games,
        ..Options::new(&database)
    };
    files::create_private_folder(folder)?;
    let (log, bots) = (folder.join("serve.log"), Arc::new(StarterBots::load(context)?));
    logging::start(&log, context.config()?.log_level);
    let subject = Path::new("the arena");
    tokio::runtime::Runtime::new().at(subject)?.block_on(async {
        let mut server = Server::start(options, bots).await?;
        tell(ServeEvent::Listening { url: server.url(), public_url, log })?;
        let mut interrupted = std::pin::pin!(tokio::signal::ctrl_c());
        loop {
            tokio::select! {
                signal = &mut interrupted => break signal.at(subject)?,
                Some(warning) = server.next_warning() => {
                    // The output may be a file on the very disk that is full, and the games must outlive that.
                    tell(ServeEvent::Warning { warning }).ok();
                }
            }
        }
        server.stop().await;
        Ok(())
    })
}
