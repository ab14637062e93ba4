//! Cuts tokens into clauses, and tells which of them state, ask or only suppose.

use crate::word::Word::*;
use crate::word::{Group, Token, Who, Word, word_at};

/// A longer clause with no question mark more likely reports a question than asks one.
const MAX_UNMARKED_QUESTION_WORDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    States,
    Asks,
    /// A condition, what would follow from it, or a doubt.
    Supposes,
}

#[derive(Clone, Debug)]
pub struct Clause<'a> {
    /// Never empty.
    pub tokens: &'a [Token],
    /// What came before it: `Stop` if it begins a sentence, or else the strongest link.
    pub link: Word,
    pub mood: Mood,
    pub has_question_mark: bool,
}

impl Clause<'_> {
    /// The seats, if the clause only names some, as one does to speak to them.
    pub fn lone_seats(&self) -> Option<Group> {
        let named = match self.tokens {
            [only] => only,
            [first, second] if matches!(first.word, And | AndWith | Then) => second,
            _ => return None,
        };
        named.word.group().filter(Group::is_all_seats)
    }

    pub fn has(&self, word: Word) -> bool {
        self.tokens.iter().any(|token| token.word == word)
    }

    pub fn names(&self, who: Who) -> bool {
        self.tokens.iter().any(|token| token.word.group().is_some_and(|group| group.members.contains(&who)))
    }
}

pub fn split(tokens: &[Token]) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    for sentence in tokens.split_inclusive(|token| matches!(token.word, Stop | QuestionMark)) {
        let first = clauses.len();
        split_sentence(sentence, &mut clauses);
        // In "3 killed 5, right?", the question is only the dropped last word.
        let is_tagged = word_at(sentence, sentence.len().wrapping_sub(2)) == Comma;
        set_moods(&mut clauses[first..], is_tagged);
    }
    clauses
}

fn split_sentence<'a>(sentence: &'a [Token], clauses: &mut Vec<Clause<'a>>) {
    let has_question_mark = sentence.last().is_some_and(|token| token.word == QuestionMark);
    let (mut start, mut link) = (0, Stop);
    let mut announces = false;
    for at in 0..=sentence.len() {
        let word = word_at(sentence, at);
        let next = word_at(sentence, at + 1);
        // "我报一下路线：" announces the speaker's own account.
        announces |= next == Explain && word.group().is_some_and(|group| group.is(Who::Me));
        let opens_another_mood = matches!(word, And | Colon) && matches!(next, If | Where | Why | What)
            || word == Colon && announces;
        // English doubts only what follows the word.
        let opens_doubt = word == Unsure && !sentence[at].is_chinese;
        if !word.ends_clause() && !opens_another_mood && !opens_doubt {
            continue;
        }
        if at > start {
            // In "being near a body doesn't make me a killer", the first part is about nobody.
            let is_general = opens_doubt && sentence[start].word == Be;
            let mood = if link == Unless || is_general { Mood::Supposes } else { Mood::States };
            clauses.push(Clause { tokens: &sentence[start..at], link, mood, has_question_mark });
            link = Comma;
        }
        if word == Unless || link == Comma && matches!(word, But | So) {
            link = word;
        }
        start = at + usize::from(!opens_doubt);
        announces = false;
    }
}

