//! Kills, deaths and bodies.

use super::Parser;
use super::statement::{Polarity, Scene, Voice};
use crate::claim::ClaimKind;
use crate::findings::Finding;
use crate::word::Word::*;
use crate::word::{Group, RoomIndex, Seat, Seats, Who};

impl Parser<'_> {
    pub(super) fn read_kill(&mut self) {
        // "This kill" is a thing, and no deed of the subject.
        if self.ahead(0) == Kill && !self.is_chinese() && matches!(self.behind(1), It | At) {
            return;
        }
        if self.now.scene.victims.is_some() {
            self.end_scene();
        }
        let follows_be = self.behind(1) == Be || self.behind(1) == Not && self.behind(2) == Be;
        let has_object = self.ahead(1).group().is_some();
        if self.ahead(0) == Killed && !has_object && (follows_be || self.ahead(1) == By) {
            let victims = self.now.subject.unwrap_or_else(|| self.context.focus());
            (self.now.subject, self.now.who) = (Some(Seats::default()), None);
            self.now.scene.victims = Some(victims);
            self.context.subject = Seats::default();
            self.context.note_body();
            return self.context.note_dead(victims);
        }
        if self.ahead(1) == Possessive && self.ahead(2).group().is_some_and(|group| group.is_all_seats()) {
            self.at += 1;
        }
        if self.ahead(1).group().is_some_and(|group| group.is(Who::Nobody)) {
            self.now.polarity = Polarity::Denied;
        }
        let named = self.take_object().filter(|seats| !seats.is_empty());
        self.now.scene.victims = Some(named.or(self.now.fronted).unwrap_or_default());
        // "杀人的嫌疑" and "杀人的理由" assert no kill.
        if self.ahead(1) == Possessive && self.is_chinese() {
            self.now.is_possible |= self.ahead(2) == Suspicious;
            self.now.is_unreal |= matches!(self.ahead(2), Other | Thing | Story);
            // "杀5号的人是6号".
            if self.ahead(2).group().is_some_and(|group| group.is(Who::Someone))
                && matches!(self.ahead(3), Be | Not)
            {
                self.at += 2;
            }
        }
    }

    /// "5号被3号杀了".
    pub(super) fn read_passive(&mut self) {
        self.end_scene_before_passive();
        self.now.fronted = Some(self.context.others(self.actors()));
        (self.now.subject, self.now.who) = (Some(Seats::default()), None);
        self.now.awaits_subject = true;
    }

    /// In "5号在实验室被杀", the room belongs to the kill.
    fn end_scene_before_passive(&mut self) {
        let rooms = std::mem::take(&mut self.now.scene.rooms);
        self.end_scene();
        self.now.stance.room = rooms.last().copied().or(self.now.stance.room);
    }

    /// "Killed by 3", or else "by" as in "by 5's body".
    pub(super) fn read_agent(&mut self) {
        let is_passive = self.now.scene.victims.is_some() && self.now.who.is_none();
        match self.ahead(1).group() {
            Some(group) if is_passive => {
                let killers = self.context.subject(group, &[]);
                self.context.mention(killers, &[]);
                (self.now.subject, self.context.subject) = (Some(killers), killers);
                self.now.is_choice |= group.is_choice;
                self.at += 1;
            }
            _ => drop(self.take_object()),
        }
    }

    pub(super) fn read_death(&mut self) {
        // "死的是二号".
        if self.ahead(1) == Possessive
            && let Some((group, steps)) = self.people_after(|word| matches!(word, Possessive | Be))
            && self.ahead(steps - 1) == Be
        {
            self.at += steps;
            return self.name_victim(self.context.subject(group, &[]));
        }
        let is_said_of_subject = match self.behind(1) {
            People(group) => !group.is(Who::Me),
            Room(_) => self.is_chinese(),
            word => matches!(word, Be | Possessive),
        };
        if is_said_of_subject {
            self.now.scene = Scene::default();
            self.context.note_dead(self.now.subject.unwrap_or_default());
            self.context.subject = Seats::default();
            self.context.note_body();
        }
        // "I was in the lab at the time of the kill" is still about the speaker.
        if is_said_of_subject || self.now.subject.is_none() || self.at == self.part {
            self.drop_subject();
        }
    }

    /// "I found 5 in the lab" is more likely about a body than about where 5 has been.
    pub(super) fn finds_body(&self) -> bool {
        matches!([1, 2, 3].map(|steps| self.ahead(steps)), [People(_), At, Room(_)])
            && self.ahead(4).ends_statement()
    }

    pub(super) fn read_finding(&mut self) {
        let found = self.take_object().unwrap_or_default();
        self.drop_subject();
        self.context.subject = Seats::default();
        self.name_victim(found);
    }

    pub(super) fn name_victim(&mut self, victims: Seats) {
        self.context.note_body();
        self.context.note_dead(victims);
        if let Some(crime) = self.findings.last_crime() {
            crime.other = crime.other.or(victims.without(&[crime.about]).first().copied());
        }
    }

    pub(super) fn read_body(&mut self, owner: Option<Who>) {
        let owner = owner.map(Group::one);
        let owners = owner.map(|group| self.context.object(group, &self.actors())).unwrap_or_default();
        self.context.mention(owners, &self.actors());
        self.context.note_dead(owners);
        self.context.note_body();
        let body = Some(owners.first().copied());
        let is_with = self.behind(1) == AndWith && matches!(self.ahead(1), At | Together);
        // "He left the room where the body was".
        let is_in_its_room = self.behind(1) == Where && matches!(self.behind(3), At | Go | Leave | From);
        let is_at_their_feet = self.behind(1) == Be && self.behind(2) == Near;
        if is_with
            || is_in_its_room
            || is_at_their_feet
            || matches!(self.behind(1), At | Near | Outside | Leave | From | Go | With | By | Meet)
        {
            self.now.scene.body = body;
            return;
        }
        let steps_to_near = [1, 2].into_iter().find(|&steps| self.ahead(steps) == Near);
        self.drop_subject();
        self.context.subject = Seats::default();
        // "The body was next to 3" and "尸体旁边是3号" name the subject last.
        if let Some(steps) =
            steps_to_near.filter(|&steps| steps == 1 || matches!(self.ahead(1), Be | Possessive))
        {
            self.now.scene.body = body;
            self.at += steps;
        }
    }

    pub(super) fn end_kill(&mut self, victims: Seats, room: Option<RoomIndex>) {
        let is_own = self.now.stance.voice == Voice::Own;
        let is_denied = self.now.polarity == Polarity::Denied;
        let is_named = self.now.subject.is_some();
        // A confession has to be plain.
        let is_in_sentence = self.context.subject_in == self.context.sentence;
        let is_plain = is_named
            || is_denied && !self.now.is_unreal
            || !victims.is_empty() && is_in_sentence && self.behind(1) != Possessive;
        let killers = if is_plain { self.actors() } else { self.context.others(self.actors()) };
        let killers = killers.without(&victims);
        // To have spared the speaker clears nobody.
        let kills_speaker = self.context.others(victims).len() < victims.len();
        if is_denied && !kills_speaker {
            return self.deny_kill(killers, victims);
        }
        if self.now.polarity == Polarity::Unclear || self.now.is_unreal || kills_speaker {
            return;
        }
        self.context.note_dead(victims);
        if is_own && self.is_guess() || self.now.is_choice {
            return self.give_verdict(killers, Some(ClaimKind::Suspect), None);
        }
        let room = room.or_else(|| self.room_of_crime(killers));
        for &killer in killers.iter() {
            let kill = Finding { room, ..Finding::new(ClaimKind::Killed, killer) };
            if victims.is_empty() {
                self.claim(kill.clone());
            }
            victims.iter().for_each(|&victim| self.claim(Finding { other: Some(victim), ..kill.clone() }));
        }
    }

    /// To deny one kill says nothing of the others, so the claim names the victim.
    fn deny_kill(&mut self, seats: Seats, victims: Seats) {
        if victims.is_empty() {
            return self.give_verdict(seats, None, Some(ClaimKind::Innocent));
        }
        self.settle_voice();
        for (&seat, &victim) in seats.iter().flat_map(|seat| victims.iter().map(move |it| (seat, it))) {
            self.claim(Finding { other: Some(victim), ..Finding::new(ClaimKind::Innocent, seat) });
        }
        self.end_verdict();
    }

    pub(super) fn end_body(&mut self, owner: Option<Seat>, room: Option<RoomIndex>) {
        if self.now.polarity != Polarity::Affirmed || self.now.is_unreal || self.now.is_choice {
            return;
        }
        let seats = self.actors().without(owner.as_slice());
        let body_room = self.context.body_room.filter(|_| self.now.stance.voice == Voice::Own);
        let room = room.or(body_room).or_else(|| self.room_of_crime(seats));
        for &seat in seats.iter() {
            self.claim(Finding { other: owner, room, ..Finding::new(ClaimKind::NearBody, seat) });
        }
    }

    /// Where the seats have just been, or else where the speaker was in the same sentence.
    fn room_of_crime(&self, seats: Seats) -> Option<RoomIndex> {
        let is_present = self.context.placed_in == self.context.sentence;
        self.known_room(if is_present { seats.and(&self.context.speaker) } else { seats })
    }

    /// Whether the speaker only guesses, so that a kill is a suspicion.
    pub(super) fn is_guess(&self) -> bool {
        self.now.stance.is_hedged || self.now.is_possible
    }
}
