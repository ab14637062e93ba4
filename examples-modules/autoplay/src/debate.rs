//! What the player says in a meeting, and how it votes.

use ccl_sdk::{Action, Decision, Event, Faction, Frame, Meeting, Point, Role, Seat, Sleep, SubPhase, read};
use serde::Deserialize;

use crate::beliefs::{Beliefs, highest};
use crate::claim::{Claim, Kind};
use crate::evidence::{Case, gather, was_far_away};
use crate::memory::{Memory, living};
use crate::words::{self, Context};

/// A lobster votes for the seat that it suspects most, from this much.
const VOTE_SUSPICION: f64 = 0.85;
/// The others join any vote that is gathering.
const BANDWAGON_SUSPICION: f64 = 0.5;
/// More would not fit a turn's 300 characters.
const MOST_CLAIMS: usize = 3;
/// How often a killer with nothing to answer puts a bystander at the scene.
const FRAME_CHANCE: f64 = 0.3;
/// How often a crab gives an accused teammate an alibi.
const COVER_CHANCE: f64 = 0.6;
/// How often the fish puts itself at the scene. Every time would give it away.
const BAIT_CHANCE: f64 = 0.35;

#[derive(Deserialize)]
struct Opening {
    room: String,
    x: Option<f64>,
    y: Option<f64>,
}

#[derive(Deserialize)]
struct Speech {
    text: String,
}

#[derive(Default)]
pub struct Debate {
    context: Context,
    living: Vec<Seat>,
    evidence: Vec<Claim>,
    was_far_away: bool,
    has_spoken: bool,
    has_voted: bool,
}

impl Debate {
    pub fn open(frame: &Frame, start: &Event, memory: &mut Memory, beliefs: &mut Beliefs) -> Self {
        let mut debate = Self::joined();
        let (Some(reporter), Some(victim), Some(opening)) =
            (start.actor, start.target, start.payload::<Opening>())
        else {
            return debate;
        };
        let others = debate.others(frame).collect::<Vec<_>>();
        memory.catch_up(&others);
        let at = opening.x.zip(opening.y).map(|(x, y)| Point::new(x, y));
        if let Some(at) = at.or_else(|| Some(read::room(&opening.room)?.centre)) {
            let case = Case { victim, reporter, at, reported_ms: frame.now_ms() };
            debate.evidence = gather(memory, &case, &others);
            debate.was_far_away = was_far_away(memory, &case);
        }
        debate.evidence.iter().for_each(|&claim| beliefs.witness(claim));
        debate.context = Context {
            victim: Some(victim),
            own_room: admitted_room(frame, memory.room, &opening.room),
            found_in: (reporter == frame.seat()).then_some(opening.room),
            kills: memory.kills.clone(),
        };
        debate
    }

    /// A meeting whose start it knows nothing of.
    pub fn joined() -> Self {
        Self { living: living(), ..Self::default() }
    }

    pub fn hear(&self, frame: &Frame, speaker: Seat, speech: &Event, beliefs: &mut Beliefs) {
        let Some(Speech { text }) = speech.payload() else { return };
        for claim in words::understand(&text, speaker, &self.living) {
            beliefs.hear(frame.seat(), speaker, claim);
        }
    }

    pub fn act(&mut self, frame: &Frame, meeting: Meeting, beliefs: &mut Beliefs) -> Decision {
        let decision = Decision::asleep(Sleep::until_event(&["speech_your_turn", "vote_phase_start"]));
        if meeting.speaker == Some(frame.seat()) && !std::mem::replace(&mut self.has_spoken, true) {
            decision.with_action(self.speak(frame, beliefs))
        } else if meeting.sub_phase == SubPhase::Vote && !std::mem::replace(&mut self.has_voted, true) {
            decision.with_action(Action::vote(self.choice(frame, beliefs)))
        } else {
            decision
        }
    }

