//! Verbs that take a whole statement: seeing, saying, thinking, trusting and suspecting.

use super::statement::{Polarity, Stance, Statement, Voice};
use super::{MAX_GAP_WORDS, Parser};
use crate::claim::ClaimKind;
use crate::word::Word::*;
use crate::word::{Seats, Who};

impl Parser<'_> {
    /// Whose statement follows a verb of this subject.
    fn voice_of_subject(&self) -> Voice {
        match self.now.stance.voice {
            _ if self.now.who == Some(Who::Nobody) => Voice::Void,
            _ if self.has_third_party_subject() && self.now.polarity != Polarity::Affirmed => Voice::Void,
            _ if self.has_third_party_subject() => Voice::Reported(self.actors()),
            _ if self.now.stance.is_inherited && self.now.who.is_some() => Voice::Own,
            voice => voice,
        }
    }

    /// Begins the statement that a verb takes.
    pub(super) fn embed(&mut self, stance: Stance, subject: Option<Seats>, polarity: Polarity) {
        self.end_statement();
        let stance = Stance { is_inherited: false, ..stance };
        let is_of_another_round = self.now.is_of_another_round;
        self.now = Statement {
            subject,
            stance,
            polarity,
            is_of_another_round,
            awaits_subject: true,
            ..Statement::default()
        };
    }

    pub(super) fn read_opinion(&mut self) {
        let is_third_party = self.has_third_party_subject() && !self.now.is_complete;
        // "3号感觉很怪" is the speaker's feeling about 3.
        if is_third_party && !matches!(self.ahead(1), People(_) | It | Oneself) {
            self.now.stance.is_hedged = true;
            return;
        }
        let voice = if self.now.is_complete { Voice::Own } else { self.voice_of_subject() };
        let subject = self.now.subject.filter(|_| is_third_party);
        let polarity = if self.now.is_complete { Polarity::Affirmed } else { self.now.polarity };
        self.embed(Stance { voice, is_hedged: true, ..Stance::default() }, subject, polarity);
    }

    pub(super) fn read_sighting(&mut self) {
        let is_denied = self.now.polarity != Polarity::Affirmed;
        let is_own = self.now.stance.voice == Voice::Own;
        let sees_speaker = is_own && self.ahead(1).group().is_some_and(|group| group.is(Who::Me));
        let voice = match self.voice_of_subject() {
            _ if self.now.is_unreal || sees_speaker => Voice::Void,
            Voice::Own if is_denied => Voice::Unseen,
            _ if is_denied => Voice::Void,
            voice => voice,
        };
        if self.now.subject.is_none() && voice == Voice::Own {
            self.now.subject = Some(self.context.speaker);
        }
        // In "我在实验室没看到他", the negation has already ended the scene of the room.
        let just_left =
            self.context.room.filter(|_| matches!([2, 1].map(|it| self.behind(it)), [Room(_), Not]));
        let is_bare =
            self.ahead(2).ends_statement() && !self.has_third_party_subject() && self.is_speaker_placed();
        let own_room = self.known_room(self.context.speaker).filter(|_| is_bare);
        let room = self.now.scene.rooms.last().copied().or(just_left).or(own_room);
        let is_seen = voice == Voice::Own;
        if is_seen && matches!(self.ahead(1), Stop | It | Die) {
            self.findings.last_crime().into_iter().for_each(|crime| crime.witnessed = true);
        }
        let is_hedged = self.now.stance.is_hedged || self.now.is_possible;
        // In "我在尸体旁看到了6号", it is 6 who was at the body.
        let body = self.ahead(1).group().and_then(|_| self.now.scene.body.take());
        let ends_cleft = self.ahead(1) == Possessive;
        let stance = Stance { voice, is_seen, is_hedged, room, is_inherited: false };
        self.embed(stance, Some(Seats::default()), Polarity::Affirmed);
        self.now.scene.body = body;
        // After "尸体是我发现的", the talk goes on about the body.
        if ends_cleft {
            self.context.subject = Seats::default();
        }
    }

    pub(super) fn read_saying(&mut self) {
        // "As 4 said" agrees with what follows, and "what 4 said is false" quotes nothing.
        if self.behind(2) == As || self.behind(2) == What && !self.is_chinese() {
            return;
        }
        if self.now.subject.is_none() {
            let is_in_sentence = self.context.subject_in == self.context.sentence;
            let Some(&seat) = self.context.others(self.context.subject).first().filter(|_| is_in_sentence)
            else {
                // "Saying 4 is sus is easy" asserts no more than "not saying 4 is sus".
                let is_quoted = self.ahead(1).group().is_some() && !self.now.is_about_it;
                let is_mentioned = self.now.polarity != Polarity::Affirmed || is_quoted;
                self.now.stance.voice = if is_mentioned { Voice::Void } else { Voice::Own };
                return;
            };
            (self.now.subject, self.now.who) = (Some(Seats::one(seat)), Some(Who::Seat(seat)));
        }
        let is_denied = self.now.polarity != Polarity::Affirmed && self.now.scene.is_empty();
        let is_foretold = self.now.is_unreal && self.has_third_party_subject();
        let voice = if is_denied || is_foretold { Voice::Void } else { self.voice_of_subject() };
        let is_hedged = self.now.is_unreal;
        self.embed(Stance { voice, is_hedged, ..Stance::default() }, self.now.subject, Polarity::Affirmed);
    }

    pub(super) fn read_rumour(&mut self) {
        let mut sources = Seats::default();
        if self.ahead(0) == AccordingTo {
            sources = self.take_object().map(|seats| self.context.others(seats)).unwrap_or_default();
            if sources.is_empty() {
                return;
            }
            self.context.mention(sources, &[]);
        }
        let subject = self.context.others(self.now.subject.unwrap_or_default());
        let voice =
            if self.now.polarity == Polarity::Affirmed { Voice::Reported(sources) } else { Voice::Void };
        self.embed(Stance { voice, ..Stance::default() }, Some(subject), Polarity::Affirmed);
    }

    pub(super) fn read_judgement(&mut self) {
        let vouches = self.ahead(0) == Vouches;
        let verb = if vouches { Trusts } else { self.ahead(0) };
        let judgement = match (verb, self.now.polarity) {
            (_, Polarity::Denied) if vouches => None,
            (Trusts, Polarity::Affirmed) => Some(ClaimKind::Innocent),
            (Trusts, Polarity::Denied) | (_, Polarity::Affirmed) => Some(ClaimKind::Suspect),
            _ => None,
        };
        let voice = self.voice_of_judge();
        let stance = Stance { voice, is_hedged: voice == Voice::Own, ..Stance::default() };
        let object = self.people_after(|word| matches!(word, Possessive | Be | Colon | Towards | At));
        if let Some((group, steps)) = object {
            // "Trust me" and "9 can vouch for me" clear nobody.
            let judgement = judgement.filter(|_| verb != Trusts || !group.is(Who::Me));
            let is_story =
                matches!([1, 2].map(|it| self.ahead(steps + it)), [Story, _] | [Possessive, Story]);
            let disbelieves = verb == Trusts && is_story && judgement == Some(ClaimKind::Suspect);
            let judgement = if disbelieves { Some(ClaimKind::Lying) } else { judgement };
            let source = self.context.fresh_source().filter(|_| verb == Trusts && group.is(Who::He));
            let polarity = if verb == Trusts { self.now.polarity } else { Polarity::Affirmed };
            let voice = if judgement.is_none() && verb != Trusts { Voice::Void } else { voice };
            self.embed(Stance { voice, ..stance }, None, polarity);
            // "保4号的人" is about whoever does so.
            let is_relative = self.ahead(steps + 1) == Possessive && self.ahead(steps + 2).group().is_some();
            self.now.judgement = judgement.filter(|_| !is_relative);
            self.context.mention(source.unwrap_or_default(), &[]);
            self.at += steps - 1;
        } else if matches!(self.ahead(1), It | Killer | Role(_)) {
            self.embed(stance, None, self.now.polarity);
        } else if let Some(kind) = judgement {
            // "3号我信" and "我对3号有怀疑" name the object first.
            let is_topic = self.now.who == Some(Who::Me)
                && matches!(self.behind(1), People(_) | Not)
                && self.is_chinese()
                && self.ahead(1).ends_statement();
            let seats = self.now.fronted.or(is_topic.then(|| self.context.focus())).unwrap_or_default();
            let has_story =
                self.tokens[self.at.saturating_sub(MAX_GAP_WORDS)..self.at].iter().any(|it| it.word == Story);
            let disbelieves = verb == Trusts && kind == ClaimKind::Suspect && has_story;
            let kind = if disbelieves { ClaimKind::Lying } else { kind };
            let outer = std::mem::replace(&mut self.now.stance, stance);
            self.claim_each(kind, self.context.others(seats));
            self.now.stance = outer;
            self.now.is_complete = true;
        }
    }

    fn voice_of_judge(&self) -> Voice {
        // "Be careful about trusting 3" and "7 tried to blame me".
        let is_only_tried = self.now.is_unreal && self.ahead(0) == Accuses && self.has_third_party_subject();
        if self.behind(1) == Towards && !self.is_chinese() || is_only_tried {
            return Voice::Void;
        }
        let is_advised = matches!(self.ahead(0), Trusts | Vouches)
            && matches!(self.now.who, Some(Who::You | Who::Everyone));
        if self.ahead(0) == Accuses && self.now.subject.is_none() {
            let accusers = self.context.others(self.context.subject);
            return if accusers.is_empty() { Voice::Void } else { Voice::Reported(accusers) };
        }
        if is_advised || self.now.is_complete { Voice::Own } else { self.voice_of_subject() }
    }

    pub(super) fn end_judgement(&mut self) {
        let Some(kind) = self.now.judgement.take().filter(|_| !self.now.is_complete) else { return };
        let seats = self.now.subject.unwrap_or_default();
        let is_own = self.now.stance.voice == Voice::Own;
        self.claim_each(kind, if is_own { self.context.others(seats) } else { seats });
        self.now.is_complete = true;
        // What "and" adds is said of the judge again: "I trust 3 and suspect 5".
        let judges =
            if let Voice::Reported(judges) = self.now.stance.voice { judges } else { self.context.speaker };
        self.now.who = if is_own { Some(Who::Me) } else { Some(Who::Someone) };
        (self.now.subject, self.now.stance) = (Some(judges), Stance::default());
    }
}
