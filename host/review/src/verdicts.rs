//! Whether a claim was true.
//!
//! Speech is vague about time, and calling a true claim false does more harm than missing a lie. So a
//! claim is false only if it holds under no fair reading.

use std::ops::RangeInclusive;

use ccl_game::map::HALLWAY;
use ccl_game::{Faction, Point, Seat};
use ccl_speech::{Claim, ClaimKind};
use serde::Serialize;

use crate::story::{Kill, Story};

/// Everyone begins a round in one place, which is no alibi. They have parted after this long.
const GATHERING_MS: u32 = 10_000;
/// With one of these, a speech may mean the beginning of the round, or an earlier round.
const WORDS_FOR_THE_START: [&str; 9] =
    ["start", "begin", "began", "spawn", "at first", "开局", "开始", "出生", "起初"];
const WORDS_FOR_EARLIER: [&str; 12] = [
    "last round",
    "first round",
    "round one",
    "round 1",
    "last meeting",
    "earlier",
    "previous",
    "上一",
    "上轮",
    "上回",
    "第一轮",
    "之前",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    False,
    True,
    /// An opinion, a vote or a question, or something that the story cannot settle.
    Unknown,
}

/// Judges the claims of one speech.
pub(crate) struct Checker<'story> {
    story: &'story Story,
    /// Those before the meeting.
    kills: &'story [Kill],
    /// The wandering that led to the meeting.
    round: RangeInclusive<u32>,
    /// The same, less the gathering at its start unless the speech names that.
    meant: RangeInclusive<u32>,
    may_mean_earlier: bool,
}

