//! What a speech has named so far, which its pronouns refer to.

use crate::word::{Group, RoomIndex, Seat, Seats, Who};

#[derive(Debug, Default)]
pub struct Context {
    /// The speaker, or nobody if they are not at the table.
    pub speaker: Seats,
    /// The number of the sentence being read, from 1.
    pub sentence: usize,
    /// The others who have been named, the likeliest "he" first.
    recent: Seats,
    /// The sentence that last named another seat.
    named_in: usize,
    /// The last others who were named together: "they".
    group: Seats,
    /// The others who were named last, in any part: "who".
    pub latest: Seats,
    /// Nobody has been named since they were.
    is_group_last: bool,
    /// Who "we" are, besides the speaker.
    pub companions: Seats,
    /// Who "you" is.
    pub addressee: Seats,
    pub addressed_in: usize,
    /// The subject of the last statement, which one without its own takes over.
    pub subject: Seats,
    pub subject_in: usize,
    /// Who was last quoted, and in which sentence.
    pub source: Option<(Seat, usize)>,
    /// The dead who have been named, the last first.
    pub dead: Seats,
    /// The sentence that last spoke of a body.
    pub body_in: Option<usize>,
    /// The room that the body was said to lie in.
    pub body_room: Option<RoomIndex>,
    /// The last room that was named: "there".
    pub room: Option<RoomIndex>,
    /// The last room that anyone was said to be in, and who they were.
    pub whereabouts: Option<(RoomIndex, Seats)>,
    pub placed_in: usize,
    /// The sentence that put people together, unless "then" or "but" has moved on since.
    pub together_in: Option<usize>,
}

impl Context {
    pub fn is_speaker(&self, seat: Seat) -> bool {
        self.speaker.contains(&seat)
    }

    pub fn others(&self, seats: Seats) -> Seats {
        seats.without(&self.speaker)
    }

    /// Whether a sentence is this one or the one before.
    pub fn is_fresh(&self, sentence: usize) -> bool {
        sentence + 1 >= self.sentence
    }

    pub fn is_body_fresh(&self) -> bool {
        self.body_in.is_some_and(|sentence| self.is_fresh(sentence))
    }

    /// The seats that are being talked about, if any have just been.
    pub fn focus(&self) -> Seats {
        if !self.is_fresh(self.named_in) {
            return Seats::default();
        }
        if self.is_group_last { self.group.without(&self.dead) } else { self.living(&[]) }
    }

    pub fn fresh_source(&self) -> Option<Seats> {
        self.source.filter(|&(_, sentence)| self.is_fresh(sentence)).map(|(seat, _)| Seats::one(seat))
    }

    /// The seats that a subject names. "He" is none of `taken`, which have other parts in the statement.
    pub fn subject(&self, group: Group, taken: &[Seat]) -> Seats {
        let living = self.living(taken);
        if living.is_empty() { self.object(group, taken) } else { self.resolve(group, living) }
    }

    /// The seats that an object names. Here "he" may be dead.
    pub fn object(&self, group: Group, subject: &[Seat]) -> Seats {
        self.resolve(group, self.recent.without(subject).iter().copied().take(1).collect())
    }

    fn living(&self, taken: &[Seat]) -> Seats {
        self.recent.without(taken).without(&self.dead).iter().copied().take(1).collect()
    }

    fn resolve(&self, group: Group, he: Seats) -> Seats {
        group.members.iter().fold(Seats::default(), |seats, &who| match who {
            Who::Seat(seat) => seats.and(&[seat]),
            Who::Me => seats.and(&self.speaker),
            Who::We => seats.and(&self.speaker).and(&self.companions),
            Who::You => seats.and(&self.addressee),
            Who::He => seats.and(&he),
            Who::They | Who::Both
                if self.group.len() > 1 && self.recent.first().is_some_and(|it| self.group.contains(it)) =>
            {
                seats.and(&self.group)
            }
            Who::They => seats.and(&he),
            Who::Both => seats.and(self.recent.without(&self.dead).get(..2).unwrap_or_default()),
            Who::Victim => seats.and(self.dead.get(..1).unwrap_or_default()),
            Who::Everyone | Who::Nobody | Who::Someone => seats,
        })
    }

    /// Notes that seats were named. Those of `keep_first` stay the likeliest "he".
    pub fn mention(&mut self, seats: Seats, keep_first: &[Seat]) {
        let others = self.others(seats);
        if others.is_empty() {
            return;
        }
        let first = self.others(keep_first.iter().copied().collect());
        self.recent = first.and(&others).and(&self.recent);
        self.named_in = self.sentence;
        self.latest = others;
        self.is_group_last = others.len() > 1 && first.is_empty();
        if others.len() > 1 {
            self.group = others;
        }
    }

    pub fn address(&mut self, seats: Seats) {
        let others = self.others(seats);
        if !others.is_empty() {
            (self.addressee, self.addressed_in) = (others, self.sentence);
        }
    }

    pub fn note_body(&mut self) {
        self.body_room = self.body_room.filter(|_| self.is_body_fresh());
        self.body_in = Some(self.sentence);
    }

    pub fn note_dead(&mut self, seats: Seats) {
        self.dead = self.others(seats).and(&self.dead);
    }
}
