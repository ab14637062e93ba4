//! Finding the game's server, and opening its stream.

use ccl_game::Setup;

use super::Position;
use crate::endpoint::{Endpoint, Socket};
use crate::wire::GameMap;
use crate::wire::lobby::GameServer;
use crate::{Error, Extension, Lobby, Status};

/// Where a stream leads.
pub(super) struct Route {
    pub endpoint: Endpoint,
    pub server: Option<GameServer>,
    pub game_id: Option<String>,
    /// Whether the server offers `resume`.
    pub resumes: bool,
    /// The lobby names no game, and this is where the game was last seen.
    pub is_guess: bool,
    /// Without names. Fetched until the game has been joined.
    pub setup: Option<Setup>,
}

pub(super) async fn open(
    route: &mut Route,
    position: Option<&Position>,
    has_joined: bool,
) -> Result<Socket, Error> {
    let mut query = Vec::new();
    let game_id = route.game_id.clone().filter(|_| route.resumes);
    query.extend(game_id.as_deref().map(|id| ("game_id", id)));
    // Without `resume`, the map's route is also the published way to learn that the game is gone.
    if !has_joined || !route.resumes {
        let map: GameMap = route.endpoint.get("/game/map", &query).await?;
        route.setup = Some(map.to_setup().map_err(|error| route.endpoint.bad_reply(error))?);
    }
    let same_game = position.filter(|position| Some(&position.game_id) == game_id.as_ref());
    let after = same_game.map_or(0, |position| position.seq).to_string();
    if route.resumes {
        query.push(("after", &after));
    }
    route.endpoint.stream(&query).await
}

pub(super) async fn find(
    lobby: &Lobby,
    position: Option<&Position>,
    has_joined: bool,
) -> Result<Route, Error> {
    let resumes = lobby.discover().await?.has(Extension::Resume);
    let queue = lobby.queue_status().await?;
    let known_id = position.map(|position| position.game_id.clone());
    let known_server = position.and_then(|position| position.published.as_ref()?.server.clone());
    let is_guess = !resumes && queue.participation() != Status::InGame;
    let (server, game_id) = match queue.participation() {
        // A room's next round may have begun before this one's end was read.
        Status::InGame if resumes && has_joined => (queue.game_server, known_id),
        Status::InGame => (queue.game_server, queue.game_id),
        _ if resumes && position.is_some() => (None, known_id),
        _ if known_server.is_some() => (known_server, None),
        _ => return Err(Error::Closed),
    };
    Ok(Route {
        endpoint: lobby.game_server(server.as_ref())?,
        server,
        game_id,
        resumes,
        is_guess,
        setup: None,
    })
}
