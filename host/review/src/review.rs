//! One seat's review of a game.

use ccl_game::{Language, Name, Role, Seat};
use serde::Serialize;

use crate::lessons;
use crate::meetings::{Meeting, meetings};
use crate::story::{Kill, Story};
use crate::verdicts::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    pub truth: Truth,
    pub seat: Seat,
    pub role: Option<Role>,
    /// These three are none if the story stops before the game's end.
    pub you_won: Option<bool>,
    pub winner: Option<Name>,
    pub reason: Option<Name>,
    /// Those that are known.
    pub roles: Vec<SeatRole>,
    pub kills: Vec<Kill>,
    pub meetings: Vec<Meeting>,
    /// In ccl's own words: none quotes a player.
    pub lessons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Truth {
    Full,
    OwnView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SeatRole {
    pub seat: Seat,
    pub role: Role,
}

impl Review {
    /// With every claim. The language is that of the lessons.
    pub fn new(story: &Story, seat: Seat, language: Language) -> Self {
        let told = |key| story.ending().and_then(|ending| ending.text(key)).map(Name::from);
        let (role, winner) = (story.role(seat), told("winner"));
        let roles = story.setup.seats().filter_map(|seat| Some(SeatRole { seat, role: story.role(seat)? }));
        let mut review = Self {
            truth: if story.own_view.is_some() { Truth::OwnView } else { Truth::Full },
            seat,
            role,
            you_won: role
                .zip(winner.as_deref())
                .map(|(role, winner)| [role.id(), role.faction().id()].contains(&winner)),
            winner,
            reason: told("reason"),
            roles: roles.collect(),
            kills: story.kills(),
            meetings: meetings(story),
            lessons: Vec::new(),
        };
        review.lessons = lessons::draw(&review, language);
        review
    }

    /// Leaves out the claims that matter least, until the JSON is no longer than `max_bytes`.
    /// False claims stay longest, and of the others, those by or about the reviewed seat.
    pub fn shorten(&mut self, max_bytes: usize) {
        let mut ranked = Vec::new();
        for (meeting_index, meeting) in self.meetings.iter_mut().enumerate() {
            meeting.claims_left_out = meeting.claims.len();
            for (index, claim) in std::mem::take(&mut meeting.claims).into_iter().enumerate() {
                let is_of_others = claim.seat != self.seat && claim.about != self.seat;
                ranked.push(((claim.verdict, is_of_others, claim.kind), (meeting_index, index), claim));
            }
        }
        ranked.sort_by_key(|(rank, place, _)| (*rank, *place));
        let mut bytes = json_bytes(self);
        ranked.retain(|(_, _, claim)| {
            bytes += json_bytes(claim) + 1;
            bytes <= max_bytes
        });
        ranked.sort_by_key(|(_, place, _)| *place);
        for (_, (meeting_index, _), claim) in ranked {
            self.meetings[meeting_index].claims_left_out -= 1;
            self.meetings[meeting_index].claims.push(claim);
        }
    }

    pub(crate) fn role_of(&self, seat: Seat) -> Option<Role> {
        self.roles.iter().find(|known| known.seat == seat).map(|known| known.role)
    }
}

impl Meeting {
    /// The seats that said something false, in order.
    pub(crate) fn liars(&self, about: Option<Seat>) -> Vec<Seat> {
        let is_about = |claim: &&crate::JudgedClaim| about.is_none_or(|about| about == claim.about);
        let claims = self.claims.iter().filter(is_about).filter(|claim| claim.verdict == Verdict::False);
        let mut seats = Vec::from_iter(claims.map(|claim| claim.seat));
        seats.dedup();
        seats
    }
}

fn json_bytes(value: &impl Serialize) -> usize {
    serde_json::to_string(value).expect("a review is plain data").len()
}
