//! Values that a user types, read in the same way from a command line and from a tool's arguments.

use std::str::FromStr;
use std::time::Duration;

use ccl_game::{Role, Seat};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_SECS: f64 = 86_400.0;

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
        match text.trim() {
            word if word.eq_ignore_ascii_case("skip") => Ok(Self(None)),
            seat => seat.parse().map(|seat| Self(Some(seat))).map_err(|_| "give a seat's number, or `skip`"),
        }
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
