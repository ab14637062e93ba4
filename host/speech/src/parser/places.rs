//! Rooms and company.

use std::mem::take;

use super::Parser;
use super::statement::{Polarity, Scene, Voice};
use crate::claim::ClaimKind;
use crate::findings::Finding;
use crate::word::Word::*;
use crate::word::{RoomIndex, Seat, Seats, Who};

impl Parser<'_> {
    pub(super) fn read_room(&mut self, room: RoomIndex) {
        self.context.room = Some(room);
        if self.context.body_in == Some(self.context.sentence) && self.actors().is_empty() {
            self.context.body_room = Some(room);
        }
        let (before, next) = (self.behind(1), self.ahead(1));
        let is_beside =
            matches!(next, Outside | Near) && self.is_chinese() && self.ahead(2).group().is_none();
        // "Two rooms away from the lab" and "the lab door" are not the lab.
        let is_distance = before == From && matches!(self.behind(2), Other | Be | Thing);
        let is_attribute = next == Thing && !self.is_chinese();
        if matches!(before, Near | Outside | Towards | By | Meet) || is_beside || is_distance || is_attribute
        {
            return;
        }
        // "温室到轮机舱要十秒" is about the rooms.
        let is_bare = self.now.subject.is_none() && matches!(before, Stop | Other);
        let is_listed =
            next.ends_statement() || matches!(next, With | AndWith | ListMark | Task | People(_) | Be);

        let is_denied_of_someone = next == Not && self.ahead(2).group().is_some();
        if is_bare && !is_listed && !is_denied_of_someone && self.is_chinese() {
            return self.drop_subject();
        }
        self.now.scene.rooms.add(room);
    }

    pub(super) fn read_there(&mut self) {
        let is_led = matches!(self.behind(1), Be | At | Go | Not | Leave | From);
        if is_led || self.behind(1).group().is_some() && !self.is_chinese() {
            self.place_there();
        }
    }

    fn place_there(&mut self) {
        let is_at_body = self.context.is_body_fresh() && self.context.body_room == self.context.room;
        if is_at_body && self.has_third_party_subject() && self.now.scene.body.is_none() {
            self.now.scene.body = Some(None);
        }
        if let Some(room) = self.context.room {
            self.now.scene.rooms.add(room);
        }
    }

    pub(super) fn read_at(&mut self) {
        let is_beside = self.ahead(2) == Near || self.ahead(2) == Possessive && self.ahead(3) == Near;
        if self.ahead(1).group().is_some() {
            match self.take_object() {
                Some(seats) if is_beside => self.place_beside(seats),
                _ => {}
            }
        } else if self.is_chinese()
            && self.ahead(1) == Stop
            && self.now.who.is_some()
            && self.now.scene.is_empty()
        {
            // "3号也在".
            self.place_there();
        }
    }

    /// Who never left a room was in it.
    pub(super) fn read_leaving(&mut self) {
        if self.ahead(0) == Leave && self.now.polarity == Polarity::Denied && self.behind(1) == Not {
            self.now.polarity = Polarity::Affirmed;
        }
        if self.ahead(1) == It && self.context.is_body_fresh() {
            self.now.scene.body.get_or_insert(None);
        } else if self.ahead(0) == Leave && self.ahead(1) == It && self.behind(1) == Go {
            self.place_there();
        }
    }

    pub(super) fn read_nearness(&mut self) {
        let is_led = matches!(self.behind(1), Be | At | People(_));
        let has_no_object = self.ahead(1) == It || self.ahead(1).ends_statement() || self.is_chinese();
        if self.behind(1).group().is_some() && self.behind(2) == At {
            return;
        }
        // "我身边是4号".
        let is_about_speaker = self.actors() == self.context.speaker && !matches!(self.behind(1), Room(_));
        if self.is_chinese() && self.ahead(1) == Be && is_about_speaker {
            self.at += usize::from(self.ahead(2).group().is_some());
        }
        // "A bad feeling around 6" and "I trust 3 over 6" put nobody there.
        let is_preference = self.now.is_complete || self.now.judgement.is_some();
        let is_figurative =
            (self.behind(1) == Other || is_preference) && self.now.scene.is_empty() && !self.is_chinese();
        if let Some(seats) = self.take_object() {
            if !is_figurative || self.context.is_body_fresh() || self.context.others(seats).is_empty() {
                self.place_beside(seats);
            }
        } else if is_led && has_no_object && self.context.is_body_fresh() && self.now.who.is_some() {
            self.now.scene.body.get_or_insert(None);
        } else if self.behind(1) == At && self.has_third_party_subject() && self.is_speaker_placed() {
            // "我在工坊，4号在旁边".
            self.place_beside(self.context.speaker);
        }
    }

    pub(super) fn is_speaker_placed(&self) -> bool {
        self.context.placed_in == self.context.sentence && self.known_room(self.context.speaker).is_some()
    }

    fn place_beside(&mut self, seats: Seats) {
        match seats.first() {
            Some(&seat) if self.context.dead.contains(&seat) && self.context.is_body_fresh() => {
                self.now.scene.body = Some(Some(seat));
            }
            _ => self.now.scene.company = self.now.scene.company.and(&seats),
        }
    }

    pub(super) fn read_company(&mut self) {
        let word = self.ahead(0);
        self.at += usize::from(self.ahead(1) == Colon);
        let is_owner = self.ahead(2) == Possessive;
        // "Honest with us" and "with 3 on this" keep no company.
        let is_agreement = self.ahead(2) == At && matches!(self.ahead(3), It | Stop);
        let is_manner = matches!(self.behind(1), True | Good | Bad | Story | Lie | Vote);
        let is_figurative = word == With && (is_manner || is_agreement);
        let Some(seats) = self.take_object().filter(|_| !is_owner && !is_figurative) else { return };
        let goes_along = self.ahead(1) == Go;
        let scene = &mut self.now.scene;
        match word {
            AndWith if !goes_along => scene.maybe_company = scene.maybe_company.and(&seats),
            Meet => scene.met = seats,
            // "3 kept following me" complains, and gives no alibi.
            Follow => scene.company = scene.company.and(&self.context.others(seats)),
            _ => scene.company = scene.company.and(&seats),
        }
    }

    pub(super) fn end_scene(&mut self) {
        let mut scene = take(&mut self.now.scene);
        let is_merely_seen = !self.now.is_complete && self.now.who.is_some() && scene.is_empty();
        let is_shared_task = scene.has_task && (self.actors().len() > 1 || !scene.maybe_company.is_empty());
        if scene.is_empty() && !is_shared_task && !(is_merely_seen && self.now.stance.room.is_some()) {
            return;
        }
        if let Some(room) = self.now.stance.room.filter(|_| scene.rooms.is_empty()) {
            scene.rooms.add(room);
        }
        let room = scene.rooms.last().copied();
        if let Some(victims) = scene.victims {
            self.now.stance.is_seen |= scene.company.iter().any(|&seat| self.context.is_speaker(seat));
            self.end_kill(victims, room);
        } else if let Some(owner) = scene.body {
            self.end_body(owner, room);
        } else {
            self.end_whereabouts(&scene);
        }
        self.now.is_complete = true;
    }

    fn end_whereabouts(&mut self, scene: &Scene) {
        let is_doubtful = self.now.is_unreal || self.now.is_possible || self.now.is_choice;
        if is_doubtful || self.now.polarity == Polarity::Unclear || self.places_last_crime(scene) {
            return;
        }
        // A new sentence with no subject is the speaker's, unless it may go on about someone else.
        let is_new_sentence = self.now.subject.is_none() && self.context.subject_in != self.context.sentence;
        if is_new_sentence && !self.context.others(self.context.subject).is_empty() || self.now.is_about_it {
            return;
        }
        let is_denied = self.now.polarity == Polarity::Denied || self.now.stance.voice == Voice::Unseen;
        let seats = if is_new_sentence { self.context.speaker } else { self.actors() };
        // "Footsteps in the lab" begins with a subject of its own, which is no player.
        let begins_with_thing =
            self.tokens.get(self.part).is_some_and(|it| it.word == Other && !it.is_chinese);
        if self.now.subject.is_none() && begins_with_thing && !scene.has_task && scene.company.is_empty() {
            return;
        }
        // "Come with me to the lab" has a subject who is not named.
        if self.now.subject.is_none() && !seats.is_empty() && scene.company == seats {
            return;
        }
        let pairs = self.pairs(seats, scene);
        let everyone = pairs.iter().fold(seats.and(&scene.met), |all, &(one, other)| all.and(&[one, other]));
        let room = scene.rooms.last().copied();
        let shared_room = room.or_else(|| self.known_room(everyone).filter(|_| !is_denied));
        let kind = if is_denied { ClaimKind::NotWith } else { ClaimKind::With };
        for &(about, other) in &pairs {
            let with = Finding { other: Some(other), ..Finding::new(kind, about) };
            scene.rooms.iter().for_each(|&room| self.claim(Finding { room: Some(room), ..with.clone() }));
            self.claim(Finding { room: shared_room, ..with });
        }
        // "I was with 3, doing tasks in the lab".
        let is_same_scene =
            self.context.together_in == Some(self.context.sentence) && pairs.is_empty() && !is_denied;
        if let Some(&room) = scene.rooms.first().filter(|_| is_same_scene && self.now.subject.is_none()) {
            self.findings.place_company(&everyone, room);
        }
        if !is_denied || pairs.is_empty() && scene.met.is_empty() {
            let kind = if is_denied { ClaimKind::NotInRoom } else { ClaimKind::InRoom };
            let alone = pairs.iter().fold(everyone, |rest, &(one, other)| rest.without(&[one, other]));
            for (&room, &seat) in scene.rooms.iter().flat_map(|room| alone.iter().map(move |it| (room, it))) {
                self.claim(Finding { room: Some(room), ..Finding::new(kind, seat) });
            }
        }
        if !is_denied && self.now.stance.voice == Voice::Own {
            if !pairs.is_empty() {
                self.context.together_in = Some(self.context.sentence);
            }
            self.remember(everyone, room);
        }
    }

    /// "1 killed 6! In the reactor!" and "Victim: 6. Location: reactor."
    fn places_last_crime(&mut self, scene: &Scene) -> bool {
        let is_bare = self.now.subject.is_none() && scene.company.is_empty() && self.tokens.len() <= 4;
        let has_verb = |word| matches!(word, Be | Go | Leave | From | Not | Then | Task);
        if !is_bare || self.tokens.iter().any(|token| has_verb(token.word)) {
            return false;
        }
        let room = scene.rooms.last().copied();
        if let Some(crime) = self.findings.last_crime().filter(|crime| crime.room.is_none()) {
            crime.room = room;
        } else if self.context.is_body_fresh() && self.context.body_room.is_none() {
            self.context.body_room = room;
        } else {
            return false;
        }
        true
    }

    /// Who was with whom, each as `(about, other)`.
    fn pairs(&self, mut seats: Seats, scene: &Scene) -> Vec<(Seat, Seat)> {
        let is_shared = scene.is_together || scene.has_task || !scene.rooms.is_empty();
        let mut company = if is_shared { scene.company.and(&scene.maybe_company) } else { scene.company };
        if scene.is_together && company.is_empty() && seats.len() == 1 && self.now.who == Some(Who::We) {
            seats = seats.and(&self.context.focus());
        }
        let is_reported = matches!(self.now.stance.voice, Voice::Reported(_));
        // "Neither 4 nor I was in the lab" denies only the room.
        let is_pair = scene.is_together || is_shared && self.now.polarity == Polarity::Affirmed;
        if company.is_empty() && self.context.others(seats).len() < seats.len() && is_pair {
            company = if is_reported && self.now.who == Some(Who::Me) {
                self.context.others(seats)
            } else {
                self.context.speaker
            };
        } else if company.is_empty() && scene.is_together {
            company = seats.iter().copied().skip(1).collect();
        }
        // Hearsay is about whoever is named first.
        let is_own = self.now.stance.voice == Voice::Own;
        let in_order = |one: Seat, other: Seat| {
            if is_own && self.context.is_speaker(one) { (other, one) } else { (one, other) }
        };
        let seats = seats.without(&company);
        seats.iter().flat_map(|&one| company.iter().map(move |&other| in_order(one, other))).collect()
    }

    fn remember(&mut self, everyone: Seats, room: Option<RoomIndex>) {
        let others = self.context.others(everyone);
        self.context.mention(others, &[]);
        if others.len() < everyone.len() && !others.is_empty() {
            self.context.companions = others;
        }
        if let Some(room) = room.filter(|_| !everyone.is_empty()) {
            self.context.whereabouts = Some((room, everyone));
            self.context.placed_in = self.context.sentence;
        }
    }

    /// The room that one of the seats has just been said to be in.
    pub(super) fn known_room(&self, seats: Seats) -> Option<RoomIndex> {
        let (room, there) = self.context.whereabouts?;
        let is_there = seats.iter().any(|seat| there.contains(seat));
        let is_own = self.now.stance.voice == Voice::Own;
        (is_own && is_there && self.context.is_fresh(self.context.placed_in)).then_some(room)
    }
}
