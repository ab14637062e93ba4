//! Finding the game's server, and opening its stream.

use ccl_wire::{Extension, GameMap, Status};

use super::{LinkParams, Position};
use crate::endpoint::{Endpoint, Socket};
use crate::{Error, Lobby};

/// The server that a stream connects to, and what is known about it.
pub(super) struct Route {
    pub endpoint: Endpoint,
    pub params: LinkParams,
    /// Whether the lobby names no game, so that this is only where the game was last seen.
    pub is_guess: bool,
}

pub(super) async fn open(
    route: &mut Route,
    position: Option<&Position>,
    has_joined: bool,
) -> Result<Socket, Error> {
    let mut query = Vec::new();
    let game_id = if route.params.resumes { route.params.game_id.clone() } else { None };
    query.extend(game_id.as_deref().map(|id| ("game_id", id)));
    // Without `resume`, the map's route is also the published way to learn that the game is gone.
    if !has_joined || !route.params.resumes {
        let map: GameMap = route.endpoint.get("/game/map", &query).await?;
        route.params.setup = Some(map.to_setup().map_err(|error| route.endpoint.bad_reply(error))?);
    }
    let same_game = position.filter(|position| Some(&position.game_id) == game_id.as_ref());
    let after = same_game.map_or(0, Position::seq).to_string();
    if route.params.resumes {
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
    let endpoint = lobby.game_server(server.as_ref())?;
    Ok(Route { endpoint, params: LinkParams { server, game_id, resumes, setup: None }, is_guess })
}
