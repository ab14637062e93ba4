//! Whether a module may take a place in a loadout.

use std::fmt;
use std::str::FromStr;

use ccl_error::Result;
use ccl_game::Permission;
use ccl_manifest::ModuleId;

use crate::error::{CONSENT_REQUIRED, PUBLISHER_CHANGED, RELEASE_CHANGED, SIGNATURE_REQUIRED};
use crate::{Installed, Loadout, PublicKey};

/// What the player has agreed to, beyond what they agreed to before.
#[derive(Clone, Debug, Default)]
pub struct Consent {
    pub allowed: Vec<Allowance>,
    /// A key that may take the place of the pinned one.
    pub accepted_key: Option<PublicKey>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Allowance {
    Action(Permission),
    /// A Behavior that a Trigger may be bound to.
    Behavior(ModuleId),
}

pub fn admit(loadout: &Loadout, id: &ModuleId, new: &Installed, consent: &Consent) -> Result<()> {
    let (version, publisher) = (&new.version, id.publisher());
    if let (Some(key), Some(pinned)) = (&new.publisher_key, loadout.publishers.get(publisher))
        && *key != pinned.key
        && consent.accepted_key.as_ref() != Some(key)
    {
        return Err(PUBLISHER_CHANGED.because(format!(
            "{id} {version} is signed with the key {key}, and the key pinned for {publisher} is {}",
            pinned.key
        )));
    }
    let Some(old) = loadout.current(id) else { return Ok(()) };
    if old.publisher_key.is_some() && new.publisher_key.is_none() {
        return Err(SIGNATURE_REQUIRED.because(format!("it is unsigned, and the installed {id} is signed")));
    }
    if old.publisher_key.is_some() && old.version == *version && old.sha256 != new.sha256 {
        return Err(RELEASE_CHANGED.because(format!("{id} {version} is not the release that was installed")));
    }
    let actions = new.actions.difference(&old.actions).copied().map(Allowance::Action);
    let behavior = new.behavior.clone().filter(|_| new.behavior != old.behavior).map(Allowance::Behavior);
    let more: Vec<_> = actions.chain(behavior).collect();
    if more.iter().all(|wanted| consent.allowed.contains(wanted)) {
        return Ok(());
    }
    let more: Vec<_> = more.iter().map(ToString::to_string).collect();
    let message = format!("{id} {version} wants more than {} was granted: {}", old.version, more.join(", "));
    let error = CONSENT_REQUIRED.because(message);
    // A Behavior's id is the publisher's text, which a hint never holds.
    Err(match new.behavior {
        Some(_) => error,
        None => error.hint(format!("If you agree, run the command again with `--allow {}`.", more.join(","))),
    })
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        if text.contains('/') {
            return text.parse().map(Self::Behavior);
        }
        serde_json::from_value(text.into())
            .map(Self::Action)
            .map_err(|error| format!("{error}, or a Behavior's id"))
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Action(permission) => permission.id(),
            Self::Behavior(id) => id,
        })
    }
}
