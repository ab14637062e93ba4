//! What a player is called: suspicious, innocent, a liar, the killer, or a role.

use super::Parser;
use super::statement::{Polarity, Voice};
use crate::claim::ClaimKind;
use crate::findings::Finding;
use crate::word::Word::*;
use crate::word::{Role, Seats, Who, Word};

/// How far "是" may stand from its noun: "我是个普普通通的虾".
const MAX_EPITHET_WORDS: usize = 6;

impl Parser<'_> {
    pub(super) fn read_verdict(&mut self) {
        let word = self.ahead(0);
        let (affirmed, denied) = match word {
            Suspicious => (ClaimKind::Suspect, Some(ClaimKind::Innocent)),
            Bad => (ClaimKind::Suspect, None),
            Lie | False => (ClaimKind::Lying, Some(ClaimKind::Innocent)),
            True => (ClaimKind::Innocent, Some(ClaimKind::Lying)),
            _ => (ClaimKind::Innocent, None),
        };
        let is_foretold = word == Lie && self.now.is_unreal && self.now.polarity == Polarity::Affirmed;
        let is_one_option = self.ahead(1) == Or && self.ahead(2) == Other;
        if is_foretold || is_one_option || !self.is_said_of_a_player(word) {
            return self.read_unknown();
        }
        let scene = self.now.scene;
        let is_told = scene.victims.is_some() || !scene.is_empty() && self.behind(1) == Be;
        let ends_report = matches!(word, False | True) && is_told;
        self.end_scene_before_verdict();
        // In "4's claim that 3 killed 5 is false", the verdict is on 4.
        if let Voice::Reported(sources) = self.now.stance.voice
            && ends_report
        {
            (self.now.subject, self.now.stance.voice) = (Some(sources), Voice::Own);
        }
        // "4号给3号发金水".
        let cleared = self.context.others(self.now.fronted.unwrap_or_default());
        if word == Innocent && self.has_third_party_subject() && !cleared.is_empty() {
            self.now.stance.voice = Voice::Reported(self.actors());
            self.now.subject = Some(cleared);
        }
        let seats = self.judged(word);
        self.give_verdict(seats, Some(affirmed), denied);
        // What a lie was about is not so.
        self.now.is_unreal |= word == Lie && self.ahead(1) == Towards;
    }

    /// Words such as "good" and "fake" are mostly about other things.
    fn is_said_of_a_player(&self, word: Word) -> bool {
        let (before, next) = (self.behind(1), self.ahead(1));
        let is_linked =
            matches!(before, Be | People(_) | Colon | Not | Maybe | Story | Possessive | Think | As);
        let is_last = next.ends_statement() || matches!(next, Possessive | People(_) | Vote | Skip | See);
        let has_subject = self.now.who.is_some() || self.previous.is_lone_seats && self.at == 0;
        let is_heading = self.at == 0 && next == Colon;
        match word {
            Good | Bad => is_heading || has_subject && (is_linked || self.at == self.part) && is_last,
            False => {
                is_last && (is_linked || has_subject || self.at == 0 && self.is_chinese())
                    || matches!(before, Be | Story)
            }
            True => {
                has_subject
                    || before == Story
                    || self.now.is_about_it && [before, self.behind(2)].contains(&Not)
            }
            // "嫌疑可以排除" and "嫌疑不高" take the suspicion back.
            Suspicious => !self.is_chinese() || !matches!(next, Innocent | Trusts | Vouches | Not),
            // "Confirmed crab" clears nobody.
            Innocent
                if matches!(next, Role(Role::Crab | Role::Octopus | Role::Fish) | Killer | Lie | Die) =>
            {
                false
            }
            Innocent => {
                let is_placed =
                    is_linked || self.at == self.part || self.is_chinese() || matches!(before, As | Do);
                !self.now.is_about_it
                    && is_placed
                    && (is_linked || is_last || matches!(next, Colon | Be | At))
            }
            _ => true,
        }
    }

    /// In "3号在货舱假装做任务", both the room and the verdict count, and a negation denies only the room.
    fn end_scene_before_verdict(&mut self) {
        if !self.now.scene.is_empty() && self.now.subject.is_some() {
            self.end_scene();
            self.now.polarity = Polarity::Affirmed;
        }
    }

    pub(super) fn read_noun(&mut self) {
        let word = self.ahead(0);
        let is_own =
            self.now.subject.is_none() && (self.ahead(1) == Here || matches!(self.behind(1), As | Identity));
        let seats = if is_own {
            self.context.speaker
        } else if let Some(seats) = self.named_after(word) {
            seats
        } else if self.is_predicate_noun() {
            self.end_scene_before_verdict();
            self.judged(word)
        } else {
            if self.now.who.is_none() || self.at == self.part || self.behind(1) == Colon {
                self.drop_subject();
                // The lobsters who are told to vote are the listeners.
                self.now.who = Some(if word == Role(Role::Lobster) { Who::Everyone } else { Who::Someone });
            }
            return self.read_unknown();
        };
        match word {
            Role(role) => self.give_role(seats, role),
            _ => self.name_killer(seats),
        }
    }

    fn is_predicate_noun(&self) -> bool {
        let (before, next) = (self.behind(1), self.ahead(1));
        let is_last =
            next.ends_statement() || matches!(next, Or | Identity | Role(_) | Possessive | Vote | Skip);
        match before {
            // "说2号是蟹的人".
            _ if next == Possessive && self.ahead(2).group().is_some_and(|it| it.is(Who::Someone)) => false,
            Be => is_last || self.now.subject.is_some() || self.now.is_about_it || !self.is_chinese(),
            // A role that stands alone is that of the seat just named, or the speaker's.
            Stop if !matches!(self.ahead(0), Killer | Role(Role::Crab)) => {
                is_last && (self.previous.is_lone_seats || self.context.focus().is_empty())
            }
            Other => {
                self.behind(2) == Be && self.now.who == Some(Who::Me) && self.ahead(0) == Role(Role::Lobster)
            }
            Not | Maybe | Good | Innocent if matches!(self.behind(2), Be | Not | Maybe) => true,
            Possessive => {
                is_last && (!self.is_chinese() || (2..=MAX_EPITHET_WORDS).any(|it| self.behind(it) == Be))
            }
            _ => {
                is_last
                    && matches!(
                        before,
                        People(_)
                            | Colon
                            | Not
                            | Maybe
                            | Say
                            | As
                            | Or
                            | And
                            | Stop
                            | Innocent
                            | Do
                            | Identity
                    )
            }
        }
    }

    fn name_killer(&mut self, seats: Seats) {
        let is_guess = (self.is_guess() || self.ahead(1) == Softener) && self.now.stance.voice == Voice::Own;
        let is_certain = !is_guess && !self.now.is_choice && !self.now.is_unreal && self.ahead(1) != Or;
        let kind = if is_certain { ClaimKind::Killed } else { ClaimKind::Suspect };
        self.give_verdict(seats, Some(kind), Some(ClaimKind::Innocent));
    }

    fn give_role(&mut self, seats: Seats, role: Role) {
        let is_certain = !self.now.is_choice && self.ahead(1) != Or && self.behind(1) != Or;
        let is_affirmed = self.now.polarity == Polarity::Affirmed;
        let (affirmed, denied) = match role {
            Role::Crab | Role::Octopus => (Some(ClaimKind::Suspect), Some(ClaimKind::Innocent)),
            Role::Lobster => (is_certain.then_some(ClaimKind::Innocent), Some(ClaimKind::Suspect)),
            Role::Generic => (is_certain.then_some(ClaimKind::Innocent), None),
            _ => (None, None),
        };
        self.settle_voice();
        let tellers =
            if let Voice::Reported(sources) = self.now.stance.voice { sources } else { self.context.speaker };
        let has_role = |seat| is_affirmed && is_certain && (tellers.contains(seat) || affirmed.is_none());
        let holders: Seats = seats.iter().filter(|&seat| has_role(seat)).copied().collect();
        for &seat in holders.iter() {
            self.claim(Finding { role: Some(role), ..Finding::new(ClaimKind::Role, seat) });
        }
        self.give_verdict(seats.without(&holders), affirmed, denied);
    }

    /// Who a verdict is about.
    fn judged(&mut self, word: Word) -> Seats {
        if let Some(seats) = self.named_after(word) {
            return seats;
        }
        if let Some(fronted) = self.now.fronted.filter(|_| !self.has_third_party_subject()) {
            return fronted;
        }
        if let Some(seats) = self.now.subject {
            return seats;
        }
        let is_in_sentence = self.context.subject_in == self.context.sentence;
        let others = self.context.others(self.context.subject);
        let source = self.context.fresh_source().filter(|_| !self.previous.is_lone_seats);
        let is_about_self =
            matches!(word, Innocent | Role(_)) && !matches!(word, Role(Role::Crab | Role::Octopus));
        let focus = self.context.focus();
        match source {
            Some(source) if matches!(word, Lie | False) || word == Suspicious && is_in_sentence => source,
            _ if is_in_sentence && !others.is_empty() => others,
            _ if focus.is_empty() && is_about_self && !self.now.is_about_it => self.context.speaker,
            _ => focus,
        }
    }

    /// "The killer is 3", "最可疑的是3号" and "sus: 3".
    fn named_after(&mut self, word: Word) -> Option<Seats> {
        let is_gap = |word: Word| {
            let is_vague = word.group().is_some_and(|group| group.is(Who::Someone));
            is_vague || matches!(word, Be | Colon | Possessive | At | Not | Maybe | Do | Will | Or)
        };
        let (group, steps) = self.people_after(is_gap)?;
        let gap = &self.tokens[self.at + 1..self.at + steps];
        let has = |word| gap.iter().any(|token| token.word == word);
        let is_linked = has(Be) || has(Colon);
        let begins_part = self.now.is_subject_kept && self.at == self.part && is_linked;
        let is_free = begins_part
            || !self.has_third_party_subject() && (self.behind(1) != Be || self.now.subject.is_none());
        let is_adjacent = self.now.subject.is_none() && !matches!(word, Lie | False | True | Good | Bad);
        let begins_statement = self.ahead(steps + 1).is_predicate() || self.ahead(steps + 1) == Possessive;
        // "It is suspicious that 3 ran" is about 3 all the same.
        let is_extraposed = self.now.is_about_it && word == Suspicious && gap.is_empty();
        if !is_free || !(is_linked || is_adjacent) || begins_statement && !is_extraposed {
            return None;
        }
        let seats = self.context.subject(group, &[]);
        self.now.is_choice |= group.is_choice || has(Or) || has(At) && seats.len() > 1;
        self.now.is_possible |= has(Maybe);
        if has(Not) {
            self.now.polarity = Polarity::Denied;
        }
        self.context.mention(seats, &[]);
        (self.context.subject, self.context.subject_in) = (seats, self.context.sentence);
        (self.now.subject, self.now.who) = (Some(seats), group.members.first().copied());
        self.at += steps;
        Some(seats)
    }

    /// A verdict that comes after a report, and not inside it, is the speaker's own.
    pub(super) fn settle_voice(&mut self) {
        if self.now.stance.is_inherited && self.part == 0 {
            self.now.stance.voice = Voice::Own;
        }
    }

    pub(super) fn give_verdict(
        &mut self,
        seats: Seats,
        affirmed: Option<ClaimKind>,
        denied: Option<ClaimKind>,
    ) {
        self.settle_voice();
        let kind = match self.now.polarity {
            Polarity::Affirmed => affirmed,
            // "不是蟹就是章鱼" is a choice, and no denial.
            Polarity::Denied if self.is_chinese() && self.ahead(1) == Be => None,
            Polarity::Denied => denied,
            Polarity::Unclear => None,
        };
        // Each of "3 or 5 is the crab" is a suspect, but nothing else holds for each of a choice.
        let is_open =
            self.now.is_choice && (self.now.polarity == Polarity::Affirmed || kind == Some(ClaimKind::Lying));
        let kind = match kind {
            Some(ClaimKind::Suspect) if seats.len() > 1 => kind,
            _ if is_open => None,
            _ => kind,
        };
        if let Some(kind) = kind {
            // "I know that I look suspicious" accuses nobody.
            let is_blame = matches!(kind, ClaimKind::Suspect | ClaimKind::Lying);
            let spares_speaker = is_blame && self.now.stance.voice == Voice::Own;
            self.claim_each(kind, if spares_speaker { self.context.others(seats) } else { seats });
        }
        self.end_verdict();
    }

    pub(super) fn end_verdict(&mut self) {
        self.now.is_complete = true;
        // "3 is not a crab or the octopus" denies both.
        if self.ahead(1) != Or {
            self.now.polarity = Polarity::Affirmed;
        }
    }
}