impl<'story> Checker<'story> {
    pub fn new(
        story: &'story Story,
        kills: &'story [Kill],
        round: RangeInclusive<u32>,
        speech: &str,
    ) -> Self {
        let speech = speech.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| speech.contains(word));
        let (first, last) = (*round.start(), *round.end());
        let gathering_ticks =
            (GATHERING_MS / story.setup.ranges.tick_ms.max(1)).min(last.saturating_sub(first) / 2);
        let meant =
            if has_any(&WORDS_FOR_THE_START) { round.clone() } else { first + gathering_ticks..=last };
        Self { story, kills, round, meant, may_mean_earlier: has_any(&WORDS_FOR_EARLIER) }
    }

    pub fn judge(&self, claim: &Claim) -> Verdict {
        let (about, room) = (claim.about, claim.room.as_deref());
        match (claim.kind, claim.other, room) {
            (ClaimKind::Killed, victim, _) => self.killed(about, victim),
            (ClaimKind::NearBody, victim, _) => self.near_body(about, victim),
            (ClaimKind::With, Some(other), _) => self.with(about, other, room),
            (ClaimKind::NotWith, Some(other), _) => {
                self.denial(self.with(about, other, room), |tick| self.in_sight(about, other, tick))
            }
            (ClaimKind::InRoom, _, Some(room)) => self.in_room(about, room),
            (ClaimKind::NotInRoom, _, Some(room)) => {
                self.denial(self.in_room(about, room), |tick| self.is_in(about, room, tick))
            }
            (ClaimKind::Innocent, Some(victim), _) => match self.killed(about, Some(victim)) {
                Verdict::True => Verdict::False,
                Verdict::False => Verdict::True,
                Verdict::Unknown => Verdict::Unknown,
            },
            (ClaimKind::Innocent, None, _) => self.innocent(about),
            (ClaimKind::Role, ..) => self.has_role(about, claim.role.as_deref()),
            _ => Verdict::Unknown,
        }
    }

    fn killed(&self, seat: Seat, victim: Option<Seat>) -> Verdict {
        let mut named = self.kills.iter().filter(|kill| victim.is_none_or(|victim| victim == kill.victim));
        if named.clone().any(|kill| kill.killer == seat) {
            return Verdict::True;
        }
        let role = self.story.role(seat);
        let is_refuted = match victim {
            _ if role.is_some_and(|role| !role.can_kill()) => true,
            Some(_) => self.story.knows_all_of(seat) || named.next().is_some(),
            // "3 is the killer" may only mean that 3 is a crab, or the octopus.
            None => {
                self.story.knows_all_of(seat) && role.is_some_and(|role| role.faction() == Faction::Lobster)
            }
        };
        if is_refuted { Verdict::False } else { Verdict::Unknown }
    }

    fn near_body(&self, seat: Seat, victim: Option<Seat>) -> Verdict {
        let is_meant =
            |kill: &&Kill| victim.map_or(self.round.contains(&kill.tick), |victim| victim == kill.victim);
        let bodies =
            Vec::from_iter(self.kills.iter().filter(is_meant).filter_map(|kill| Some((kill.tick, kill.at?))));
        let was_ever = |is_near: &dyn Fn(Point, Point) -> bool| {
            bodies.iter().any(|&(tick, body)| {
                let moments = self.story.moments(&[seat], &(tick..=*self.round.end()));
                moments
                    .into_iter()
                    .filter_map(|tick| self.story.position(seat, tick))
                    .any(|at| is_near(at, body))
            })
        };
        let is_of_this_round = bodies.iter().all(|(tick, _)| self.round.contains(tick));
        if was_ever(&|at, body| self.can_see(at, body)) && is_of_this_round {
            return Verdict::True;
        }
        // A warrior's own body, for one, is no kill's.
        let knows_the_bodies = !bodies.is_empty() && self.story.own_view.is_none();
        if !knows_the_bodies || self.may_mean_earlier || was_ever(&|at, body| self.is_close(at, body, 2.0)) {
            return Verdict::Unknown;
        }
        Verdict::False
    }

    fn with(&self, a: Seat, b: Seat, room: Option<&str>) -> Verdict {
        let is_placed = |tick| room.is_none_or(|room| self.is_in(a, room, tick) || self.is_in(b, room, tick));
        let were_together = |tick| self.in_sight(a, b, tick) && is_placed(tick);
        if self.ever(&[a, b], &self.meant, were_together) {
            return Verdict::True;
        }
        let were_close = |tick| {
            let positions = self.story.position(a, tick).zip(self.story.position(b, tick));
            positions.is_some_and(|(a, b)| self.is_close(a, b, 1.0))
        };
        let may_be_true = match room {
            // "I was in the lab, and with 3" does not say that both held at once.
            Some(room) => {
                let was_there = |tick| self.is_in(a, room, tick) || self.is_in(b, room, tick);
                self.ever(&[a, b], &self.round, were_together)
                    || self.ever(&[a, b], &self.widest(), were_close)
                        && self.ever(&[a, b], &self.widest(), was_there)
            }
            None => self.ever(&[a, b], &self.widest(), were_close),
        };
        // Each of two players sees the other, so either's view settles it.
        let is_known = self.story.knows_all_of(a) || self.story.knows_all_of(b);
        if is_known && !may_be_true { Verdict::False } else { Verdict::Unknown }
    }

    fn in_room(&self, seat: Seat, room: &str) -> Verdict {
        let was_there = |tick| self.is_in(seat, room, tick);
        if self.ever(&[seat], &self.meant, was_there) {
            return Verdict::True;
        }
        let may_be_true =
            self.ever(&[seat], &self.round, was_there) || self.ever(&[seat], &self.widest(), was_there);
        if self.story.knows_all_of(seat) && !may_be_true { Verdict::False } else { Verdict::Unknown }
    }

    /// A denial may be only about the time of the kill, so it is false only if the thing held at each.
    fn denial(&self, affirmed: Verdict, held_at: impl Fn(u32) -> bool) -> Verdict {
        let mut kills = self.kills.iter().filter(|kill| self.round.contains(&kill.tick)).peekable();
        let held_at_each_kill = kills.peek().is_some() && kills.all(|kill| held_at(kill.tick));
        match affirmed {
            Verdict::False => Verdict::True,
            Verdict::True if held_at_each_kill && !self.may_mean_earlier => Verdict::False,
            _ => Verdict::Unknown,
        }
    }

    /// "I killed nobody" is true of a crab who has not, and "3 is good" of a pistol shrimp who has.
    fn innocent(&self, seat: Seat) -> Verdict {
        let Some(role) = self.story.role(seat) else { return Verdict::Unknown };
        let has_killed = self.kills.iter().any(|kill| kill.killer == seat);
        let mut recent = self.kills.iter().filter(|kill| self.round.contains(&kill.tick)).peekable();
        let made_each_kill = recent.peek().is_some() && recent.all(|kill| kill.killer == seat);
        match role.faction() {
            Faction::Lobster if !has_killed => Verdict::True,
            Faction::Crab | Faction::Neutral if made_each_kill => Verdict::False,
            _ => Verdict::Unknown,
        }
    }

    fn has_role(&self, seat: Seat, claimed: Option<&str>) -> Verdict {
        let Some((role, claimed)) = self.story.role(seat).zip(claimed) else { return Verdict::Unknown };
        // A warrior who says "I am a shrimp" is one.
        let is_a_shrimp = claimed == ccl_game::Role::ShrimpGeneric.id() && role.faction() == Faction::Lobster;
        if is_a_shrimp || claimed == role.id() || claimed == role.faction().id() {
            Verdict::True
        } else {
            Verdict::False
        }
    }

    fn widest(&self) -> RangeInclusive<u32> {
        if self.may_mean_earlier { 0..=*self.round.end() } else { self.meant.clone() }
    }

    fn ever(&self, seats: &[Seat], ticks: &RangeInclusive<u32>, holds: impl Fn(u32) -> bool) -> bool {
        self.story.moments(seats, ticks).into_iter().any(holds)
    }

    fn is_in(&self, seat: Seat, room: &str, tick: u32) -> bool {
        self.story.room(seat, tick).is_some_and(|found| found == room)
    }

    fn in_sight(&self, a: Seat, b: Seat, tick: u32) -> bool {
        self.story
            .position(a, tick)
            .zip(self.story.position(b, tick))
            .is_some_and(|(a, b)| self.can_see(a, b))
    }

    fn can_see(&self, from: Point, to: Point) -> bool {
        let setup = &self.story.setup;
        from.is_within(setup.ranges.vision_radius, to) && setup.map.has_line_of_sight(from, to)
    }

    /// In one room, or within so many times the range of sight, walls aside.
    fn is_close(&self, a: Point, b: Point, ranges_of_sight: f64) -> bool {
        let setup = &self.story.setup;
        let share_a_room =
            setup.map.room_at(a).is_some_and(|room| room != HALLWAY && Some(room) == setup.map.room_at(b));
        // A story's positions are rounded to whole units.
        share_a_room || a.is_within(ranges_of_sight * setup.ranges.vision_radius + 2.0, b)
    }
}
