//! `speak`, `vote` and `aside`, which go straight to the server.

use std::path::PathBuf;
use std::time::SystemTime;

use ccl_game::{Action, Request, Seat};
use ccl_owner::Failure;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::{files, hosts, lobby};

/// The action whose outcome the agent has not been told.
const UNSETTLED_KEY: &str = "unsettled_action";

#[derive(Args)]
pub struct Text {
    /// What to say; it may begin with `-`
    #[arg(allow_hyphen_values = true, required_unless_present = "text_file")]
    text: Option<String>,
    /// A file that holds the text, for shells that mangle quotes or Chinese
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    text_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Vote {
    /// A seat's number, or `skip`
    #[arg(value_name = "SEAT|skip", value_parser = parse_ballot)]
    seat: Ballot,
}

#[derive(Clone, Copy)]
struct Ballot(Option<Seat>);

#[derive(Deserialize)]
struct Moment {
    game: i64,
    meeting: u32,
    remembers_ids: bool,
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    game: i64,
    meeting: u32,
    id: String,
    request: Request,
}

fn parse_ballot(text: &str) -> std::result::Result<Ballot, &'static str> {
    match text.trim() {
        word if word.eq_ignore_ascii_case("skip") => Ok(Ballot(None)),
        seat => seat.parse().map(|seat| Ballot(Some(seat))).map_err(|_| "give a seat's number, or `skip`"),
    }
}

impl Text {
    pub fn speak(self, context: &Context) -> Result<Printed> {
        act(context, "speak", Action::speech(self.read()?).into())
    }

    pub fn aside(self, context: &Context) -> Result<Printed> {
        act(context, "aside", Request { action: Action::Think, thinking: Some(self.read()?) })
    }

    fn read(self) -> Result<String> {
        let text =
            self.text_file.as_deref().map(files::read_text).transpose()?.or(self.text).unwrap_or_default();
        match text.trim() {
            "" => Err(CliError::usage("the text is empty")),
            text => Ok(text.to_owned()),
        }
    }
}

impl Vote {
    pub fn run(self, context: &Context) -> Result<Printed> {
        act(context, "vote", Action::Vote { seat: self.seat.0 }.into())
    }
}

/// The attempt is written down before it is sent, and struck out once its outcome is known. So the
/// same command after an unknown outcome goes with the same id, and for the same meeting.
fn act(context: &Context, command: &str, request: Request) -> Result<Printed> {
    let (owner, account) = (context.owner()?, lobby::account(context)?);
    let store = account.store()?;
    let Moment { game, meeting, remembers_ids } = owner.ask(&ccl_owner::Request::Moment)?;
    let key = format!("{UNSETTLED_KEY}:{command}");
    let earlier = store.value::<Attempt>(&key)?.filter(|it| it.game == game && it.request == request);
    // The server would answer the old id with `accepted`, and do nothing in this meeting.
    if meeting != ccl_client::wire::NO_MEETING && earlier.as_ref().is_some_and(|it| it.meeting != meeting) {
        store.remove_value(&key)?;
        return Err(Failure::rejected(ccl_client::wire::WRONG_MEETING).into());
    }
    let is_chatter = meeting == ccl_client::wire::NO_MEETING && command == "speak";
    if earlier.is_some() && is_chatter && !remembers_ids {
        store.remove_value(&key)?;
        let message = "this may have been said already, and the server cannot tell";
        return Err(CliError::new(Failure::UNKNOWN, message, "To say it anyway, run the command once more."));
    }
    let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let id = format!("{command}-{}-{nanos:x}", std::process::id());
    let attempt = earlier.unwrap_or(Attempt { game, meeting, id, request });
    let mut accepted = json!({"status": "accepted", "action": command});
    // The audio is no part of the attempt: each upload has a new URL, and a retry must match.
    let mut request = attempt.request.clone();
    if let Action::Speech { text, audio_url } = &mut request.action {
        match hosts::voice(context, &account, text)? {
            Some(Ok(url)) => accepted["audio_url"] = json!(audio_url.insert(url)),
            Some(Err(error)) => accepted["voice_error"] = json!(error),
            None => {}
        }
    }
    store.set_value(&key, &attempt, Some(game))?;

    let Attempt { id, meeting, .. } = attempt;
    match owner.ask::<()>(&ccl_owner::Request::Act { id, meeting, request }) {
        Err(failure) if [Failure::UNKNOWN, Failure::LOST].contains(&failure.code.as_str()) => {
            Err(Failure::unknown_outcome().into())
        }
        Err(failure) if failure.code == "NOT_CONNECTED" || failure.code == Failure::NOT_RUNNING => {
            Err(failure.into())
        }
        outcome => {
            store.remove_value(&key)?;
            outcome?;
            Ok(Printed::json(accepted))
        }
    }
}
