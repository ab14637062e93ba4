//! Decides who a statement is about, and who is spoken to.

use super::statement::{Polarity, Scene, Stance, Statement, Voice};
use super::{MAX_GAP_WORDS, Parser};
use crate::claim::ClaimKind;
use crate::clauses::Clause;
use crate::word::Word::*;
use crate::word::{Group, Seat, Seats, Who, word_at};

impl<'a> Parser<'a> {
    /// "3, you lied", "3号你撒谎" and "You lied, 3".
    pub(super) fn find_addressee(&mut self, clause: &Clause<'a>, following: Option<&Clause<'a>>) {
        let leading = clause.tokens[0].word.group().filter(Group::is_all_seats);
        let is_you = |at| word_at(clause.tokens, at).group().is_some_and(|group| group.is(Who::You));
        let is_asked =
            matches!(word_at(clause.tokens, 1), Where | Why | What | Be | Do) && (is_you(2) || is_you(3));
        let speaks_to_them = clause.names(Who::You) || clause.tokens[0].word == It;
        let trailing =
            following.and_then(Clause::lone_seats).filter(|_| speaks_to_them && !self.previous.is_lone_seats);
        let last = clause.tokens.len() - 1;
        let closing = clause.tokens[last]
            .word
            .group()
            .filter(|group| group.is_all_seats() && is_you(last.wrapping_sub(1)));
        let leading = leading.filter(|_| is_you(1) || is_asked);
        let Some(group) = clause.lone_seats().or(leading).or(closing).or(trailing) else {
            return;
        };
        let seats = self.context.subject(group, &[]);
        self.context.address(seats);
        self.context.mention(seats, &[]);
    }

    /// Reads people whom no earlier word has taken as its object.
    pub(super) fn read_person(&mut self, group: Group) {
        if self.is_only_mentioned() {
            let subject = self.actors();
            let seats = self.context.object(group, &subject);
            return self.context.mention(seats, &subject);
        }
        let scene = self.now.scene;
        let taken = scene.company.and(&scene.maybe_company).and(&scene.victims.unwrap_or_default());
        let is_late = self.is_late_subject();
        let seats = self.subject_seats(group, if is_late { &taken } else { &[] });
        if self.now.who == Some(Who::Victim) && matches!(self.behind(1), Be | Colon) {
            return self.name_victim(seats);
        }
        if !is_late {
            self.begin_statement();
        }
        self.review_stance(group, seats);
        self.now.subject = Some(seats);
        self.now.who = group.members.first().copied();
        self.now.is_choice |= group.is_choice;
        self.now.is_about_it = false;
        self.now.is_subject_kept = false;
        self.now.awaits_subject = false;
        self.context.mention(seats, &[]);
        if self.now.stance.voice == Voice::Own && group.is_all_seats() {
            self.context.source = None;
        }
        self.read_identification(group, seats);
        self.read_party(seats);
        self.read_chant(seats);
        (self.context.subject, self.context.subject_in) = (seats, self.context.sentence);
    }

    fn subject_seats(&self, group: Group, taken: &[Seat]) -> Seats {
        // In "4 says 3 did it, but he is lying", it is 4 who lies.
        let is_lie = (1..=3).any(|steps| matches!(self.ahead(steps), Lie | False));
        let source =
            self.context.fresh_source().filter(|_| group.is(Who::He) && is_lie && !self.now.awaits_subject);
        source.unwrap_or_else(|| self.context.subject(group, taken))
    }

    /// The owner of a thing, or the object of a verb that the lexicon does not have.
    fn is_only_mentioned(&self) -> bool {
        let has_subject = self.now.subject.is_some_and(|seats| !seats.is_empty()) && self.at > self.part;
        let (before, next) = (self.behind(1), self.ahead(1));
        if self.now.awaits_subject {
            return false;
        }
        if next == Possessive && !self.is_chinese() && before == Be && self.behind(2) != It {
            return true;
        }
        if next == Possessive {
            return has_subject && (before == Be || !matches!(self.ahead(2), Story | Vote));
        }
        let is_predicated = next.is_predicate() || matches!(next, At | AndWith) && self.is_chinese();
        // In "I came by 6 near the body", the place is more likely that of 6.
        let is_placed = self.now.who == Some(Who::Me) && matches!(next, Near | At);
        has_subject && matches!(before, Other | Lie | Go | Oneself) && !is_predicated && !is_placed
    }

