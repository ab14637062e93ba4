//! An arena for several players.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ccl_error::{AtPath, Error, Result};
use ccl_server::{Listen, Options, Server};
use serde::Serialize;

use super::table::read_rules;
use crate::modules::bots::StarterBots;
use crate::workspace::{Context, files, logging};

pub struct Serve {
    pub listen: SocketAddr,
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
    pub seed: Option<u64>,
    /// A JSON file that stages every game.
    pub deal: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct Listening {
    pub url: String,
    pub log: PathBuf,
}

/// Serves until Ctrl-C. It calls `on_listening` once players can come.
pub fn serve(
    context: &Context,
    request: Serve,
    on_listening: impl FnOnce(Listening) -> Result<()>,
) -> Result<()> {
    let folder = context.workspace.state().join("arena");
    let deal = request.deal.as_deref().map(files::read_text).transpose()?;
    let options = Options {
        listen: Listen::At(request.listen),
        speed: request.speed,
        fill_after: request.fill_after,
        invite_code: request.invite_code,
        rules: read_rules(request.rules.as_deref(), request.random_map)?,
        random_map: request.random_map,
        extensions: request.extensions,
        seed: request.seed,
        deal: deal.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::usage)?,
        ..Options::new(folder.join("arena.db"))
    };
    files::create_private_folder(&folder)?;
    let (log, bots) = (folder.join("serve.log"), Arc::new(StarterBots::load(context)?));
    logging::start(&log, context.config()?.log_level);
    let subject = Path::new("the arena");
    tokio::runtime::Runtime::new().at(subject)?.block_on(async {
        let server = Server::start(options, bots).await?;
        on_listening(Listening { url: server.url(), log })?;
        tokio::signal::ctrl_c().await.at(subject)?;
        server.stop().await;
        Ok(())
    })
}
