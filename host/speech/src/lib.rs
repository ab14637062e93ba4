//! Reads English and Chinese speech as typed claims.

mod claim;

pub use claim::{Claim, ClaimKind};

/// What a speech may name.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The players' names by seat, from seat 1.
    pub names: &'a [String],
    /// The map's room ids.
    pub rooms: &'a [&'a str],
}

/// Reads the speeches of one table.
#[derive(Clone, Debug)]
pub struct Reader {
    seats: u32,
}

const CUES: [(ClaimKind, &[&str]); 7] = [
    (ClaimKind::VotesFor, &["vote", "投"]),
    (ClaimKind::Killed, &["kill", "杀"]),
    (ClaimKind::NearBody, &["body", "corpse", "尸体"]),
    (ClaimKind::Lying, &["lie", "lying", "谎"]),
    (ClaimKind::Suspect, &["sus", "疑"]),
    (ClaimKind::Innocent, &["innocent", "好人"]),
    (ClaimKind::With, &["with me", "和我"]),
];

impl Reader {
    pub fn new(table: &Table<'_>) -> Self {
        Self { seats: u32::try_from(table.names.len()).unwrap_or(u32::MAX) }
    }

    /// The claims that `speaker` makes in `text`, in the order in which they are made.
    pub fn read(&self, text: &str, speaker: u32) -> Vec<Claim> {
        let mut claims = Vec::new();
        let mut start = 0;
        for clause in text.split_inclusive(['.', ',', '!', '?', '。', '，', '！', '？']) {
            let span = start..start + clause.len();
            start = span.end;
            claims.extend(
                self.read_clause(&clause.to_lowercase(), speaker).map(|claim| Claim { span, ..claim }),
            );
        }
        claims
    }

    fn read_clause(&self, clause: &str, speaker: u32) -> Option<Claim> {
        let has = |cues: &[&str]| cues.iter().any(|cue| clause.contains(cue));
        if has(&["not", "n't", "if ", "?", "？", "不", "没", "如果"]) {
            return None;
        }
        let numbers = clause.split(|letter: char| !letter.is_ascii_digit());
        let mut seats =
            numbers.filter_map(|word| word.parse().ok()).filter(|seat| (1..=self.seats).contains(seat));
        let &(kind, _) = CUES.iter().find(|(_, cues)| has(cues))?;
        let mut claim = Claim::new(kind, seats.next()?);
        claim.witnessed = has(&["i saw", "我看到"]);
        claim.other = match kind {
            ClaimKind::With => Some(speaker),
            ClaimKind::Killed | ClaimKind::NearBody => seats.next(),
            _ => None,
        };
        Some(claim)
    }
}
