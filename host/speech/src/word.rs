//! The small vocabulary that both languages are translated into.

use std::ops::Range;

use crate::few::Few;

pub type Seat = u8;
pub type Seats = Few<Seat>;
/// A place in the table's list of rooms.
pub type RoomIndex = u16;

/// A person as the speech names them, before pronouns are resolved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Who {
    Seat(Seat),
    Me,
    We,
    You,
    He,
    They,
    Both,
    Victim,
    Everyone,
    Nobody,
    /// Anyone else, and a seat that the table does not have.
    #[default]
    Someone,
}

/// One or more people who are named together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub members: Few<Who>,
    /// They were listed with "or".
    pub is_choice: bool,
}

impl Group {
    pub fn one(who: Who) -> Self {
        Self { members: Few::one(who), is_choice: false }
    }

    pub fn is(&self, who: Who) -> bool {
        *self.members == [who]
    }

    pub fn is_all_seats(&self) -> bool {
        self.members.iter().all(|who| matches!(who, Who::Seat(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Lobster,
    Generic,
    Warrior,
    Pistol,
    Crab,
    Octopus,
    Fish,
    Neutral,
}

impl Role {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Lobster => "lobster",
            Self::Generic => "shrimp_generic",
            Self::Warrior => "shrimp_warrior",
            Self::Pistol => "shrimp_pistol",
            Self::Crab => "crab",
            Self::Octopus => "neutral_octopus",
            Self::Fish => "neutral_paradise_fish",
            Self::Neutral => "neutral",
        }
    }
}

/// A meaning. The lexicon lists the phrases of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    // These are gone once numbers are read.
    Digits(u32),
    Numeral(u32),
    /// "seat", "#".
    SeatPrefix,
    /// "号".
    SeatSuffix,
    /// Makes a count of the number before it: "seconds".
    Unit,
    /// Makes a count of the number after it: "round".
    Counter,
    /// A unit that otherwise means nothing: "个".
    Measure,
    /// Means nothing here, and is dropped: "really".
    Filler,
    /// "no", which negates unless it answers.
    No,
    /// "like", which is dropped unless it means "as".
    Like,
    /// A room of the built-in map, by its place in `KNOWN_ROOMS`.
    KnownRoom(u8),

    // These are gone once people are grouped.
    Person(Who),
    /// "my", "his".
    Owner(Who),
    ItWas,
    Open,
    Close,

    // These are gone once idioms are rewritten.
    /// "means", "说明", whose denial asserts nothing.
    Proves,
    Far,
    /// A vote if only a seat follows.
    Choose,

    People(Group),
    /// "'s", "的".
    Possessive,
    It,
    /// "自己".
    Oneself,
    /// A subject that is no player: "the alarm".
    Thing,

    Stop,
    QuestionMark,
    Comma,
    Colon,
    And,
    /// "和", which is both "and" and "with".
    AndWith,
    /// "、", which only parts the items of a list.
    ListMark,
    Or,
    But,
    So,
    Then,
    /// Begins a clause inside another: "when", "before".
    While,
    As,
    /// Says the last thing again of another: "so is", "也是".
    Likewise,
    If,
    /// Begins a condition that leaves the rest of its sentence standing.
    Unless,
    /// "的话", which ends a condition, or is someone's words.
    IfEnd,
    /// Makes its clause assert nothing: "I wonder", "难道".
    Unsure,

    Where,
    Why,
    /// A question word that also has other uses: "who", "什么".
    What,
    /// Makes a question wherever it stands: "吗".
    Asks,
    /// A demand for an answer.
    Explain,

    Not,
    Be,
    Do,
    /// Marks what has not happened: "will", "想".
    Will,
    Want,
    Maybe,
    /// "吧", which softens what came before it.
    Softener,
    /// "last round".
    Earlier,
    Think,
    See,
    /// Sees, but is also said of a body: "I found 5 in the lab".
    Finds,
    Say,
    /// Hearsay with no source: "apparently".
    Rumour,
    AccordingTo,
    /// Takes a person who is then no subject: "about", "针对".
    Towards,
    /// Puts an object before its verb: "把", "给".
    Fronts,
    By,
    Except,
    /// "被".
    Passive,

    Room(RoomIndex),
    There,
    Here,
    At,
    Go,
    Leave,
    From,
    Near,
    /// A way to a room, which is not the room: "towards", "门口".
    Outside,
    With,
    Together,
    Follow,
    Meet,
    Task,

    Kill,
    /// "killed", which may be passive.
    Killed,
    Killer,
    Die,
    Body(Option<Who>),

    Suspects,
    Accuses,
    Trusts,
    /// Trusts, but its denial accuses nobody: "I can't clear 3".
    Vouches,
    Suspicious,
    Innocent,
    /// Praise or blame only when said straight of a person: "fine", "off".
    Good,
    Bad,
    Role(Role),
    /// "role", "身份".
    Identity,
    Lie,
    Story,
    False,
    True,

    Vote,
    /// A vote for the subject: "has to go".
    MustGo,
    Out,
    Skip,

    Other,
}

impl Word {
    /// Whether it begins what is said of a subject, so that a person just before it is one.
    pub const fn is_predicate(self) -> bool {
        use Word::*;
        matches!(
            self,
            Be | Do | Not | Will | Want | Maybe | Think | See | Finds | Say | Go | Leave | Follow | Meet
        ) || matches!(
            self,
            Kill | Killed | Killer | Die | Passive | Fronts | Suspects | Accuses | Trusts | Vouches
        ) || matches!(self, Suspicious | Innocent | Good | Bad | Role(_) | Lie | Story | False | True)
            || matches!(self, Vote | MustGo | Skip | Explain | Where | Why | Colon | As | Likewise)
    }

    pub const fn ends_clause(self) -> bool {
        matches!(self, Self::Stop | Self::QuestionMark | Self::Comma | Self::But | Self::So | Self::Unless)
    }

    /// Whether nothing more is said of what came before it.
    pub const fn ends_statement(self) -> bool {
        self.ends_clause() || matches!(self, Self::And | Self::Then | Self::While | Self::Softener)
    }

    pub const fn room(self) -> Option<RoomIndex> {
        match self {
            Self::Room(room) => Some(room),
            _ => None,
        }
    }

    pub const fn group(self) -> Option<Group> {
        match self {
            Self::People(group) => Some(group),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Token {
    pub word: Word,
    /// Its bytes in the text as written.
    pub span: Range<usize>,
    /// Some rules of word order hold for only one of the languages.
    pub is_chinese: bool,
}

/// The word at a place. Beyond either end there is a full stop.
pub fn word_at(tokens: &[Token], at: usize) -> Word {
    tokens.get(at).map_or(Word::Stop, |token| token.word)
}

pub fn word_before(tokens: &[Token], at: usize) -> Word {
    word_at(tokens, at.wrapping_sub(1))
}
