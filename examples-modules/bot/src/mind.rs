//! All that the bot knows and believes, kept up from the frames alone.

use ccl_sdk::{Event, Frame, Phase, Point, Role, Seat, Sleep, read};
use serde::Deserialize;

use crate::inputs::{Inputs, Level, Style};
use crate::language::Language;
use crate::memory::{Glimpse, Kill, Memory, secs_of};
use crate::reason::{Beliefs, Case, Hearing, Identity, Outlook};
use crate::seats::{NOBODY, Seats};

/// How often it notes where everyone is, once that can matter.
const GLANCE_SECS: f64 = 1.0;
/// Where someone was longer than this before the first kill says little of who made it.
const WATCH_AHEAD_SECS: f64 = 4.0;
/// Enough to reach back to the start of a meeting of twelve.
const MAX_RECALLED_EVENTS: u32 = 96;

#[derive(Deserialize)]
struct Report {
    room: String,
    x: Option<f64>,
    y: Option<f64>,
    dead_seats: Option<Vec<Seat>>,
}

#[derive(Deserialize)]
struct Speech {
    text: String,
}

/// One player's view of the game so far.
pub struct Mind {
    pub(crate) style: Style,
    pub(crate) level: Level,
    pub(crate) me: Identity,
    /// Those who were alive when the round began.
    pub(crate) living: Seats,
    pub(crate) memory: Memory,
    /// The meeting in progress.
    pub(crate) hearing: Option<Hearing>,
    /// Who could hold each role, as of the last meeting.
    pub(crate) outlook: Outlook,
    /// Those who have claimed to see a kill in an earlier meeting.
    pub(crate) past_witnesses: Seats,
    pub(crate) is_octopus_time: bool,
    /// Counts the meetings that have ended.
    pub(crate) round: u32,
    chosen_language: Language,
    table_language: Language,
    /// Made in the first meeting, so that a player who dies before it never pays for them.
    beliefs: Option<Beliefs>,
}

impl Mind {
    /// Makes one that has seen nothing yet.
    pub fn new(inputs: Inputs) -> Self {
        let players = read::players();
        let names = players.iter().filter(|player| Language::of(&player.name) == Some(Language::Chinese));
        let is_chinese = names.count() * 2 > players.len();
        Self {
            style: inputs.style.drawn(),
            level: inputs.level,
            me: Identity { seat: NOBODY, role: Role::Unknown, team: Seats::NONE },
            living: players.iter().filter(|player| player.alive).map(|player| player.seat).collect(),
            // Started in the middle of a round, it cannot tell when that began.
            memory: Memory::of_round(0.0),
            hearing: None,
            outlook: Outlook::default(),
            past_witnesses: Seats::NONE,
            is_octopus_time: false,
            round: 0,
            chosen_language: inputs.language,
            table_language: if is_chinese { Language::Chinese } else { Language::English },
            beliefs: None,
        }
    }

    /// Takes in a frame. Call it before a [`crate::Walker`] or a [`crate::Talker`] acts on that frame.
    pub fn observe(&mut self, frame: &Frame) {
        if self.me.seat == NOBODY || frame.event("crab_teammates").is_some() {
            let team = read::teammates().into_iter().chain([frame.seat()]).collect();
            self.me = Identity { seat: frame.seat(), role: frame.role(), team };
        }
        frame.events().for_each(|event| self.take_in(frame, &event));
        match frame.phase() {
            Phase::Wandering => {
                // The end of the meeting may have been among events that were left out.
                self.close_hearing(secs_of(frame.now_ms()), None);
                self.memory.look(frame);
            }
            Phase::Meeting if self.hearing.is_none() => self.join_meeting(frame),
            _ => {}
        }
    }

    /// When it must next look, while wandering.
    pub fn next_look(&self, frame: &Frame) -> Sleep {
        let quiet_secs = self.memory.armed_secs - WATCH_AHEAD_SECS - secs_of(frame.now_ms());
        let news = ["view_changed", "noise", "meeting_start", "octopus_time_start"];
        Sleep::for_secs(frame, quiet_secs.max(GLANCE_SECS)).or_event(&news)
    }

    pub(crate) fn language(&self) -> Language {
        if self.chosen_language == Language::Auto { self.table_language } else { self.chosen_language }
    }

