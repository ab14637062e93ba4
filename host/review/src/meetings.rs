//! Each meeting, with its ballots and its judged claims.

use ccl_game::{Event, EventType, Name, Seat};
use ccl_speech::{Claim, ClaimKind, Reader, Table};
use serde::{Serialize, Serializer};

use crate::story::{Kill, Story};
use crate::verdicts::{Checker, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meeting {
    pub at_secs: u32,
    pub reporter: Option<Seat>,
    pub victim: Option<Seat>,
    pub room: Option<Name>,
    pub exiled: Option<Seat>,
    /// One for each seat that was alive.
    pub ballots: Vec<Ballot>,
    pub claims: Vec<JudgedClaim>,
    /// How many claims a short review leaves out.
    #[serde(skip_serializing_if = "is_zero")]
    pub claims_left_out: usize,
    #[serde(skip)]
    pub(crate) speakers: Vec<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Ballot {
    pub seat: Seat,
    pub vote: Vote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    For(Seat),
    Skip,
    NotCast,
    /// It was cast, in secret.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JudgedClaim {
    /// Who said it.
    pub seat: Seat,
    pub kind: ClaimKind,
    pub about: Seat,
    /// The speaker's own words.
    pub text: String,
    pub verdict: Verdict,
    /// That of its speech.
    #[serde(skip)]
    pub tick: u32,
}

impl Serialize for Vote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::For(seat) => seat.serialize(serializer),
            Self::Skip => serializer.serialize_str("skip"),
            Self::NotCast => serializer.serialize_str("none"),
            Self::Unknown => serializer.serialize_str("unknown"),
        }
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

pub fn meetings(story: &Story) -> Vec<Meeting> {
    let rooms = Vec::from_iter(story.setup.map.rooms().iter().map(|room| room.id.as_str()));
    let reader = Reader::new(&Table { names: &story.setup.names, rooms: &rooms });
    let kills = story.kills();
    let (mut meetings, mut round_began) = (Vec::new(), 0);
    for events in story.events.chunk_by(|_, next| next.kind != EventType::MeetingStart) {
        let start = &events[0];
        if start.kind != EventType::MeetingStart {
            continue;
        }
        let end = events.iter().find(|event| event.kind == EventType::MeetingEnded);
        let speeches = Vec::from_iter(events.iter().filter(|event| event.kind == EventType::MeetingSpeech));
        let earlier_kills = &kills[..kills.partition_point(|kill: &Kill| kill.tick <= start.tick)];
        let mut claims = Vec::new();
        for speech in &speeches {
            let Some((seat, text)) = speech.seat("speaker_seat").zip(speech.text("text")) else { continue };
            let checker = Checker::new(story, earlier_kills, round_began..=start.tick, text);
            claims.extend(read_claims(&reader, text, seat).into_iter().map(|claim| JudgedClaim {
                seat,
                kind: claim.kind,
                about: claim.about,
                verdict: checker.judge(&claim),
                text: text[claim.span].to_owned(),
                tick: speech.tick,
            }));
        }
        confirm_accusations_of_lying(&mut claims);
        meetings.push(Meeting {
            at_secs: story.secs(start.tick),
            reporter: start.seat("reporter_seat"),
            victim: start.seat("victim_seat"),
            room: start.text("room").map(Name::from),
            exiled: end.and_then(|end| end.seat("exiled_seat")),
            ballots: ballots(start, events),
            claims,
            claims_left_out: 0,
            speakers: speeches.iter().filter_map(|speech| speech.seat("speaker_seat")).collect(),
        });
        round_began = end.unwrap_or(start).tick;
    }
    meetings
}

/// The reader makes one claim of "I was in the lab. I was with 3." Each sentence needs a verdict of its own,
/// since one may be true and the other false.
fn read_claims(reader: &Reader, text: &str, speaker: Seat) -> Vec<Claim> {
    let (mut claims, mut start) = (reader.read(text, speaker), 0);
    for sentence in text.split_inclusive(['.', '!', '?', '。', '！', '？']) {
        let end = start + sentence.len();
        for mut place in reader.read(sentence, speaker).into_iter().filter(|it| it.kind == ClaimKind::InRoom)
        {
            let has_the_place = |claim: &Claim| {
                claim.room == place.room && (claim.about == place.about || claim.other == Some(place.about))
            };
            let is_elsewhere = |claim: &Claim| claim.span.end <= start || claim.span.start >= end;
            let is_listed = claims.iter().any(|it| it.kind == ClaimKind::InRoom && has_the_place(it));
            let mut is_merged = false;
            for claim in &mut claims {
                if claim.kind != ClaimKind::InRoom && has_the_place(claim) && is_elsewhere(claim) {
                    (claim.room, is_merged) = (None, true);
                }
            }
            if is_merged && !is_listed {
                place.span = start + place.span.start..start + place.span.end;
                claims.push(place);
            }
        }
        start = end;
    }
    claims.sort_by_key(|claim| claim.span.start);
    claims
}

/// It is never found false, since the lie may be one that the reader of speech has missed.
fn confirm_accusations_of_lying(claims: &mut [JudgedClaim]) {
    let liars =
        Vec::from_iter(claims.iter().filter(|claim| claim.verdict == Verdict::False).map(|claim| claim.seat));
    for claim in claims {
        if claim.kind == ClaimKind::Lying && liars.contains(&claim.about) {
            claim.verdict = Verdict::True;
        }
    }
}

fn ballots(start: &Event, events: &[Event]) -> Vec<Ballot> {
    let mut seats = Vec::from_iter(start.seats("speaking_order_seats"));
    seats.sort_unstable();
    let ballot = |seat| {
        let find =
            |kind| events.iter().find(|event| event.kind == kind && event.seat("voter_seat") == Some(seat));
        let vote = match (find(EventType::Vote), find(EventType::VoteCast)) {
            (_, None) => Vote::NotCast,
            (Some(vote), _) => vote.seat("target_seat").map_or(Vote::Skip, Vote::For),
            (None, _) => Vote::Unknown,
        };
        Ballot { seat, vote }
    };
    seats.into_iter().map(ballot).collect()
}
