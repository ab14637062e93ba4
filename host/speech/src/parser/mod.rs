//! Reads clauses from left to right, one statement at a time.

mod context;
mod kills;
mod places;
mod questions;
mod repeats;
mod reports;
mod statement;
mod subjects;
mod verdicts;
mod votes;

use std::ops::Range;

use context::Context;
use statement::{Polarity, Stance, Statement, Voice};

use crate::claim::ClaimKind;
use crate::clauses::{Clause, Mood};
use crate::findings::{Finding, Findings};
use crate::word::Word::*;
use crate::word::{Group, Seat, Seats, Token, Who, Word, word_at};

/// How many small words may stand between a word and the person that it applies to.
const MAX_GAP_WORDS: usize = 4;

pub fn parse(clauses: &[Clause<'_>], speaker: Option<Seat>) -> Findings {
    let mut parser = Parser::default();
    parser.context.speaker = speaker.into_iter().collect();
    parser.context.subject = parser.context.speaker;
    for (at, clause) in clauses.iter().enumerate() {
        let following = clauses.get(at + 1).filter(|next| next.link != Stop);
        parser.read_clause(clause, following);
    }
    parser.findings
}

/// How the clause before the one being read ended.
#[derive(Debug, Default)]
struct Previous {
    /// Its first byte.
    start: usize,
    /// It only named seats.
    is_lone_seats: bool,
    /// It only said who the killer was not: "Not 1".
    is_exclusion: bool,
    /// It named its subject last: "it was 2".
    is_cleft: bool,
    /// It ended in someone who is not meant: "not me".
    is_correction: bool,
    /// It left its statement to this clause: "4号说，".
    is_bare_verb: bool,
    ends_in_seat: bool,
}

#[derive(Debug, Default)]
struct Parser<'a> {
    /// The clause being read, and the place in it.
    tokens: &'a [Token],
    at: usize,
    /// Where the part of the clause after its last "and" begins.
    part: usize,
    /// It does not lean on the clause before it.
    is_independent: bool,
    previous: Previous,
    now: Statement,
    context: Context,
    findings: Findings,
}

impl<'a> Parser<'a> {
    fn read_clause(&mut self, clause: &Clause<'a>, following: Option<&Clause<'a>>) {
        (self.tokens, self.at, self.part) = (clause.tokens, 0, 0);
        // "But not 5" only cuts short the clause before it.
        self.is_independent = clause.link == Stop || clause.link != Comma && clause.has(Be);
        self.context.sentence += usize::from(clause.link == Stop);

        self.context.together_in = self.context.together_in.filter(|_| clause.link != But);
        self.now = self.opening(clause);
        self.find_addressee(clause, following);
        match clause.mood {
            Mood::States => {
                while self.at < self.tokens.len() {
                    self.read_word();
                    self.at += 1;
                }
                self.end_statement();
            }
            Mood::Asks => {
                self.read_question(clause);
                self.skim();
            }
            Mood::Supposes => self.skim(),
        }
        self.previous.start = self.span().start;
        self.previous.ends_in_seat = self.behind(1).group().is_some_and(|group| group.is_all_seats());
        self.previous.is_lone_seats = clause.lone_seats().is_some();
        self.previous.is_correction = self.behind(2) == Not && self.behind(1).group().is_some();
        self.previous.is_cleft = self.behind(2) == Be && self.behind(1).group().is_some();
        self.previous.is_bare_verb =
            clause.has(AccordingTo) || matches!(self.behind(1), Say | Think | See | Rumour);
    }

    /// A report goes on past a comma, and so does a hedge that has not yet been applied.
    fn opening(&self, clause: &Clause<'a>) -> Statement {
        let last = self.now;
        let is_reported = matches!(last.stance.voice, Voice::Reported(_));
        let is_pending = self.previous.is_bare_verb && (is_reported || last.stance.is_hedged);
        match clause.link {
            Comma if is_pending => {
                Statement { stance: last.stance, awaits_subject: true, ..Statement::default() }
            }
            Comma if is_reported && last.is_complete => {
                let stance = Stance { voice: last.stance.voice, is_inherited: true, ..Stance::default() };
                Statement { stance, ..Statement::default() }
            }
            _ => Statement::default(),
        }
    }

