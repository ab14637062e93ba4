//! Normalises text, and cuts it into atoms: words, runs of digits, Chinese characters and marks.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Letters,
    Digits,
    Han,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub class: Class,
    /// Its bytes in the text as written.
    pub span: Range<usize>,
    /// Its bytes in the normalised text.
    key: Range<usize>,
}

/// A text in lower case and half width, without markdown, and with one space between atoms.
///
/// Names, rooms and the lexicon are normalised as speech is, so `Mess_Hall` and `mess hall` are one key.
#[derive(Debug)]
pub struct Atoms<'a> {
    written: &'a str,
    normal: String,
    pub list: Vec<Atom>,
}

impl<'a> Atoms<'a> {
    pub fn new(written: &'a str) -> Self {
        Self::after(' ', written)
    }

    /// A phrase of the lexicon may begin with the end of a word: "'s".
    pub fn of_phrase(written: &'a str) -> Self {
        Self::after('a', written)
    }

    fn after(mut before: char, written: &'a str) -> Self {
        let normal = String::with_capacity(written.len() * 3 / 2);
        let mut atoms = Self { written, normal, list: Vec::with_capacity(written.len() / 3 + 1) };
        let mut letters = written.char_indices().filter(|&(_, letter)| !is_invisible(letter)).peekable();

        // The class of the last atom, while more may be added to it.
        let mut open = None;
        while let Some((at, raw)) = letters.next() {
            let letter = fold(raw);
            let after = letters.peek().map_or(' ', |&(_, next)| fold(next));
            let span = at..at + raw.len_utf8();
            let is_in_word = is_word_part(before) && is_word_part(after);
            let is_in_number = before.is_ascii_digit() && after.is_ascii_digit();
            match letter {
                '\'' if is_in_word && before == 'n' && after == 't' => {}
                '\'' if after.is_ascii_alphabetic() && before.is_alphanumeric() => {
                    atoms.begin(Class::Letters, letter, span);
                    open = Some(Class::Letters);
                }
                '.' | ':' if is_in_number && raw.is_ascii() => atoms.extend(letter, span),
                '-' if is_in_word => open = None,
                _ if is_spacing(letter) => open = None,
                _ => {
                    let class = class_of(letter);
                    if open == Some(class) {
                        atoms.extend(letter, span);
                    } else {
                        atoms.begin(class, letter, span);
                    }
                    open = matches!(class, Class::Letters | Class::Digits).then_some(class);
                }
            }
            before = letter;
        }
        atoms
    }

    /// The normalised form of the whole text.
    pub fn whole(&self) -> &str {
        &self.normal
    }

    /// The normalised form of some atoms. The range is not empty.
    pub fn key(&self, atoms: Range<usize>) -> &str {
        &self.normal[self.list[atoms.start].key.start..self.list[atoms.end - 1].key.end]
    }

    /// The bytes of some atoms in the text as written. The range is not empty.
    pub fn span(&self, atoms: Range<usize>) -> Range<usize> {
        self.list[atoms.start].span.start..self.list[atoms.end - 1].span.end
    }

    pub fn is_capitalised(&self, at: usize) -> bool {
        self.written[self.list[at].span.clone()].starts_with(char::is_uppercase)
    }

    fn begin(&mut self, class: Class, letter: char, span: Range<usize>) {
        if !self.normal.is_empty() {
            self.normal.push(' ');
        }
        let start = self.normal.len();
        self.normal.push(letter);
        self.list.push(Atom { class, span, key: start..self.normal.len() });
    }

    fn extend(&mut self, letter: char, span: Range<usize>) {
        if let Some(atom) = self.list.last_mut() {
            self.normal.push(letter);
            atom.span.end = span.end;
            atom.key.end = self.normal.len();
        }
    }
}

fn fold(letter: char) -> char {
    let shifted = |from: char, to: char| char::from_u32(letter as u32 - from as u32 + to as u32);
    match letter {
        '\0'..='\x7f' => letter.to_ascii_lowercase(),
        '！'..='～' => shifted('！', '!').map_or(letter, |narrow| narrow.to_ascii_lowercase()),
        '①'..='⑨' => shifted('①', '1').unwrap_or(letter),
        '’' | '‘' | 'ʼ' => '\'',
        '。' | '｡' => '.',
        _ if is_han(letter) => simplified(letter),
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

/// The lexicon is in simplified characters. These are the traditional ones that its common words use.
fn simplified(letter: char) -> char {
    const TRADITIONAL: &str = "號殺屍體說謊懷見沒們個這裡裏邊兇蝦槍魚棄實驗廳醫務貨艙輪機氣閘橋聲吶溫應過還嗎誰為麼發現報覺騙對與從剛時間來離開證壞給歸聽會兩場進認該別問題";
    const SIMPLIFIED: &str = "号杀尸体说谎怀见没们个这里里边凶虾枪鱼弃实验厅医务货舱轮机气闸桥声呐温应过还吗谁为么发现报觉骗对与从刚时间来离开证坏给归听会两场进认该别问题";
    // Every character in both lists takes three bytes, so one offset serves both.
    let found = TRADITIONAL.find(letter).and_then(|at| SIMPLIFIED.get(at..)?.chars().next());
    found.unwrap_or(letter)
}

fn class_of(letter: char) -> Class {
    match letter {
        '0'..='9' => Class::Digits,
        _ if is_han(letter) => Class::Han,
        _ if letter.is_alphabetic() => Class::Letters,
        _ => Class::Mark,
    }
}

fn is_han(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() && !is_han(letter)
}

/// Spaces, markdown and quotation marks, which only part words.
fn is_spacing(letter: char) -> bool {
    let is_space = letter.is_whitespace() && letter != '\n';
    let is_quote = matches!(letter, '\'' | '"' | '“' | '”' | '「' | '」' | '『' | '』' | '《' | '》');
    is_space || is_quote || matches!(letter, '*' | '_' | '`' | '\\' | '[' | ']' | '【' | '】')
}

/// Joiners, direction marks, variation selectors and the frame of a keycap digit.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(letter, '\u{20e3}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
