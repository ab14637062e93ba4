//! Gathers the people who are named together, and gives a body its owner.

use crate::few::{Few, MAX_LISTED};
use crate::word::Word::*;
use crate::word::{Group, Token, Who, Word, word_at, word_before};

pub fn group(tokens: &[Token]) -> Vec<Token> {
    let tokens = join_owners(tokens);
    let mut grouped = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if !matches!(token.word, Person(_)) {
            grouped.push(token.clone());
            at += 1;
            continue;
        }
        let items = list_at(&tokens, at);
        let last = items.last().map_or(at, |item| item.at);
        let members = items.iter().map(|item| item.who).collect();
        let is_choice = items.iter().any(|item| item.link == Or);
        let span = token.span.start..tokens[last].span.end;
        grouped.push(Token { word: People(Group { members, is_choice }), span, ..*token });
        at = last + 1;
    }
    grouped
}

/// Rewrites possessives and brackets so that each person is one `Person`, and each body has its owner.
fn join_owners(tokens: &[Token]) -> Vec<Token> {
    let mut joined = Vec::<Token>::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let ahead = [1, 2, 3].map(|step| word_at(tokens, at + step));
        // "#3 corpse." says where 3 was, and is not about the body of 3.
        let is_terse = word_before(tokens, at).ends_clause() && ahead[1].ends_clause();
        let follows_subject = matches!(word_before(tokens, at), Person(_) | Do | Not | Will);
        let (words, taken): (&[Word], usize) = match (token.word, ahead) {
            (Person(Who::Seat(_)), [Body(None), ..]) if is_terse => (&[token.word, Near], 1),
            (Person(who), [Possessive, Body(None), _]) => (&[Body(Some(who))], 3),
            (Person(who @ (Who::Seat(_) | Who::He | Who::Victim)) | Owner(who), [Body(None), ..]) => {
                (&[Body(Some(who))], 2)
            }
            (Body(None), [Other, Person(who @ Who::Seat(_)), _]) if !token.is_chinese => {
                (&[Body(Some(who))], 3)
            }
            (Person(Who::Seat(_) | Who::Me), [Open, Person(Who::Seat(_)), Close]) => (&[token.word], 4),
            (Person(_), [IfEnd, ..]) if !is_object(tokens, at) => (&[token.word, Story], 2),
            (Person(_), [IfEnd, ..]) if word_before(tokens, at) == Trusts => (&[token.word, Story], 2),
            (Person(_), [Possessive, Suspicious, _])
                if matches!(word_before(tokens, at), Trusts | Vouches | Innocent) =>
            {
                (&[token.word], 3)
            }
            (Person(Who::Seat(_) | Who::He | Who::Me), [Person(Who::Someone), At | Not, _])
                if token.is_chinese =>
            {
                (&[token.word], 2)
            }
            // In "2 cleared 5", the word is a verb.
            (Innocent, [Person(_), next, _]) if follows_subject && !next.is_predicate() => (&[Vouches], 1),
            (Owner(Who::We), [Role(_) | Killer, ..]) => (&[], 1),
            (Owner(_), [Killer, ..]) => (&[], 1),
            (Owner(who), _) => (&[Person(who), Possessive], 1),
            // A sentence that is only "It was 3" names the killer.
            (ItWas, [Person(Who::Seat(_)), Stop, _]) if word_before(tokens, at) == Stop => (&[Killer, Be], 1),
            (ItWas, _) => (&[It, Be], 1),
            (Open | Close, _) => (&[Comma], 1),
            _ => (&[token.word], 1),
        };
        let span = token.span.start..tokens[at + taken - 1].span.end;
        joined.extend(words.iter().map(|&word| Token { word, span: span.clone(), ..*token }));
        at += taken;
    }
    joined
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Item {
    who: Who,
    at: usize,
    /// The word that joins it to the item before, which is `Other` if there is none.
    link: Word,
}

impl Default for Item {
    fn default() -> Self {
        Self { who: Who::Someone, at: 0, link: Other }
    }
}

/// The list that begins at `start`, without any people at its end who begin the next clause.
fn list_at(tokens: &[Token], start: usize) -> Few<Item> {
    let mut items = Few::default();
    if let Person(who) = tokens[start].word {
        items.add(Item { who, at: start, link: Other });
    }
    while items.len() < MAX_LISTED {
        let Some(item) = items.last().and_then(|last| next_item(tokens, last, items.len())) else { break };
        items.add(item);
    }
    let kept = own_items(tokens, &items);
    items[..kept].iter().copied().collect()
}

fn next_item(tokens: &[Token], last: &Item, count: usize) -> Option<Item> {
    let (link, at) = match [1, 2].map(|step| word_at(tokens, last.at + step)) {
        [Comma, link @ (And | Or)] if count > 1 => (link, last.at + 3),
        [link @ (And | AndWith | ListMark | Or | Comma), _] => (link, last.at + 2),
        _ => (Other, last.at + 1),
    };
    let Person(who) = word_at(tokens, at) else { return None };
    let is_listed = match link {
        Other => matches!((last.who, who), (Who::Seat(_), Who::Seat(_))),
        Comma => matches!((last.who, who), (Who::Seat(_) | Who::Me, Who::Seat(_))),
        _ => !matches!(who, Who::Nobody | Who::Everyone | Who::We),
    };
    is_listed.then_some(Item { who, at, link })
}

/// How many items are the list's own. In "I was with 3 and 5 was in the lab", only the first is.
fn own_items(tokens: &[Token], items: &[Item]) -> usize {
    let [first, .., last] = items else { return items.len() };
    let next = word_at(tokens, last.at + 1);
    let before = word_before(tokens, first.at);
    let place_of = |link: Word| items.iter().skip(1).rposition(|item| item.link == link).map(|at| at + 1);
    if let Some(comma) = items.iter().position(|item| item.link == Comma) {
        let is_series = items.len() > comma + 1;
        let is_own = if before.ends_statement() || matches!(before, Colon | See | Think) {
            is_series || next.ends_clause()
        } else {
            next.ends_clause() && next != QuestionMark || is_series && !starts_predicate(tokens, last.at + 1)
        };
        if !is_own {
            return if is_series && last.link == Comma { items.len() - 1 } else { comma };
        }
    }
    if !is_object(tokens, first.at) {
        return items.len();
    }
    let is_pronoun = !matches!(last.who, Who::Seat(_)) && matches!(next, Other | Possessive);
    if !starts_predicate(tokens, last.at + 1) && !is_pronoun {
        return items.len();
    }
    // These verbs also take a whole clause: "I believe 3 and 5 are crabs".
    let takes_clause =
        matches!(before, Trusts | Vouches | Suspects | Accuses) && matches!(last.who, Who::Seat(_));
    // English drops the "that" of "I agree with 4 that 3 is lying".
    let hides_link = matches!(before, Towards | With) && !tokens[first.at].is_chinese;
    let unlinked = place_of(Other).filter(|_| hides_link || matches!(before, Kill | Killed | Vote));
    if takes_clause { items.len() } else { place_of(And).or(unlinked).unwrap_or(items.len()) }
}

fn starts_predicate(tokens: &[Token], at: usize) -> bool {
    let word = word_at(tokens, at);
    word.is_predicate() || matches!(word, At | AndWith) && tokens[at].is_chinese
}

fn is_object(tokens: &[Token], at: usize) -> bool {
    let before = word_before(tokens, at);
    matches!(before, With | Near | Follow | Meet | Towards | At | By | Be | Kill | Killed | Vote)
        || matches!(before, Trusts | Vouches | Suspects | Accuses)
}
