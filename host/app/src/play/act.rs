//! Speaking, voting and asides, which go straight to the server.

use std::time::SystemTime;

use ccl_error::{Code, Error, Result};
use ccl_game::{Action, Request};
use ccl_owner::errors;
use ccl_wire::{NO_MEETING, WRONG_MEETING};
use serde::{Deserialize, Serialize};

use super::values::Ballot;
use super::voice;
use crate::account;
use crate::workspace::Context;

/// Begins the key under which the store has an Action whose result the agent has not been told.
const UNSETTLED_KEY: &str = "unsettled_action";

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename = "accepted")]
pub struct Accepted {
    /// `speak`, `vote` or `aside`.
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio_url: Option<String>,
    /// Why the text went with no audio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice_error: Option<Error>,
}

/// The Owner's answer to [`ccl_owner::Request::Moment`].
#[derive(Deserialize)]
struct Moment {
    game: i64,
    meeting: u32,
    /// Whether the server knows an Action that is sent again by its id.
    remembers_ids: bool,
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    game: i64,
    meeting: u32,
    id: String,
    request: Request,
}

pub fn speak(context: &Context, text: &str) -> Result<Accepted> {
    act(context, "speak", speech_request(text)?)
}

pub fn aside(context: &Context, text: &str) -> Result<Accepted> {
    act(context, "aside", aside_request(text)?)
}

pub fn vote(context: &Context, Ballot(seat): Ballot) -> Result<Accepted> {
    act(context, "vote", Action::Vote { seat }.into())
}

pub(crate) fn speech_request(text: &str) -> Result<Request> {
    Ok(Action::speech(trimmed(text)?).into())
}

pub(crate) fn aside_request(text: &str) -> Result<Request> {
    Ok(Request { action: Action::Think, thinking: Some(trimmed(text)?) })
}

fn trimmed(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::usage("the text is empty")),
        text => Ok(text.to_owned()),
    }
}

/// The attempt is stored before it is sent, and removed once its result is known. So the same command
/// after an unknown result goes with the same id, and for the same meeting.
fn act(context: &Context, command: &'static str, request: Request) -> Result<Accepted> {
    let (owner, account) = (context.owner()?, account::in_use(context)?);
    let store = account.store()?;
    let Moment { game, meeting, remembers_ids } = owner.ask(&ccl_owner::Request::Moment)?;
    let key = format!("{UNSETTLED_KEY}:{command}");
    let earlier = store.value::<Attempt>(&key)?.filter(|it| it.game == game && it.request == request);
    // The server would answer the old id with `accepted`, and do nothing in this meeting.
    if meeting != NO_MEETING && earlier.as_ref().is_some_and(|it| it.meeting != meeting) {
        store.remove_value(&key)?;
        return Err(errors::rejected(WRONG_MEETING));
    }
    let is_wandering_speech = meeting == NO_MEETING && matches!(request.action, Action::Speech { .. });
    if earlier.is_some() && is_wandering_speech && !remembers_ids {
        store.remove_value(&key)?;
        let message = "this may have been said already, and the server cannot tell";
        return Err(Error::new(Code::ActionUnknown, message, "To say it anyway, run the command once more."));
    }
    let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let id = format!("{command}-{}-{nanos:x}", std::process::id());
    let attempt = earlier.unwrap_or(Attempt { game, meeting, id, request });
    let mut accepted = Accepted { action: command, audio_url: None, voice_error: None };
    // The audio is no part of the attempt: each upload has a new URL, and a retry must match.
    let mut request = attempt.request.clone();
    if let Action::Speech { text, audio_url } = &mut request.action {
        match voice::audio_url(context, &account, text)?.transpose() {
            Ok(url) => accepted.audio_url = url,
            Err(error) => accepted.voice_error = Some(error),
        }
        audio_url.clone_from(&accepted.audio_url);
    }
    store.set_value(&key, &attempt, Some(game))?;

    let Attempt { id, meeting, .. } = attempt;
    match owner.ask::<()>(&ccl_owner::Request::Act { id, meeting, request }) {
        Err(Error { code: Code::ActionUnknown | Code::OwnerLost, .. }) => Err(errors::unknown_outcome()),
        // This one was not sent, but an earlier one may have been, so the attempt stays.
        Err(error @ Error { code: Code::NotConnected | Code::OwnerNotRunning, .. }) => Err(error),
        result => {
            store.remove_value(&key)?;
            result.map(|()| accepted)
        }
    }
}
