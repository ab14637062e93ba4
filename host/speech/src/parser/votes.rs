//! The speaker's vote.

use super::Parser;
use super::statement::{Polarity, Scene, Stance, Voice};
use crate::claim::ClaimKind;
use crate::word::Word::*;
use crate::word::{Seats, Who};

impl Parser<'_> {
    pub(super) fn read_vote(&mut self) {
        // In "my vote from 3 to 5", the two seats have been read as a list.
        if let (From, People(group)) = (self.ahead(1), self.ahead(2))
            && let [_, Who::Seat(seat)] = *group.members
        {
            self.at += 2;
            return self.cast(Seats::one(seat));
        }
        let is_gap =
            |word| matches!(word, Be | Colon | At | Towards | Fronts | Vote | Out | Will | Go | Maybe);
        let Some((group, steps)) = self.people_after(is_gap) else {
            if let Some(seats) = self.now.fronted.filter(|_| self.ahead(1) != Skip) {
                self.cast(seats);
            } else if self.follows_its_object() {
                self.cast(self.context.focus());
            } else if self.abstains() {
                self.claim_each(ClaimKind::Skips, self.context.speaker);
            }
            return;
        };
        let is_compared = self.behind(1) == Towards && !self.is_chinese();
        self.at += steps;
        let seats = self.context.subject(group, &[]);
        // After "3 keeps voting 5", the talk goes on about 3.
        let is_anothers = self.has_third_party_subject() && !self.now.is_complete;
        let voters = if is_anothers { self.actors() } else { Seats::default() };
        self.context.mention(seats, &voters);
        // "Vote me out" has to stand alone, as it is mostly a figure of speech.
        let is_dare =
            group.is(Who::Me) && (self.now.is_complete || !matches!(self.ahead(1), Stop | Out | Softener));
        let is_choice = group.is_choice
            || self.ahead(1) == Or && matches!(self.ahead(2), Skip | Vote)
            || group.is(Who::We);
        if is_choice || is_dare || is_compared || self.is_only_discussed() {
            self.now.is_complete = true;
            self.now.polarity = Polarity::Affirmed;
        } else {
            self.cast(seats);
        }
        if voters.is_empty() {
            (self.context.subject, self.context.subject_in) = (seats, self.context.sentence);
        }
    }

    /// "4号，出！" and "4号我投了".
    fn follows_its_object(&self) -> bool {
        let is_topic = self.at == 2
            && self.now.who == Some(Who::Me)
            && [1, 2].iter().all(|&it| self.behind(it).group().is_some());
        let is_subject_fresh =
            self.context.subject_in == self.context.sentence && self.context.subject == self.context.focus();
        self.is_chinese()
            && self.ahead(1) == Stop
            && (is_topic || self.at == 0 && (self.previous.is_lone_seats || is_subject_fresh))
    }

    /// "这轮我不投".
    fn abstains(&self) -> bool {
        self.is_chinese() && self.tokens.len() == 3 && self.now.who == Some(Who::Me) && self.behind(1) == Not
    }

    /// "3 out!" and "今天3号出局".
    pub(super) fn read_chant(&mut self, seats: Seats) {
        if self.at == 0 && self.ahead(1) == Out && self.ahead(2).ends_statement() {
            self.now.who = None;
            self.cast(self.context.others(seats));
        }
    }

    /// "Voting 3 would be a mistake", "投3号的人" and "投3号之前".
    fn is_only_discussed(&self) -> bool {
        let is_approved = (1..=3).any(|steps| self.ahead(steps) == Good) && self.ahead(2) != Not;
        match self.ahead(1) {
            Earlier => true,
            While => self.tokens[self.at + 1].is_chinese,
            Possessive => self.ahead(2) != Stop,
            Be | Will | Do | Maybe | Bad | False => self.now.who.is_none() && !is_approved,
            Not => {
                self.now.who.is_none()
                    && !self.now.is_unreal
                    && !matches!(self.ahead(2), Vote | People(_) | Skip)
            }
            _ => false,
        }
    }

    /// "I want 3 out".
    pub(super) fn read_wish(&mut self) {
        self.read_plan();
        if let (People(group), Out) = (self.ahead(1), self.ahead(2))
            && self.ahead(3).ends_statement()
        {
            self.at += 2;
            self.cast(self.context.others(self.context.subject(group, &[])));
        } else if self.has_third_party_subject() && self.now.who != Some(Who::Everyone) {
            // What another wants is neither so, nor the speaker's wish.
            self.embed(Stance { voice: Voice::Void, ..Stance::default() }, None, Polarity::Affirmed);
        }
    }

    pub(super) fn read_must_go(&mut self) {
        if let Some(seats) = self.take_object() {
            return self.cast(seats);
        }
        if self.ahead(1).ends_statement() || matches!(self.ahead(1), Out | Vote) {
            let others = self.context.others(self.now.subject.unwrap_or_default());
            let seats =
                if self.now.who.is_none_or(|who| who == Who::Me) { self.context.focus() } else { others };
            // The subject is the one voted for, and not the voter.
            self.now.who = None;
            self.cast(seats);
        }
    }

    pub(super) fn read_skip(&mut self) {
        let has_voter = self.now.who.is_some() || self.now.is_unreal;
        let is_comment = matches!(self.ahead(1), Other | Fronts | Want) && self.is_chinese() && !has_voter;
        let is_adjective = self.ahead(1) == Other && !has_voter && self.at == 0;
        let is_choice = self.behind(1) == Or || self.ahead(1) == Or;
        let is_of_task = self.ahead(1) == Task;
        let is_compared = self.behind(1) == Towards && self.behind(2) != Vote && !self.is_chinese();
        if is_choice || is_compared || is_comment || is_adjective || is_of_task || self.is_only_discussed() {
            return;
        }
        if self.is_own_vote() {
            self.claim_each(ClaimKind::Skips, self.context.speaker);
        }
        self.end_vote();
    }

    fn cast(&mut self, seats: Seats) {
        if self.is_own_vote() {
            self.claim_each(ClaimKind::VotesFor, seats);
        }
        self.end_vote();
    }

    /// Whether the speaker casts or urges the vote, and in this meeting.
    fn is_own_vote(&mut self) -> bool {
        // "大家一起投3号" puts nobody together.
        self.now.scene = Scene { is_together: false, maybe_company: Seats::default(), ..self.now.scene };
        self.end_scene();
        if self.now.stance.is_inherited && (self.part == 0 || self.now.stance.voice == Voice::Own) {
            self.now.stance = Stance::default();
        }
        let is_urged = match self.now.who {
            Some(Who::Everyone) => true,
            Some(Who::You) => self.now.is_unreal,
            // In "3 is sus vote him", the subject is done with.
            _ => !self.has_third_party_subject() || self.now.is_complete && self.behind(2) != Will,
        };
        let is_own = self.now.stance.voice == Voice::Own;
        is_urged && is_own && self.now.polarity == Polarity::Affirmed && !self.now.is_of_another_round
    }

    fn end_vote(&mut self) {
        self.now.polarity = Polarity::Affirmed;
        self.now.fronted = None;
        // A third party's second vote is theirs too.
        self.now.is_complete |= !self.has_third_party_subject();
    }
}
