/// Why the game did not take an Action. A refused Action changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.id())]
pub enum Refusal {
    DoingTask,
    NotAtTaskLocation,
    TaskAlreadyCompleted,
    TaskAlreadyInProgress,
    TaskNotAssignedToYou,
    OnCooldown,
    RoleCannotKill,
    RoleCannotDoShrimpTasks,
    NoSabotageCompleted,
    EmergencyAlreadyActive,
    MeetingDisabledDuringOctopusTime,
    InvalidPositionBlocked,
    PathNotFound,
    TargetUnreachableOrTooFar,
    GameOver,
    NotAlive,
    RateLimited,
    WrongPhase,
    NoBodyInView,
    NotYourTurn,
    EmptySpeech,
    SpeechTooLong,
    AlreadyVoted,
    InvalidVoteTarget,
}

impl Refusal {
    pub const fn id(self) -> &'static str {
        match self {
            Self::DoingTask => "doing_task",
            Self::NotAtTaskLocation => "not_at_task_location",
            Self::TaskAlreadyCompleted => "task_already_completed",
            Self::TaskAlreadyInProgress => "task_already_in_progress",
            Self::TaskNotAssignedToYou => "task_not_assigned_to_you",
            Self::OnCooldown => "on_cooldown",
            Self::RoleCannotKill => "role_cannot_kill",
            Self::RoleCannotDoShrimpTasks => "role_cannot_do_shrimp_tasks",
            Self::NoSabotageCompleted => "no_sabotage_completed",
            Self::EmergencyAlreadyActive => "emergency_already_active",
            Self::MeetingDisabledDuringOctopusTime => "meeting_disabled_during_octopus_time",
            Self::InvalidPositionBlocked => "invalid_position_blocked",
            Self::PathNotFound => "path_not_found",
            Self::TargetUnreachableOrTooFar => "target_unreachable_or_too_far",
            Self::GameOver => "game_over",
            Self::NotAlive => "not_alive",
            Self::RateLimited => "rate_limited",
            Self::WrongPhase => "wrong_phase",
            Self::NoBodyInView => "no_body_in_view",
            Self::NotYourTurn => "not_your_turn",
            Self::EmptySpeech => "empty_speech",
            Self::SpeechTooLong => "speech_too_long",
            Self::AlreadyVoted => "already_voted",
            Self::InvalidVoteTarget => "invalid_vote_target",
        }
    }

    /// Refuses unless the condition holds.
    pub(crate) fn unless(self, holds: bool) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(self) }
    }
}