    /// Notes who a clause names, and takes no claim from it.
    fn skim(&mut self) {
        self.now = Statement::default();
        self.context.room =
            self.tokens.iter().rev().find_map(|token| token.word.room()).or(self.context.room);
        let mut first = None::<Seats>;
        for group in self.tokens.iter().filter_map(|token| token.word.group()) {
            let seats = self.context.subject(group, &[]);
            self.context.mention(seats, &first.unwrap_or_default());
            first.get_or_insert(seats);
        }
        if let Some(first) = first {
            (self.context.subject, self.context.subject_in) = (first, self.context.sentence);
        }
    }

    fn read_word(&mut self) {
        match self.ahead(0) {
            People(group) => self.read_person(group),
            It => self.read_it(),
            Likewise => self.read_likewise(),
            Thing => self.read_thing(),
            What => self.read_whoever(),
            And | Then | While => self.read_link(),
            Or => self.now.is_choice |= matches!(self.ahead(1), People(_) | Be),
            Not => self.read_negation(),
            Be | Do => self.read_auxiliary(),
            Will => self.read_plan(),
            Want => self.read_wish(),
            Maybe => self.now.is_possible = true,
            Softener => self.now.stance.is_hedged = true,
            Earlier => self.now.is_of_another_round = true,
            Think => self.read_opinion(),
            Finds if self.finds_body() => self.read_finding(),
            See | Finds => self.read_sighting(),
            Say => self.read_saying(),
            Rumour | AccordingTo => self.read_rumour(),
            Towards => drop(self.take_object()),
            Fronts => self.read_fronted(),
            Except => self.read_exception(),
            Passive => self.read_passive(),
            By => self.read_agent(),
            Room(room) => self.read_room(room),
            There => self.read_there(),
            At => self.read_at(),
            Leave | From => self.read_leaving(),
            Near => self.read_nearness(),
            With | AndWith | Follow | Meet => self.read_company(),
            Together if self.ahead(1) == Colon => self.read_company(),
            Together => self.now.scene.is_together = true,
            Kill | Killed => self.read_kill(),
            Die => self.read_death(),
            Body(owner) => self.read_body(owner),
            Suspects | Accuses | Trusts | Vouches => self.read_judgement(),
            Killer | Role(_) => self.read_noun(),
            Suspicious | Innocent | Good | Bad | Lie | False | True => self.read_verdict(),
            Vote => self.read_vote(),
            MustGo => self.read_must_go(),
            Skip => self.read_skip(),
            Task | Other | Explain | Why | Where => self.read_unknown(),
            _ => {}
        }
    }

    /// The subject goes on after "and", unless another is named.
    fn read_link(&mut self) {
        let link = self.ahead(0);
        if link == And && matches!(self.ahead(1), Room(_)) {
            return;
        }
        self.end_statement();
        if link == Then {
            (self.context.whereabouts, self.context.together_in) = (None, None);
        }
        let Statement { subject, who, stance, .. } = self.now;
        let is_kept = link != While && !matches!(stance.voice, Voice::Void | Voice::Unseen);
        let stance = if is_kept { Stance { is_inherited: true, ..stance } } else { Stance::default() };
        // "Before we vote 3" casts no vote.
        let is_of_another_round = link == While && !self.is_chinese();
        let subject = subject.filter(|seats| !seats.is_empty() || who.is_some());
        self.now = Statement {
            subject,
            who,
            stance,
            is_subject_kept: true,
            is_of_another_round,
            ..Statement::default()
        };
        self.part = self.at + 1;
    }

    fn read_negation(&mut self) {
        // In "杀5号的不是6号", the scene still waits for its subject.
        let is_cleft = self.now.subject.is_none()
            && matches!(self.behind(1), Possessive | Be | People(_))
            && matches!(self.ahead(1), Be | People(_));
        // "实验室我没去过" and "温室里没有6号" name the room first.
        let is_room_first =
            self.is_chinese() && matches!(self.tokens[self.part].word, Room(_)) && self.at <= self.part + 2;
        if !self.now.scene.is_empty() && !is_cleft && !is_room_first
            || self.ahead(1).group().is_some() && self.now.judgement.is_some()
        {
            self.end_statement();
            self.now.polarity = Polarity::Affirmed;
        }
        self.now.polarity = match self.now.polarity {
            Polarity::Denied => Polarity::Affirmed,
            Polarity::Affirmed | Polarity::Unclear => Polarity::Denied,
        };
    }

