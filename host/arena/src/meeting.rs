use std::collections::{BTreeMap, VecDeque};

use ccl_game::event::Fields;
use ccl_game::{Action, EventType, Seat};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::player::{Activity, Life, Player, Seats};
use crate::{Game, Reason, Refusal};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Meeting {
    /// The first has the turn. The vote begins when none is left.
    pub speakers: VecDeque<Seat>,
    /// Each voter and its target; none is a vote to skip.
    pub votes: Vec<(Seat, Option<Seat>)>,
    /// Of the turn or the vote.
    pub end_tick: u32,
}

impl Meeting {
    fn has_voted(&self, seat: Seat) -> bool {
        self.votes.iter().any(|(voter, _)| *voter == seat)
    }
}

impl Game {
    /// Whether the meeting waits for this seat to speak or to vote.
    pub fn is_waiting_for(&self, seat: Seat) -> bool {
        let Some(meeting) = self.world.meeting.as_ref().filter(|_| self.is_alive(seat)) else { return false };
        meeting.speakers.front().map_or(!meeting.has_voted(seat), |&speaker| speaker == seat)
    }

    pub(crate) fn report(&mut self, seat: Seat) -> Result<(), Refusal> {
        Refusal::MeetingDisabledDuringOctopusTime.unless(self.world.octopus_win_tick.is_none())?;
        let reporter = self.player(seat);
        let distance = |body: &Player| body.at.distance(reporter.at);
        let nearest = self.seen_by(reporter, Life::Body).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let victim = nearest.ok_or(Refusal::NoBodyInView)?.seat;
        let others = self.living().map(|player| player.seat).filter(|&other| other != seat);
        let speakers: Vec<_> = std::iter::once(seat).chain(others).collect();
        let dead: Vec<_> = self.seats().filter(|&seat| !self.is_alive(seat)).collect();

        let start = self.with_player(
            self.with_player(self.event(EventType::MeetingStart), "reporter", seat),
            "victim",
            victim,
        );
        let start = self.with_players(self.with_place(start, victim), "dead", &dead);
        self.tell(Seats::ALL, self.with_players(start, "speaking_order", &speakers));

        for player in &mut self.world.players {
            player.activity = Activity::Idle;
            if player.life == Life::Body {
                player.life = Life::Gone;
            }
        }
        self.world.emergency = None;
        let end_tick = self.tick_in(self.rules.settings().speech_turn_secs);
        self.world.meeting = Some(Meeting { speakers: speakers.into(), votes: Vec::new(), end_tick });
        Ok(())
    }

    pub(crate) fn act_in_meeting(&mut self, seat: Seat, action: &Action) -> Result<(), Refusal> {
        let speaker = self.world.meeting.as_ref().and_then(|meeting| meeting.speakers.front().copied());
        match (action, speaker) {
            (Action::Speech { .. } | Action::Skip, Some(speaker)) => {
                Refusal::NotYourTurn.unless(speaker == seat)?;
                if let Action::Speech { text, audio_url } = action {
                    self.tell(Seats::ALL, self.speech(seat, text, audio_url.as_deref())?);
                }
                self.pass_turn();
                Ok(())
            }
            (Action::Vote { seat: target }, None) => self.vote(seat, *target),
            _ => Err(Refusal::WrongPhase),
        }
    }

    fn vote(&mut self, seat: Seat, target: Option<Seat>) -> Result<(), Refusal> {
        let is_valid = target.is_none_or(|target| self.living().any(|player| player.seat == target));
        let meeting = self.world.meeting.as_mut().ok_or(Refusal::WrongPhase)?;
        Refusal::AlreadyVoted.unless(!meeting.has_voted(seat))?;
        Refusal::InvalidVoteTarget.unless(is_valid)?;
        meeting.votes.push((seat, target));
        self.tell(Seats::ALL, self.with_player(self.event(EventType::VoteCast), "voter", seat));
        self.add_to_story(self.with_player(
            self.with_player(self.event(EventType::Vote), "voter", seat),
            "target",
            target,
        ));
        Ok(())
    }

    fn pass_turn(&mut self) {
        let rules = self.rules.settings();
        let (turn_end, vote_end) = (self.tick_in(rules.speech_turn_secs), self.tick_in(rules.vote_secs));
        let living: Seats = self.living().map(|player| player.seat).collect();
        if let Some(meeting) = &mut self.world.meeting {
            meeting.speakers.pop_front();
            meeting.speakers.retain(|&seat| living.has(seat));
            meeting.end_tick = if meeting.speakers.is_empty() { vote_end } else { turn_end };
        }
    }

    /// Ends the turn or the vote if its time is up, or if it waits for nobody.
    pub(crate) fn advance_meeting(&mut self) {
        let Some(meeting) = &self.world.meeting else { return };
        let is_late = self.world.tick >= meeting.end_tick;
        match meeting.speakers.front() {
            Some(&speaker) if is_late || !self.is_alive(speaker) => self.pass_turn(),
            None if is_late || self.living().all(|player| meeting.has_voted(player.seat)) => {
                self.end_meeting(&self.tally(meeting));
            }
            _ => {}
        }
    }

    /// Votes by or for a player who has since forfeited do not count.
    fn tally(&self, meeting: &Meeting) -> BTreeMap<Option<Seat>, u32> {
        let mut tally = BTreeMap::new();
        for &(voter, target) in &meeting.votes {
            if self.is_alive(voter) && target.is_none_or(|target| self.is_alive(target)) {
                *tally.entry(target).or_default() += 1;
            }
        }
        tally
    }

    fn end_meeting(&mut self, tally: &BTreeMap<Option<Seat>, u32>) {
        let most = tally.values().max();
        let leaders: Vec<_> = tally.iter().filter(|(_, votes)| Some(*votes) == most).collect();
        let exiled = if let [(only, _)] = leaders[..] { *only } else { None };
        let keyed = |key: &dyn Fn(Seat) -> String| -> Fields {
            let entry = |(target, &votes): (&Option<Seat>, &u32)| {
                (target.map_or("skip".into(), key), Value::from(votes))
            };
            tally.iter().map(entry).collect()
        };
        let ended = (self.with_player(self.event(EventType::MeetingEnded), "exiled", exiled))
            .with("tally", keyed(&|seat| self.player(seat).name.clone()))
            .with("tally_seats", keyed(&|seat| seat.to_string()));
        self.tell(Seats::ALL, ended);
        self.world.meeting = None;
        self.world.tasks_shown = self.world.tasks_done;
        if let Some(seat) = exiled {
            self.die(seat, Life::Gone, "exiled", None);
            if self.role(seat) == ccl_game::Role::NeutralParadiseFish {
                return self.end_game(Reason::FishExiled);
            }
        }
        self.return_to_start();
    }

    fn return_to_start(&mut self) {
        let ready_tick = self.tick_in(self.rules.settings().kill_cooldown_secs);
        for (index, player) in
            self.world.players.iter_mut().enumerate().filter(|(_, player)| player.is_alive())
        {
            player.at = self.rules.start_of(index);
            player.room = self.rules.map().room_at(player.at).cloned().unwrap_or_default();
            player.kill_ready_tick = ready_tick;
        }
        self.update_sight(Seats::ALL);
    }
}
