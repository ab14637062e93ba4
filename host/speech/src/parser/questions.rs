//! Who a question is put to or about, and what it asks for.

use super::Parser;
use crate::claim::ClaimKind;
use crate::clauses::Clause;
use crate::findings::Finding;
use crate::word::Word::*;
use crate::word::{Role, Seats, Who, Word};

impl<'a> Parser<'a> {
    pub(super) fn read_question(&mut self, clause: &Clause<'a>) {
        let topic = topic(clause);
        let asked = self.context.others(self.asked(clause, topic));
        let room = clause.tokens.iter().find_map(|token| token.word.room());
        let named = self.named_seats(clause).without(&asked);
        let other =
            named.first().copied().filter(|_| matches!(topic, Some(ClaimKind::Killed | ClaimKind::With)));
        for &seat in asked.iter() {
            let question = Finding::new(ClaimKind::Question, seat);
            self.findings.add(Finding { topic, room, other, span: self.span(), ..question });
        }
    }

    fn named_seats(&self, clause: &Clause<'a>) -> Seats {
        let groups = clause.tokens.iter().filter_map(|token| token.word.group());
        groups.fold(Seats::default(), |seats, group| seats.and(&self.context.subject(group, &[])))
    }

    fn asked(&self, clause: &Clause<'a>, topic: Option<ClaimKind>) -> Seats {
        let context = &self.context;
        if context.addressed_in == context.sentence {
            return context.addressee;
        }
        let is_demand = clause.has(Explain);
        let is_asker =
            |word: Word| is_demand && word.group().is_some_and(|it| it.is(Who::Me) || it.is(Who::We));
        // "Has anyone seen 8?" asks about 8.
        let is_anyone = |word: Word| word.group().is_some_and(|it| it.is(Who::Someone));
        let has_seat =
            clause.tokens.iter().any(|token| token.word.group().is_some_and(|it| it.is_all_seats()));
        let is_person =
            |word: Word| word.group().is_some() && !is_asker(word) && !(has_seat && is_anyone(word));
        let Some(first) = clause.tokens.iter().position(|token| is_person(token.word)) else {
            let is_speaker_explaining = clause.names(Who::Me) && !clause.has_question_mark;
            let wants_reason = is_demand && !is_speaker_explaining || clause.has(Why);
            let is_bare_demand = clause.has_question_mark || clause.tokens.len() == 1 && !self.is_chinese();
            return if wants_reason && is_bare_demand { context.focus() } else { Seats::default() };
        };
        // "Who killed 5?" is put to nobody.
        let asks_who = clause.tokens[..first].windows(2).any(|pair| {
            pair[0].word == What
                && !matches!(pair[1].word, Be | Do | Will | Maybe | Towards | Other | Room(_))
        });
        match clause.tokens[first].word.group() {
            Some(group)
                if group.is(Who::You)
                    && context.is_fresh(context.addressed_in)
                    && context.addressed_in > 0 =>
            {
                context.addressee
            }
            Some(group) if group.is(Who::You) && (topic.is_some() || is_demand || clause.has(Why)) => {
                context.focus()
            }
            Some(group) if !asks_who && !group.is(Who::We) && !group.is(Who::Victim) => {
                context.subject(group, &[]).without(&context.dead)
            }
            _ => Seats::default(),
        }
    }
}

fn topic(clause: &Clause<'_>) -> Option<ClaimKind> {
    let has = |is_wanted: fn(Word) -> bool| clause.tokens.iter().any(|token| is_wanted(token.word));
    let kind = if clause.has(Why) {
        return None;
    } else if clause.has(Where) {
        ClaimKind::InRoom
    } else if has(|word| matches!(word, Kill | Killed | Killer)) {
        ClaimKind::Killed
    } else if has(|word| matches!(word, Body(_))) {
        ClaimKind::NearBody
    } else if has(|word| matches!(word, With | Together | Near)) {
        ClaimKind::With
    } else if has(|word| matches!(word, Room(_))) {
        ClaimKind::InRoom
    } else if clause.has(Lie) {
        ClaimKind::Lying
    } else if has(|word| matches!(word, Suspicious | Role(Role::Crab | Role::Octopus))) {
        ClaimKind::Suspect
    } else if has(|word| matches!(word, Identity | Role(_))) {
        ClaimKind::Role
    } else if clause.has(Vote) {
        ClaimKind::VotesFor
    } else {
        return None;
    };
    Some(kind)
}
