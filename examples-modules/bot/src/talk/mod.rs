//! What the player says in a meeting, and how it votes.
//!
//! `account` says what it saw, `lies` bends that for a killer or the fish, `vote` chooses whom to
//! exile, and `words` puts it all in English or Chinese.

mod account;
mod lies;
mod line;
pub(crate) mod phrases;
mod vote;
pub(crate) mod words;

use ccl_sdk::read::ClaimKind;
use ccl_sdk::{Action, Decision, Faction, Frame, Seat, Sleep, SubPhase};

pub(crate) use self::line::Line;
use crate::inputs::Style;
use crate::mind::Mind;
use crate::reason::Hearing;
use crate::seats::Seats;

/// The half of the bot that plays meetings.
#[derive(Default)]
pub struct Talker {
    /// The round whose meeting the next three fields are about.
    round: u32,
    has_spoken: bool,
    has_voted: bool,
    /// The vote that it announced: a seat, or `None` to skip.
    promise: Option<Option<Seat>>,
    /// Whether it voted otherwise than it said, and has not yet owned up to that.
    owes_reason: bool,
    /// A question that came after its turn, which it answers in the next meeting.
    owed_answer: Option<(Seat, Option<ClaimKind>)>,
}

impl Talker {
    /// Speaks or votes if it is time to. Outside a meeting it only sleeps.
    pub fn act(&mut self, frame: &Frame, mind: &mut Mind) -> Decision {
        let Some(meeting) = frame.meeting() else { return Decision::asleep(mind.next_look(frame)) };
        if self.round != mind.round {
            (self.round, self.has_spoken, self.has_voted, self.promise) = (mind.round, false, false, None);
        }
        let action = if meeting.speaker == Some(frame.seat()) && !self.has_spoken {
            self.has_spoken = true;
            self.speak(frame, mind)
        } else if meeting.sub_phase == SubPhase::Vote && !self.has_voted {
            self.has_voted = true;
            self.vote(mind)
        } else {
            None
        };
        let sleep = Sleep::until_event(&["speech_your_turn", "vote_phase_start", "meeting_ended"]);
        action.into_iter().fold(Decision::asleep(sleep), Decision::with_action)
    }

    fn speak(&mut self, frame: &Frame, mind: &mut Mind) -> Option<Action> {
        let outlook = mind.weigh();
        let hearing = mind.hearing.as_ref()?;
        let question = question_to_me(hearing).or(self.owed_answer.take());
        let question = question.filter(|&(asker, _)| hearing.case.living.has(asker));
        let mut account = account::truthful(mind, hearing);
        let thought = match frame.faction() {
            Faction::Lobster => None,
            _ => lies::bend(&mut account, mind, hearing, &outlook),
        };
        let intent = vote::intent(mind, hearing, &outlook, &account.charges);
        self.promise = intent.is_firm.then_some(intent.seat);

        let is_excused = |seat: Seat| account.alibis.iter().any(|line| line.excused() == Some(seat));
        let conclusion = intent.seat.filter(|&seat| intent.is_pressed && !is_excused(seat));

        let mut lines = Vec::new();
        if let Some((asker, topic)) = question {
            lines.push(Line::Answering(asker));
            lines.extend(account.answer(topic, intent.seat));
        }
        lines.extend(account.found);
        lines.extend(std::mem::take(&mut self.owes_reason).then_some(Line::ChangedVote));
        lines.extend(account.charges.iter().chain(&account.defence).chain(&account.place));
        lines.extend(conclusion.map(Line::Conclusion));
        lines.extend(account.alibis.iter().filter(|line| line.excused() != intent.seat));
        lines.extend(vote::spared(mind, hearing, &outlook, &account.charges).iter().map(Line::Spare));
        if account.charges.is_empty()
            && account.alibis.is_empty()
            && intent.seat.is_none()
            && mind.style != Style::Steady
        {
            lines.push(Line::Nothing);
        }
        let closing = match (self.promise, intent.seat) {
            (Some(Some(seat)), _) => Some(Line::Vote(seat)),
            (Some(None), _) => Some(Line::Skip),
            _ if mind.style == Style::Curious => account::question(hearing, &outlook, mind.me.team),
            (None, seat) => seat.map(Line::Suspect),
        };
        let asked_in = hearing.asked_in.filter(|_| !mind.is_language_chosen());
        if account.charges.iter().any(|line| matches!(line, Line::SawKill(..))) {
            mind.past_witnesses = mind.past_witnesses | Seats::of(mind.me.seat);
        }
        let speech = Action::speech(words::speech(&lines, closing, asked_in.unwrap_or(mind.language())));
        Some(thought.into_iter().fold(speech, Action::with_thinking))
    }

    fn vote(&mut self, mind: &mut Mind) -> Option<Action> {
        let outlook = mind.weigh();
        let hearing = mind.hearing.as_ref()?;
        self.owed_answer = late_question(hearing);
        let choice = vote::choice(mind, hearing, &outlook, self.promise);
        self.owes_reason = self.promise.is_some_and(|promise| promise != choice);
        let vote = Action::vote(choice);
        Some(match self.owes_reason {
            true => vote.with_thinking(words::speech(&[Line::ChangingVote], None, mind.language())),
            false => vote,
        })
    }
}

fn question_to_me(hearing: &Hearing) -> Option<(Seat, Option<ClaimKind>)> {
    hearing.testimonies.iter().rev().find_map(|testimony| {
        let &(_, topic) = testimony.questions.iter().find(|&&(seat, _)| seat == hearing.me.seat)?;
        Some((testimony.speaker, topic))
    })
}

/// The reporter speaks first, and then the others by seat.
fn late_question(hearing: &Hearing) -> Option<(Seat, Option<ClaimKind>)> {
    let (me, reporter) = (hearing.me.seat, hearing.case.reporter);
    question_to_me(hearing).filter(|&(asker, _)| asker != reporter && (me == reporter || asker > me))
}
