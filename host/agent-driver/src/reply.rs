//! For an agent without tools, the reply is the speech or the vote.

use serde_json::{Value, json};

use crate::prompt::MeetingRequest;
use crate::{Fallible, cut};

const MAX_SPEECH_CHARS: usize = 300;
const SKIPS: [&str; 3] = ["skip", "弃票", "跳过"];

/// The arguments for [`MeetingRequest::tool`].
pub(crate) fn arguments(ask: MeetingRequest, reply: &str) -> Fallible<Value> {
    // A reasoning model may think aloud first, and that would give its role away.
    let reply = reply.rsplit("</think>").next().and_then(|it| it.split("<think>").next()).unwrap_or_default();
    match (ask, reply.trim()) {
        (_, "") => Err("its reply is empty".into()),
        (MeetingRequest::Speech, speech) => Ok(json!({ "text": cut(speech, MAX_SPEECH_CHARS) })),
        (MeetingRequest::Vote, vote) => {
            let seat = vote.lines().next().and_then(only_choice).or_else(|| only_choice(vote));
            Ok(json!({ "seat": seat.ok_or("its reply names neither one seat nor `skip`")? }))
        }
    }
}

/// The seat or the skip that a text names, if it names only one. A guess between two could exile the wrong
/// player.
fn only_choice(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let seats = text.split(|it: char| !it.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let mut choices = seats.chain(SKIPS.iter().any(|word| text.contains(word)).then_some("skip"));
    let first = choices.next()?;
    choices.all(|choice| choice == first).then(|| first.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vote_is_read_only_where_it_is_unambiguous() {
        for (reply, seat) in [
            ("5", Some("5")),
            ("I vote for **seat 10**.", Some("10")),
            ("我投3号", Some("3")),
            ("Skip.", Some("skip")),
            ("弃票", Some("skip")),
            ("4\nSeat 2 saw them.", Some("4")),
            ("<think>2 or 3?</think>\n3", Some("3")),
            ("Not 2, so 3.", None),
            ("Skip, though 2 is odd.", None),
            ("No idea.", None),
        ] {
            assert_eq!(
                arguments(MeetingRequest::Vote, reply).ok(),
                seat.map(|seat| json!({ "seat": seat })),
                "{reply}"
            );
        }
    }

    #[test]
    fn a_speech_is_cut_to_the_limit_and_never_holds_the_reasoning() {
        let long = format!("<think>I am the crab.</think> {}", "虾".repeat(301));
        assert_eq!(arguments(MeetingRequest::Speech, &long), Ok(json!({ "text": "虾".repeat(300) })));
        assert!(arguments(MeetingRequest::Speech, "<think>I am the crab, and").is_err());
    }
}