    pub(crate) fn is_language_chosen(&self) -> bool {
        self.chosen_language != Language::Auto
    }

    /// Who could hold each role, given the meeting so far.
    pub(crate) fn weigh(&mut self) -> Outlook {
        let Some(hearing) = &self.hearing else { return self.outlook };
        self.beliefs.get_or_insert_with(|| Beliefs::new(self.me)).weigh(hearing)
    }

    fn take_in(&mut self, frame: &Frame, event: &Event) {
        let secs = || {
            let ago_ms = f64::from(frame.tick().saturating_sub(event.tick)) * read::ranges().tick_ms;
            secs_of(frame.now_ms()) - ago_ms / 1000.0
        };
        match (event.kind(), event.actor, event.target) {
            ("kill", Some(killer), Some(victim)) => {
                self.memory.kills.push(Kill { killer, victim, secs: secs() })
            }
            ("noise", ..) => self.memory.noises.push(Glimpse { secs: secs(), at: frame.at() }),
            ("meeting_start", ..) => self.open_hearing(secs(), Some(event)),
            ("meeting_speech" | "wandering_speech", Some(speaker), _) => self.listen(speaker, event),
            ("meeting_ended", _, exiled) => self.close_hearing(secs(), exiled),
            ("octopus_time_start", ..) => self.is_octopus_time = true,
            _ => {}
        }
    }

    fn listen(&mut self, speaker: Seat, speech: &Event) {
        let Some(Speech { text }) = speech.payload().filter(|_| speaker != self.me.seat) else { return };
        self.table_language = Language::of(&text).unwrap_or(self.table_language);
        if let Some(hearing) = self.hearing.as_mut().filter(|_| speech.kind() == "meeting_speech") {
            hearing.hear(speaker, &text, &self.memory, self.past_witnesses);
        }
    }

    /// Started in the middle of a meeting, it reads what it missed.
    fn join_meeting(&mut self, frame: &Frame) {
        let events = read::recent_events(MAX_RECALLED_EVENTS);
        let start = events.iter().rposition(|event| event.kind() == "meeting_start").unwrap_or(events.len());
        events[start..].iter().for_each(|event| self.take_in(frame, event));
        if self.hearing.is_none() {
            self.open_hearing(secs_of(frame.now_ms()), None);
        }
    }

    fn open_hearing(&mut self, secs: f64, start: Option<&Event>) {
        self.close_hearing(secs, None);
        let report: Option<Report> = start.and_then(Event::payload);
        let victim = start.and_then(|start| start.target).unwrap_or(NOBODY);
        let known_dead = || read::players().iter().filter(|it| !it.alive).map(|it| it.seat).collect();
        let listed_dead = report.as_ref().and_then(|report| report.dead_seats.clone());
        let dead = listed_dead.map_or_else(known_dead, Seats::from_iter) | Seats::of(victim);
        let place = report.as_ref().and_then(|report| {
            let exact = report.x.zip(report.y).map(|(x, y)| Point::new(x, y));
            exact.or_else(|| Some(read::room(&report.room)?.centre))
        });
        let case = Case {
            victim,
            reporter: start.and_then(|start| start.actor).unwrap_or(NOBODY),
            place,
            room: report.and_then(|report| read::room(&report.room)).map(|room| room.id.as_str()),
            secs,
            living: self.living - dead,
            newly_dead: (self.living & dead) | Seats::of(victim),
        };
        self.memory.catch_up(self.living.without(self.me.seat), secs);
        if self.level == Level::Easy {
            self.memory.others = Default::default();
            self.memory.spared_secs = Default::default();
        }
        self.hearing = Some(Hearing::open(case, self.me, &self.memory));
    }

    fn close_hearing(&mut self, secs: f64, exiled: Option<Seat>) {
        let Some(hearing) = self.hearing.take() else { return };
        self.living = hearing.case.living.without(exiled.unwrap_or(NOBODY));
        let beliefs = self.beliefs.get_or_insert_with(|| Beliefs::new(self.me));
        self.outlook = beliefs.conclude(&hearing, exiled);
        self.past_witnesses = self.past_witnesses | hearing.eyewitnesses();
        self.memory = Memory::of_round(secs);
        self.round += 1;
    }
}
