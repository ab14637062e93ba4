//! Reads claims from English or Chinese by keyword. It misses much, and prefers that to a wrong guess.

use ccl_sdk::Seat;

use crate::claim::{Claim, Kind};

/// The first kind with a keyword in the clause is its meaning. An English keyword must begin a word.
const KEYWORDS: [(Kind, &[&str]); 6] = [
    (
        Kind::Killed,
        &[
            "killed", "kill ", "kill.", "kill!", "kills", "killing", "murdered", "stabbed", "杀了", "杀人",
            "杀的", "刀了",
        ],
    ),
    (Kind::Lying, &["lying", "a lie", "lied", "liar", "撒谎", "说谎", "骗"]),
    (
        Kind::Innocent,
        &[
            "with me",
            "was with seat",
            "vouch",
            "trust",
            "innocent",
            "safe",
            "clear",
            "好人",
            "相信",
            "和我",
            "跟我",
        ],
    ),
    (Kind::NearBody, &["the body", "a body", "corpse", "the scene", "尸体", "现场"]),
    (Kind::WithVictim, &["with ", "follow", "一起", "跟着"]),
    (
        Kind::Suspect,
        &["sus", "vot", "crab", "killer", "octopus", "exile", "guilty", "怀疑", "可疑", "投", "蟹", "凶手"],
    ),
];
const NEGATIONS: [&str; 7] = ["not ", "n't", "n’t", "never ", "cannot ", "不", "没"];
const SEAT_PREFIXES: [&str; 4] = ["seat", "player", "#", "number"];
const CHINESE_NUMBERS: [&str; 12] =
    ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"];

/// The claims about `living` seats, one at most from each clause. A question claims nothing.
pub fn understand(text: &str, speaker: Seat, living: &[Seat]) -> Vec<Claim> {
    let text =
        text.to_ascii_lowercase().replace(" but ", ".").replace(" and ", ".").replace(" because ", ".");
    let sentences = text.split_inclusive(['.', '!', '?', ';', '\n', '。', '！', '？', '；', '，']);
    let statements = sentences.filter(|sentence| !sentence.ends_with(['?', '？']));
    statements.flat_map(|sentence| read_sentence(sentence, speaker, living)).collect()
}

/// A comma may part two claims ("seat 3 is safe, seat 4 is lying") or one ("that is a lie, seat 4").
fn read_sentence(sentence: &str, speaker: Seat, living: &[Seat]) -> Vec<Claim> {
    let by_clause: Vec<_> =
        sentence.split(',').filter_map(|clause| read_clause(clause, speaker, living)).collect();
    if by_clause.is_empty() {
        read_clause(sentence, speaker, living).into_iter().collect()
    } else {
        by_clause
    }
}

fn read_clause(clause: &str, speaker: Seat, living: &[Seat]) -> Option<Claim> {
    let named = seats(clause);
    let names_the_dead = named.iter().any(|seat| !living.contains(seat));
    let fits = |kind: Kind| match kind {
        Kind::WithVictim => names_the_dead || clause.contains("the victim"),
        Kind::Innocent => !names_the_dead,
        _ => true,
    };
    let (kind, _) = KEYWORDS
        .into_iter()
        .find(|(kind, words)| words.iter().any(|word| has(clause, word)) && fits(*kind))?;
    let is_negated = NEGATIONS.iter().any(|negation| clause.contains(negation));
    let other = named.into_iter().find(|seat| *seat != speaker && living.contains(seat));
    let of_self = ["i killed", "i was near", "我杀"].iter().any(|words| has(clause, words));
    match (kind, other) {
        (Kind::Killed | Kind::NearBody, None) if of_self && !is_negated => Some(kind.about(speaker)),
        (_, None) => None,
        (Kind::Innocent, Some(seat)) if is_negated => Some(Kind::Suspect.about(seat)),
        (Kind::Suspect, Some(seat)) if is_negated => Some(Kind::Innocent.about(seat)),
        _ if is_negated => None,
        (Kind::NearBody, _) if ["found", "report", "发现"].iter().any(|word| has(clause, word)) => None,
        (Kind::Killed, Some(seat)) if is_a_guess(clause) => Some(Kind::Suspect.about(seat)),
        (_, Some(seat)) => Some(kind.about(seat)),
    }
}

fn is_a_guess(clause: &str) -> bool {
    ["think", "maybe", "might", "could", "probably", "if ", "可能", "觉得"]
        .iter()
        .any(|word| has(clause, word))
}

fn has(clause: &str, word: &str) -> bool {
    let begins_word = |start: usize| !clause[..start].ends_with(|letter: char| letter.is_ascii_alphabetic());
    clause.match_indices(word).any(|(start, _)| begins_word(start))
}

/// The seats that a clause names, in order: `seat 3`, `player 3`, `#3`, `3号` or `三号`.
fn seats(clause: &str) -> Vec<Seat> {
    let is_numeral = |letter: char| letter.is_ascii_digit() || "一二三四五六七八九十".contains(letter);
    let mut named = Vec::new();
    let mut rest = clause;
    while let Some(start) = rest.find(is_numeral) {
        let (before, from_number) = rest.split_at(start);
        let (number, after) =
            from_number.split_at(from_number.find(|letter| !is_numeral(letter)).unwrap_or(from_number.len()));
        if after.trim_start().starts_with(['号', '號'])
            || SEAT_PREFIXES.iter().any(|word| before.trim_end().ends_with(word))
        {
            let chinese = (1..).zip(CHINESE_NUMBERS).find(|&(_, word)| word == number).map(|(seat, _)| seat);
            named.extend(chinese.or(number.parse().ok()));
        }
        rest = after;
    }
    named
}
