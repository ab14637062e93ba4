//! Values that a user types, read in the same way from a command line and from a tool's arguments.

use std::str::FromStr;
use std::time::Duration;

use ccl_game::{Role, Seat};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_SECS: f64 = 86_400.0;
/// A ballot is only ever a seat or a skip. With any other word, such as "not", it is refused.
const WORDS_FOR_SKIP: [&str; 4] = ["skip", "弃票", "弃权", "跳过"];
const WORDS_BEFORE_A_SEAT: [&str; 5] = ["seat", "player", "座位", "玩家", "#"];
const WORDS_AFTER_A_SEAT: [&str; 4] = ["玩家", "位", "号", "號"];
const CHINESE_NUMBERS: [&str; 12] =
    ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(with = "f64")]
pub struct Secs(pub Duration);

/// A seat, or none to skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Ballot(pub Option<Seat>);

/// A role's id, or its name in Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", extend("enum" = Role::ALL.map(Role::id)))]
pub struct RoleName(pub Role);

impl Secs {
    pub(crate) fn ms(self) -> u32 {
        self.0.as_millis() as u32
    }
}

impl TryFrom<f64> for Secs {
    type Error = &'static str;

    fn try_from(secs: f64) -> Result<Self, Self::Error> {
        if !(0.0..=MAX_SECS).contains(&secs) {
            return Err("give seconds, from 0 to 86400");
        }
        Ok(Self(Duration::from_secs_f64(secs)))
    }
}

impl FromStr for Secs {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl FromStr for Ballot {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = String::from_iter(text.chars().map(half_width)).to_lowercase();
        let mut text = text.trim();
        if WORDS_FOR_SKIP.contains(&text) {
            return Ok(Self(None));
        }
        for word in WORDS_BEFORE_A_SEAT {
            text = text.strip_prefix(word).unwrap_or(text).trim_start();
        }
        for word in WORDS_AFTER_A_SEAT {
            text = text.strip_suffix(word).unwrap_or(text).trim_end();
        }
        let in_chinese = || (1..).zip(CHINESE_NUMBERS).find(|(_, word)| *word == text).map(|(seat, _)| seat);
        text.parse()
            .ok()
            .or_else(in_chinese)
            .map(|seat| Self(Some(seat)))
            .ok_or("give a seat's number, or `skip`")
    }
}

impl TryFrom<String> for Ballot {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl TryFrom<String> for RoleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let role = Role::ALL.into_iter().find(|role| name == role.id() || name == role.display_name());
        role.map(Self).ok_or_else(|| format!("the roles are {}", Role::ALL.map(Role::id).join(", ")))
    }
}

/// A Chinese input method types ASCII's characters in a wide form.
fn half_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

#[test]
fn a_ballot_is_read_as_people_write_it_and_a_doubtful_one_is_refused() {
    for text in ["3", " ３\u{3000}", "3号", "#3", "＃３", "Seat 3", "seat #3", "三号", "3 号玩家"] {
        assert_eq!(text.parse(), Ok(Ballot(Some(3))), "{text}");
    }
    for text in ["skip", "SKIP", "ｓｋｉｐ", "弃票"] {
        assert_eq!(text.parse(), Ok(Ballot(None)), "{text}");
    }
    for text in ["", "not 3", "3 or 5", "3.5", "-3", "不投3号", "3号5号", "don't skip"] {
        assert!(text.parse::<Ballot>().is_err(), "{text}");
    }
}