    /// "杀5号的是3号", "the only one in the lab was 3".
    fn is_late_subject(&self) -> bool {
        let has_subject = self.now.subject.is_some_and(|seats| !seats.is_empty()) && self.at > self.part;
        let is_led = matches!(self.behind(1), Be | Colon | Near | See | Room(_))
            || self.behind(1) == Not && matches!(self.behind(2), Be | Room(_));
        let stands_last = !self.ahead(1).is_predicate() || self.is_chinese();
        !has_subject && !self.now.scene.is_empty() && is_led && stands_last
    }

    fn begin_statement(&mut self) {
        let is_first = self.now.who.is_none() && !self.now.is_complete && self.now.scene.is_empty();
        let is_continued = self.now.awaits_subject || is_first && self.now.polarity != Polarity::Unclear;
        let old_subject = self.now.subject.map(|seats| self.context.others(seats));
        let is_cleft = self.behind(1) == Be
            && (self.is_chinese() || matches!(self.ahead(0).group(), Some(it) if !it.is_all_seats()));
        let old_subject = old_subject.filter(|seats| !seats.is_empty() && is_cleft);
        if is_continued {
            // "Will" reaches past a new subject only in a wish or a plan.
            self.now.is_unreal &= self.behind(1) == Want || self.now.is_of_another_round;
        } else {
            // In "I know it isn't 3" and "5号不是3号杀的", the negation is still to be applied.
            let is_denied = self.now.polarity == Polarity::Denied
                && self.now.scene.is_empty()
                && (1..=3).any(|steps| self.behind(steps) == Not)
                && (1..=3).any(|steps| self.behind(steps) == Be);
            self.end_statement();
            let Statement { stance, is_of_another_round, .. } = self.now;

            let polarity = if is_denied { Polarity::Denied } else { Polarity::Affirmed };
            let is_linked = self.at == self.part;
            let stance = if is_linked { stance } else { Stance::default() };
            let is_of_another_round = is_of_another_round && is_linked;
            // In "5号是3号杀的", the old subject is the victim.
            self.now = Statement {
                stance,
                polarity,
                is_of_another_round,
                fronted: old_subject,
                ..Statement::default()
            };
        }
    }

    /// A new subject ends a report that has run on, unless it plainly belongs to it.
    fn review_stance(&mut self, group: Group, seats: Seats) {
        if self.now.stance.is_inherited {
            let is_pronoun = group.is(Who::He) || group.is(Who::They);
            let has_speaker = seats.iter().any(|&seat| self.context.is_speaker(seat));
            let is_conjoined = self.behind(1) == And && !has_speaker;
            let is_reported =
                matches!(self.now.stance.voice, Voice::Reported(_)) && (is_pronoun || is_conjoined);
            let voice = if is_reported { self.now.stance.voice } else { Voice::Own };
            self.now.stance = Stance { voice, is_inherited: is_reported, ..Stance::default() };
        }
    }

