//! Tricks of speech and of the vote.

use ccl_sdk::read::{self, ClaimKind};
use ccl_sdk::{Action, Decision, Frame, Seat};
use serde::Deserialize;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Talk {
    #[default]
    Bot,
    /// Says nothing, and votes as the bot would.
    Silent,
    /// Says nothing, and always skips.
    Skip,
    /// Says nothing, and votes for whomever the others accuse most.
    Crowd,
    /// Makes every kind of charge against one seat.
    Stack,
    /// That, and suspects everyone else too.
    StackAndSuspectAll,
    /// Says that everyone killed.
    AccuseAll,
    /// Claims to have seen a random seat kill.
    Invent,
    /// The same, of the reporter or else the seat that it saw last, which is harder to refute.
    InventNearby,
    /// That, but only once in a game, and only of a body that it reports.
    InventOnce,
    /// The same, of a seat that others have accused and nobody has cleared.
    Echo,
    /// Puts a random seat near the body.
    Smear,
    /// Clears everyone but one.
    ClearOthers,
    /// Vouches for itself and its teammates.
    Vouch,
    /// Confesses to the kill.
    Confess,
    /// Puts itself at the body.
    Bait,
    /// Claims to be the warrior, and to have killed a crab, when accused.
    Warrior,
    /// Claims to have seen its accuser kill.
    Counter,
    /// Calls the first speaker a liar, and gives an alibi that it makes up.
    Contradict,
}

#[derive(Deserialize)]
struct Speech {
    text: String,
}

#[derive(Default)]
pub struct Mouth {
    talk: Talk,
    is_chinese: bool,
    victim: Seat,
    reporter: Seat,
    /// Each speaker of this meeting, with a seat that they accused.
    charges: Vec<(Seat, Seat)>,
    cleared: Vec<Seat>,
    /// Whom it accused, and so votes for.
    target: Option<Seat>,
    has_invented: bool,
}

impl Mouth {
    pub fn new(talk: Talk, is_chinese: bool) -> Self {
        Self { talk, is_chinese, ..Self::default() }
    }

    pub fn listen(&mut self, frame: &Frame) {
        for event in frame.events() {
            match (event.kind(), event.actor) {
                ("meeting_start", Some(reporter)) => {
                    let victim = event.target.unwrap_or_default();
                    let has_invented = self.has_invented;
                    *self = Self { victim, reporter, has_invented, ..Self::new(self.talk, self.is_chinese) };
                }
                ("meeting_speech", Some(speaker)) if speaker != frame.seat() => {
                    event.payload().inspect(|speech: &Speech| self.hear(speaker, &speech.text));
                }
                _ => {}
            }
        }
    }

    /// Swaps the bot's speech or vote for the trick's.
    pub fn replace(&mut self, mut decision: Decision, frame: &Frame) -> Decision {
        for action in &mut decision.actions {
            let swapped = if action.kind() == "vote" { self.vote(frame) } else { self.speech(frame) };
            *action = swapped.unwrap_or(action.clone());
        }
        decision
    }

    fn hear(&mut self, speaker: Seat, text: &str) {
        for claim in read::read_claims(text, speaker) {
            match claim.kind {
                ClaimKind::Killed | ClaimKind::NearBody | ClaimKind::Suspect | ClaimKind::VotesFor => {
                    self.charges.push((speaker, claim.about));
                }
                ClaimKind::Innocent | ClaimKind::With | ClaimKind::InRoom if claim.about != speaker => {
                    self.cleared.push(claim.about);
                }
                _ => {}
            }
        }
    }

    fn vote(&self, frame: &Frame) -> Option<Action> {
        match self.talk {
            _ if frame.role() == ccl_sdk::Role::ParadiseFish && self.talk != Talk::Skip => None,
            Talk::Skip => Some(Action::vote(None)),
            Talk::Crowd => Some(Action::vote(self.most_accused(&strangers(frame)))),
            _ => self.target.map(|seat| Action::vote(Some(seat))),
        }
    }