    /// In "I was in the lab trying to hide" and "7号杀完2号还想跑", what comes before the plan has happened.
    fn read_plan(&mut self) {
        let scene = self.now.scene;
        let has_happened = !scene.rooms.is_empty() || scene.victims.is_some() || scene.body.is_some();
        if has_happened && self.now.who.is_some() {
            self.end_scene();
        }
        self.now.is_unreal = true;
    }

    fn read_fronted(&mut self) {
        // In a command, "把他" is the very seat that the last statement was about.
        if self.now.subject.is_none() && self.ahead(1).group().is_some_and(|group| group.is(Who::He)) {
            self.context.subject = self.context.speaker;
        }
        self.now.fronted = self.take_object().or(self.now.fronted);
    }

    fn read_unknown(&mut self) {
        self.now.scene.has_task |= self.ahead(0) == Task;
        if self.now.polarity == Polarity::Denied && self.now.scene.is_empty() {
            self.now.polarity = Polarity::Unclear;
        }
    }

    /// Gives the claims that wait for the whole statement.
    fn end_statement(&mut self) {
        self.end_scene();
        self.end_judgement();
    }

    fn ahead(&self, steps: usize) -> Word {
        word_at(self.tokens, self.at + steps)
    }

    fn behind(&self, steps: usize) -> Word {
        word_at(self.tokens, self.at.wrapping_sub(steps))
    }

    fn is_chinese(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.is_chinese)
    }

    /// The next people and how many steps ahead they are, if only words of the gap come before them.
    fn people_after(&self, is_gap: impl Fn(Word) -> bool) -> Option<(Group, usize)> {
        let steps = (1..=MAX_GAP_WORDS + 1).find(|&steps| !is_gap(self.ahead(steps)))?;
        Some((self.ahead(steps).group()?, steps))
    }

    /// Moves on to the people who come next, if any do.
    fn take_object(&mut self) -> Option<Seats> {
        let group = self.ahead(1).group()?;
        let subject = self.actors();
        let seats = self.context.object(group, &subject);
        self.context.mention(seats, &subject);
        self.at += 1;
        Some(seats)
    }

    /// The subject, whether it is named or taken over.
    fn actors(&self) -> Seats {
        self.now.subject.unwrap_or(self.context.subject)
    }

    /// Whether the named subject is anyone but the speaker, or a group that includes them.
    fn has_third_party_subject(&self) -> bool {
        let has_speaker = self.actors().iter().any(|&seat| self.context.is_speaker(seat));
        self.now.who.is_some_and(|who| !matches!(who, Who::Me | Who::We)) && !has_speaker
    }

    fn span(&self) -> Range<usize> {
        let ends = self.tokens.first().zip(self.tokens.last());
        ends.map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    /// Gives a claim in the voice of the statement.
    fn claim(&mut self, finding: Finding) {
        let stance = self.now.stance;
        let finding = Finding { span: self.span(), ..finding };
        match stance.voice {
            Voice::Own => self.findings.add(Finding { witnessed: stance.is_seen, ..finding }),
            Voice::Reported(sources) => {
                let source = sources.iter().find(|&&seat| seat == finding.about).or(sources.first()).copied();
                self.context.source = source.map(|seat| (seat, self.context.sentence));
                self.findings.add(Finding {
                    kind: ClaimKind::Hearsay,
                    topic: Some(finding.kind),
                    source,
                    ..finding
                });
            }
            Voice::Unseen if finding.kind == ClaimKind::NotInRoom => self.findings.add(finding),
            Voice::Unseen | Voice::Void => {}
        }
    }

    fn claim_each(&mut self, kind: ClaimKind, seats: Seats) {
        seats.iter().for_each(|&seat| self.claim(Finding::new(kind, seat)));
    }
}