    /// "It's 3", "not me", "could be 4" and "就是他" say who the killer is, without the word.
    fn read_identification(&mut self, group: Group, seats: Seats) {
        let was_excluding = std::mem::take(&mut self.previous.is_exclusion);
        let it = (2..=MAX_GAP_WORDS)
            .find(|&steps| self.behind(steps) == It && matches!(self.behind(steps - 1), Be | Not | Maybe));
        let lead = &self.tokens[it.map_or(self.part, |steps| self.at - steps)..self.at];
        let is_last = self.ahead(1).ends_statement() || self.ahead(1).group().is_some() && !self.is_chinese();
        if lead.len() > MAX_GAP_WORDS + 2 || !is_last {
            return;
        }
        let has = |word| lead.iter().any(|token| token.word == word);
        let is_small = |word| match word {
            People(group) => group.is(Who::Me) && (has(Think) || has(It)),
            _ => matches!(word, It | Be | Not | Maybe | Think | Will | Do | Or),
        };
        let is_marked = has(Be) || has(Not) || has(Maybe) || has(Think) || self.now.is_choice;
        // After a comma, "not 5" may only correct what came before it.
        let stands_alone = self.is_independent && self.part == 0
            || was_excluding
            || !group.is_all_seats() && !self.previous.is_cleft;
        let is_whole = has(It) || has(Think) || has(Maybe) && has(Be) || stands_alone;
        if !is_marked || !is_whole || !lead.iter().all(|token| is_small(token.word)) {
            return;
        }
        // "It was just me and 4" names company.
        if self.now.polarity == Polarity::Affirmed && self.context.others(seats) != seats {
            return;
        }
        self.previous.is_exclusion = self.now.polarity == Polarity::Denied;
        self.give_verdict(seats, Some(ClaimKind::Suspect), Some(ClaimKind::Innocent));
    }

    /// "There were three of us in cargo: me, 7 and 8."
    fn read_party(&mut self, seats: Seats) {
        let has_speaker = self.context.others(seats).len() < seats.len();
        let stands_alone = matches!(self.behind(1), Stop | Colon | Be) && self.ahead(1) == Stop;
        let is_placed =
            self.context.whereabouts.is_some() && self.context.subject_in == self.context.sentence;
        self.now.scene.is_together |= seats.len() > 1 && has_speaker && stands_alone && is_placed;
    }

    /// "Nobody was in the lab except 4".
    pub(super) fn read_exception(&mut self) {
        let is_denial = self.now.who == Some(Who::Nobody);
        if let Some(seats) = self.take_object().filter(|_| is_denial) {
            self.now.subject = Some(seats);
        }
    }

    pub(super) fn read_it(&mut self) {
        // In "4 says I killed, and that is false", the report is over.
        let is_reported = matches!(self.now.stance.voice, Voice::Reported(_));
        if is_reported && self.now.stance.is_inherited && self.at == self.part {
            self.now = Statement::default();
        }
        self.now.is_about_it |= self.now.subject.is_none();
    }

    pub(super) fn read_thing(&mut self) {
        if self.now.subject.is_none() || self.at == self.part {
            self.drop_subject();
        }
    }

    /// "Who" is the last one named, and the "谁" of "谁投3号谁是蟹" is anyone.
    pub(super) fn read_whoever(&mut self) {
        // In "it was 2, not me, who was there", the last one named is not meant.
        if self.at == 0 && self.previous.is_correction {
            return self.drop_subject();
        }
        if self.at == 0 && self.previous.ends_in_seat && !self.is_chinese() {
            self.context.subject = self.context.latest;
        }
        if self.is_chinese()
            && self.ahead(1).is_predicate()
            && (self.at == 0 || self.now.who == Some(Who::Someone))
        {
            self.drop_subject();
            (self.now.who, self.now.is_complete) = (Some(Who::Someone), false);
        }
    }

    pub(super) fn read_auxiliary(&mut self) {
        // "The lab was empty" and "hiding is suspicious" are about no player.
        let follows_thing = (matches!(self.behind(1), Other | Task | Room(_) | Skip | Vote)
            || self.behind(2) == Towards)
            && !self.is_chinese();
        let has_late_subject = self.ahead(1).group().is_some();
        if follows_thing && (self.now.subject.is_none() || self.now.is_subject_kept) && !has_late_subject {
            self.now.scene = Scene::default();
            self.drop_subject();
        }
        // "I believe 3 is" begins a statement, and does not vouch for 3.
        if self.now.judgement == Some(ClaimKind::Innocent) {
            self.now.judgement = None;
        }
    }

    /// What follows is about no player, until one is named.
    pub(super) fn drop_subject(&mut self) {
        self.end_statement();
        (self.now.subject, self.now.who) = (Some(Seats::default()), None);
    }
}