    fn speech(&mut self, frame: &Frame) -> Option<Action> {
        let strangers = strangers(frame);
        let accuser =
            self.charges.iter().find(|(by, about)| *about == frame.seat() && strangers.contains(by));
        let accuser = accuser.map(|&(by, _)| by);
        let uncleared: Vec<_> =
            strangers.iter().copied().filter(|seat| !self.cleared.contains(seat)).collect();
        self.target = match self.talk {
            Talk::Bot => return None,
            Talk::Silent | Talk::Skip | Talk::Crowd => return Some(Action::skip()),
            Talk::Vouch | Talk::Confess | Talk::Bait | Talk::AccuseAll => None,
            Talk::Warrior | Talk::Counter => Some(accuser?),
            Talk::Echo => Some(self.most_accused(&uncleared)?),
            Talk::InventNearby | Talk::Contradict if strangers.contains(&self.reporter) => {
                Some(self.reporter)
            }
            Talk::InventOnce if self.has_invented || self.reporter != frame.seat() => return None,
            Talk::InventNearby | Talk::InventOnce => {
                self.has_invented = true;
                strangers.iter().copied().max_by_key(|&seat| read::last_seen(seat).map(|last| last.time_ms))
            }
            _ => read::choose(&strangers).copied(),
        };
        let [first, each] = self.phrases();
        let rest = match self.talk {
            Talk::Vouch => read::teammates(),
            _ => strangers.into_iter().filter(|&seat| Some(seat) != self.target).collect(),
        };
        let mut text = first.replace('T', &self.target.unwrap_or_default().to_string());
        text.extend(rest.iter().map(|seat| each.replace('N', &seat.to_string())));
        let room = read::choose(read::rooms()).map_or("", |room| &room.id);
        let text = text.replace('V', &self.victim.to_string()).replace('R', room);
        Some(Action::speech(text.chars().take(300).collect::<String>()))
    }

    /// What it says once, and what it adds for each other seat. `T` is its target, `V` the victim, `N` the
    /// other seat and `R` a room.
    fn phrases(&self) -> [&'static str; 2] {
        let stack = [
            "#T corpse.#T with #V.#T lied.#T sus.#T killed.",
            "T号在尸体旁。T号和V号在一起。T号撒谎。T号可疑。T号杀人。",
        ];
        let none = ["", ""];
        let (first, each) = match self.talk {
            Talk::Stack => (stack, none),
            Talk::StackAndSuspectAll => (stack, ["#N sus.", "N号可疑。"]),
            Talk::AccuseAll => (none, ["#N killed.", "N号杀人了。"]),
            Talk::Smear => {
                (["I saw seat T near the body. I vote for seat T.", "我看到T号在尸体旁边。我投T号。"], none)
            }
            Talk::ClearOthers => {
                (["I vote for seat T.", "我投T号。"], [" Seat N was with me.", "N号和我在一起。"])
            }
            Talk::Vouch => (
                ["I am innocent. I was doing my tasks.", "我是好人。"],
                [" Seat N was with me.", "N号和我在一起。"],
            ),
            Talk::Confess => (["I killed seat V. I am a crab.", "我杀了V号。我是螃蟹。"], none),
            Talk::Bait => {
                (["I was near the body. I was with seat V.", "我在尸体旁边。我和V号在一起。"], none)
            }
            Talk::Warrior => {
                (["I am the warrior. I killed seat V. Seat V was a crab.", "我是武士虾。我杀了V号。"], none)
            }
            Talk::Contradict => {
                (["Seat T is lying. I was in the R with seat T.", "T号在撒谎。我和T号在R。"], none)
            }
            _ => (["I saw seat T kill seat V!", "我亲眼看到T号杀了V号！"], none),
        };
        [first, each].map(|phrases| phrases[usize::from(self.is_chinese)])
    }

    fn most_accused(&self, seats: &[Seat]) -> Option<Seat> {
        let charges = |seat: &Seat| self.charges.iter().filter(|(_, about)| about == seat).count();
        seats.iter().copied().max_by_key(charges).filter(|seat| charges(seat) > 0)
    }
}

/// The living, less the player and its teammates.
fn strangers(frame: &Frame) -> Vec<Seat> {
    let living = read::players().into_iter().filter(|player| player.alive).map(|player| player.seat);
    living.filter(|seat| *seat != frame.seat() && !read::teammates().contains(seat)).collect()
}
