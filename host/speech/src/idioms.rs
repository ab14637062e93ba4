//! Rewrites words whose meaning depends on their neighbours as the plain words that the parser reads.

use crate::word::Word::*;
use crate::word::{Group, Token, Who, Word, word_at, word_before};

/// The most words that an idiom has, with the word after it.
const MAX_IDIOM_WORDS: usize = 6;

pub fn rewrite(tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let ahead = std::array::from_fn(|step| word_at(tokens, at + step));
        let words = plain_words(word_before(tokens, at), ahead, tokens[at].is_chinese);
        // The tokens stay where they are, so a clause keeps its span.
        tokens[at..].iter_mut().zip(words).for_each(|(token, word)| token.word = word);
    }
}

fn plain_words(before: Word, ahead: [Word; MAX_IDIOM_WORDS], is_chinese: bool) -> Vec<Word> {
    let is_first = before.ends_statement();
    let seats = |group: Group| group.is_all_seats();
    match ahead {
        // "That doesn't really prove" and "这并不能说明".
        [Not | Unsure, Proves, ..] => vec![Other, Unsure],
        [Proves, ..] => vec![if is_chinese { So } else { Other }],

        // "Far from the body" and "离尸体很远".
        [Far, Body(_), ..] => vec![Other, Other],
        [Near, Body(_) | People(_), Far, ..] if is_chinese => vec![Other, Other, Other],
        [Far, ..] => vec![if is_chinese { Other } else { Outside }],
        // "Between the lab and sonar" and "实验室和温室之间" are in neither.
        [Outside | Near, first @ Room(_), And | Or, Room(_), end, ..]
            if !is_chinese && !end.is_predicate() =>
        {
            vec![Outside, first, Outside]
        }
        [first @ Room(_), AndWith, Room(_), Outside, ..] => vec![first, Outside],
        // "I saw 8 inside".
        [People(group), At, end, ..]
            if seats(group) && end.ends_statement() && before == See && !is_chinese =>
        {
            vec![People(group), There]
        }
        // Who was never near a room was not in it.
        [Near, Room(_), ..] if before == Not => vec![At],

        // "I choose 5" and "my choice: 5" vote, and "我选择相信5号" does not.
        [Choose, People(group), end, ..] | [Choose, Be | Colon, People(group), end, ..]
            if seats(group) && end.ends_statement() =>
        {
            vec![Vote]
        }
        [Choose, ..] => vec![if is_chinese { Will } else { Other }],
        // "10 it is."
        [People(group), It, Be, Stop, ..] if is_first && seats(group) && !is_chinese => {
            vec![Will, Vote, People(group)]
        }
        // "Everyone is voting 4" and "大家都在投4号" urge nothing.
        [People(group), Be | At, Vote | Skip, ..] if group.is(Who::Everyone) => {
            vec![People(Group::one(Who::Someone))]
        }
        // "出6号没问题" approves of the vote, and not of 6.
        [Vote, People(group), Not, Suspicious, ..] if is_chinese => vec![Vote, People(group), Be, Good],
        // "跟着4号投" keeps no company.
        [Follow, People(_), Vote | Skip, ..] => vec![Towards],

        // "9号重点怀疑" names its object first.
        [People(group), Suspects, end, ..] if is_first && is_chinese && seats(group) && end.ends_clause() => {
            vec![People(group), Suspicious]
        }
        // The dead who "lie slain" or are "lying in the lab" tell no lie.
        [Lie, Killed | Die, ..] if !is_chinese => vec![Be],
        [Lie, At, Room(_), ..] if !is_chinese => vec![Die],
        // "不是6就是8" suspects both.
        [Not, Be, People(one), Be, People(other), end]
            if is_first && end.ends_clause() && seats(one) && seats(other) =>
        {
            let either = Group { members: one.members.and(&other.members), is_choice: true };
            vec![It, Be, Be, Be, People(either)]
        }

        // "3号也是" and "and so is 3".
        [People(group), Likewise, end, ..] if end.ends_statement() => vec![Likewise, People(group)],
        [Likewise, People(_), end, ..] if end.ends_statement() && (is_first || !is_chinese) => vec![],
        [Likewise, ..] => vec![Be],

        // "4号我在餐厅看到了" names its object first.
        [People(seen), People(me), At, room @ Room(_), See, end]
            if me.is(Who::Me) && seats(seen) && end.ends_clause() =>
        {
            vec![People(me), See, People(seen), At, room]
        }
        _ => vec![],
    }
}