fn set_moods(sentence: &mut [Clause<'_>], is_tagged: bool) {
    // How many more clauses follow from a condition.
    let mut consequences = 0_usize;
    for at in 0..sentence.len() {
        let is_last = at + 1 == sentence.len();
        let is_after_question = at > 0 && sentence[at - 1].mood == Mood::Asks;
        let is_first_choice = sentence.get(at + 1).is_some_and(|next| next.tokens[0].word == Or);
        let is_disowned = at + 2 == sentence.len() && only_names_source(&sentence[at + 1]);
        let clause = &mut sentence[at];
        if clause.link == But {
            consequences = 0;
        }
        let is_consequence = consequences > 0;
        consequences = consequences.saturating_sub(usize::from(clause.tokens[0].word != And));
        let is_vocative = is_after_question && clause.lone_seats().is_some();
        let is_marked =
            clause.has_question_mark && (is_last || is_first_choice) && !is_vocative && !is_tagged;
        if let Some(reach) = condition(clause) {
            consequences = reach;
            clause.mood = Mood::Supposes;
        } else if clause.has(Unsure) || is_disowned {
            clause.mood = Mood::Supposes;
        } else if is_worded_as_question(clause) || is_marked && !only_seeks_assent(clause) {
            clause.mood = Mood::Asks;
        } else if is_consequence || has_chinese_question_word(clause) {
            clause.mood = Mood::Supposes;
        }
    }
}

/// "According to him" and "or so they say".
fn only_names_source(clause: &Clause<'_>) -> bool {
    matches!(
        [0, 1, 2].map(|at| word_at(clause.tokens, at)),
        [AccordingTo, People(_), Stop] | [Rumour, Stop, _]
    )
}

/// If the clause holds a condition, how many of the clauses after it depend on that.
fn condition(clause: &Clause<'_>) -> Option<usize> {
    // "Had 3 been the killer" and "should 3 turn out good".
    let is_inverted = match [0, 1, 2].map(|at| word_at(clause.tokens, at)) {
        [Do, People(_), Be] => true,
        [Will, People(group), _] => group.is_all_seats() && !clause.tokens[0].is_chinese,
        _ => false,
    };
    if is_inverted && !clause.has_question_mark {
        return Some(usize::MAX);
    }
    let at = clause.tokens.iter().position(|token| matches!(token.word, If | IfEnd))?;
    Some(match (clause.tokens[at].is_chinese, at) {
        // A Chinese sentence runs on through many commas, to other matters.
        (true, _) => 1,
        (false, 0) => usize::MAX,
        (false, _) => 0,
    })
}

/// "You say I killed 2?", "Why would I kill?" and "3号是蟹吧？"
fn only_seeks_assent(clause: &Clause<'_>) -> bool {
    let is_echo = matches!(word_at(clause.tokens, 1), Say) && clause.tokens[0].word.group().is_some();
    let is_protest =
        word_at(clause.tokens, 1) == Not && clause.tokens[0].word.group().is_some_and(|it| it.is(Who::Me));
    (is_echo || is_protest || clause.has(Softener)) && !clause.has(What) && !clause.has(Explain)
}

fn is_worded_as_question(clause: &Clause<'_>) -> bool {
    let is_put_to_you = clause.names(Who::You);
    let is_short = clause.tokens.len() <= MAX_UNMARKED_QUESTION_WORDS && !clause.has(Not);
    let has_what = clause.tokens.iter().any(|token| token.word == What && token.is_chinese);
    has_chinese_question_word(clause) && (clause.has_question_mark || is_put_to_you || is_short)
        || has_what && (clause.has_question_mark || is_put_to_you && !clause.has(Not))
        || demands_answer(clause)
        || is_inverted(clause)
}

fn has_chinese_question_word(clause: &Clause<'_>) -> bool {
    clause.tokens.iter().any(|token| matches!(token.word, Asks | Where | Why) && token.is_chinese)
}

fn demands_answer(clause: &Clause<'_>) -> bool {
    let Some(at) = clause.tokens.iter().position(|token| token.word == Explain) else { return false };
    !clause.tokens[..at].iter().any(|token| token.word == Not)
}

/// English puts a question word or an auxiliary first, or just after the one who is asked.
fn is_inverted(clause: &Clause<'_>) -> bool {
    let is_named = clause.tokens[0].word.group().is_some_and(|group| group.is_all_seats());
    let start = usize::from(is_named || clause.tokens[0].word == And);
    if clause.tokens.get(start).is_none_or(|token| token.is_chinese) {
        return false;
    }
    match [0, 1, 2].map(|step| word_at(clause.tokens, start + step)) {
        [Where | Why, Be | Do | Will, _] => true,
        [Where | Why, People(group), _] if group.is(Who::You) => true,
        [What, Be | Do | Will, People(_)] => true,
        [Where | Why | What, ..] => {
            clause.has_question_mark && (clause.link == Stop || clause.names(Who::You))
        }
        [Be | Do, People(group), next] => {
            group.is(Who::You) || !is_named && next != Stop && clause.link == Stop
        }
        [Will | Maybe, People(_), _] | [Be | Do | Will, Not, People(_)] => {
            clause.has_question_mark && !is_named
        }
        _ => false,
    }
}
