use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::names::name;
use crate::{Frame, Seat, host};

/// Something that happened. Its other fields stay with the host until [`Self::payload`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub(crate) id: u32,
    pub(crate) symbol: u32,
    /// When it happened.
    pub tick: u32,
    /// The seat that acted: the killer, speaker, voter or reporter, or the payload's `seat`.
    pub actor: Option<Seat>,
    /// The seat acted upon: the victim or the exiled, or the payload's `target_seat`.
    pub target: Option<Seat>,
}

impl Event {
    /// Its type, such as `kill` or `visual.tailing`. Ignore those that you do not know.
    pub fn kind(&self) -> &'static str {
        name(self.symbol)
    }

    /// Its fields, as any type that serde can read. `None` once the event is no longer recent, or
    /// if the fields do not fit `T`, which is logged.
    pub fn payload<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&host::event_payload(self.id)?)
            .inspect_err(|error| crate::warn!("cannot read the payload of `{}`: {error}", self.kind()))
            .ok()
    }
}

impl Frame {
    /// Why an Action of this kind, such as `move`, was refused since the last call, if one was.
    pub fn refusal(&self, action: &str) -> Option<String> {
        #[derive(Deserialize)]
        struct Refusal {
            action: String,
            reason: String,
        }
        self.events()
            .rev()
            .filter(|event| event.kind() == "action_refused")
            .filter_map(|event| event.payload::<Refusal>())
            .find(|refusal| refusal.action == action)
            .map(|refusal| refusal.reason)
    }
}