    fn speak(&self, frame: &Frame, beliefs: &mut Beliefs) -> Action {
        let me = frame.seat();
        let (mut claims, thinking) = match frame.role() {
            Role::ParadiseFish => self.bait(frame),
            Role::Crab | Role::Octopus => self.cover_story(frame, beliefs),
            _ => (self.testimony(frame, beliefs), None),
        };
        claims.truncate(MOST_CLAIMS);
        claims.iter().for_each(|&claim| beliefs.hear(me, me, claim));
        let choice = self.choice(frame, beliefs).filter(|&seat| seat != me);
        if let Some(seat) = choice.filter(|&seat| claims.iter().all(|claim| claim.about != seat)) {
            claims.push(Kind::Suspect.about(seat));
        }
        let speech = Action::speech(words::say(&claims, me, &self.context));
        thinking.into_iter().fold(speech, Action::with_thinking)
    }

    fn testimony(&self, frame: &Frame, beliefs: &Beliefs) -> Vec<Claim> {
        let me = frame.seat();
        let has_killed = self.context.kills.iter().any(|&(killer, _)| killer == me);
        let slanderer = beliefs
            .accuser_of(me)
            .filter(|&(_, charge)| charge == Kind::Killed || (charge == Kind::NearBody && self.was_far_away));
        let answer = slanderer.map(|(by, charge)| {
            if has_killed && charge == Kind::Killed { Kind::Killed.about(me) } else { Kind::Lying.about(by) }
        });
        answer.into_iter().chain(self.evidence.iter().copied()).collect()
    }

    /// The truth where it harms others, and lies where it would harm its own side.
    fn cover_story(&self, frame: &Frame, beliefs: &Beliefs) -> (Vec<Claim>, Option<&'static str>) {
        let teammates = read::teammates();
        let harms_others = |claim: &Claim| claim.kind != Kind::Innocent && !teammates.contains(&claim.about);
        let truths: Vec<_> = self.evidence.iter().copied().filter(harms_others).collect();
        let accused_teammate =
            self.others(frame).find(|&seat| teammates.contains(&seat) && beliefs.accuser_of(seat).is_some());
        let bystanders: Vec<_> = self.others(frame).filter(|seat| !teammates.contains(seat)).collect();
        let (lie, thinking) =
            match (beliefs.accuser_of(frame.seat()), accused_teammate, read::choose(&bystanders)) {
                (Some((by, Kind::Killed)), ..) => {
                    (Kind::Killed.about(by), "They saw me. I will turn it on them.")
                }
                (Some((by, Kind::NearBody | Kind::WithVictim)), ..) => {
                    (Kind::Lying.about(by), "I must deny it.")
                }
                (_, Some(teammate), _) if read::random() < COVER_CHANCE => {
                    (Kind::Innocent.about(teammate), "My teammate needs an alibi.")
                }
                (.., Some(&seat)) if truths.is_empty() && read::random() < FRAME_CHANCE => {
                    (Kind::NearBody.about(seat), "A small lie should send the vote elsewhere.")
                }
                _ => return (truths, None),
            };
        ([lie].into_iter().chain(truths).collect(), Some(thinking))
    }

    /// The fish looks guilty without seeming to want to, and keeps what it knows of others to itself.
    fn bait(&self, frame: &Frame) -> (Vec<Claim>, Option<&'static str>) {
        if read::random() < BAIT_CHANCE {
            (vec![Kind::NearBody.about(frame.seat())], Some("If I sound evasive, they may vote me out."))
        } else {
            (Vec::new(), None)
        }
    }

    fn choice(&self, frame: &Frame, beliefs: &Beliefs) -> Option<Seat> {
        if frame.role() == Role::ParadiseFish {
            return Some(frame.seat());
        }
        if frame.faction() == Faction::Lobster {
            return highest(self.others(frame), VOTE_SUSPICION, |seat| beliefs.suspicion(seat));
        }
        let teammates = read::teammates();
        let rivals = self.others(frame).filter(|seat| !teammates.contains(seat));
        highest(rivals, BANDWAGON_SUSPICION, |seat| beliefs.public_suspicion(seat))
    }

    fn others(&self, frame: &Frame) -> impl DoubleEndedIterator<Item = Seat> {
        let me = frame.seat();
        self.living.iter().copied().filter(move |&seat| seat != me)
    }
}

/// A killer does not admit to having been in the body's room.
fn admitted_room(frame: &Frame, own_room: &'static str, scene: &str) -> &'static str {
    if own_room != scene || !matches!(frame.role(), Role::Crab | Role::Octopus) {
        return own_room;
    }
    read::room(scene).and_then(|room| read::choose(&room.neighbours)).map_or("", String::as_str)
}
