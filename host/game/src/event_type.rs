use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Name;

/// What an event tells. The wire, the store and the WIT carry it as text, in snake case.
#[derive(Clone, Debug, PartialEq, Eq, Hash, strum::AsRefStr, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum EventType {
    // From the server.
    RoleAssigned,
    CrabTeammates,
    PlayerSpotted,
    TaskAssigned,
    TaskCompleted,
    TaskSabotaged,
    EmergencyStarted,
    EmergencyResolved,
    Kill,
    Noise,
    YouDied,
    WanderingSpeech,
    MeetingStart,
    MeetingSpeech,
    VoteCast,
    MeetingEnded,
    WinBlockedByOctopus,
    OctopusTimeStart,
    OctopusTimeWin,
    GameOver,
    // Only in the story that spectators get.
    Vote,
    Think,
    Backfired,
    Forfeit,
    // From the Runtime.
    GameStarted,
    SpeechYourTurn,
    VotePhaseStart,
    ViewChanged,
    ActivityEnded,
    TasksChanged,
    PlayersChanged,
    BehaviorStarted,
    BehaviorResumed,
    BehaviorEnded,
    ModuleFault,
    TriggerPaused,
    ActionRefused,
    EventRefused,
    ReflexRefused,
    // From the Owner.
    ActionSent,
    QueueJoined,
    RoomJoined,
    RoomChanged,
    OwnerRejoined,
    GameSettled,
    GameQuit,
    Notice,
    ConnectionLost,
    ConnectionRestored,
    EventGap,
    /// A Perception's event, or a server's that this ccl does not know. Make one with `from`, so that a
    /// known type is never held as text.
    #[strum(default, transparent)]
    Unknown(Name),
}

impl EventType {
    pub fn as_str(&self) -> &str {
        self.as_ref()
    }
}

impl Serialize for EventType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for EventType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Name::deserialize(deserializer)?.as_str().into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::EventType;

    #[test]
    fn a_type_keeps_its_text_whether_it_is_known_or_not() {
        for (kind, text) in [
            (EventType::WinBlockedByOctopus, "win_blocked_by_octopus"),
            (EventType::Unknown("visual.tailing".into()), "visual.tailing"),
        ] {
            assert_eq!((json!(kind), kind.as_str()), (json!(text), text));
            assert_eq!(serde_json::from_value::<EventType>(json!(text)).unwrap(), kind);
        }
    }
}
